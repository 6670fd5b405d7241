"""Ask a model for its guess at a token of another tokeniser, so that it can join a game that is played in those."""

import regex

from lm.arrays import largest
from lm.model import Model
from lm.text.subwords import as_bytes
from lm.text.tokens import Tokeniser
from lm.text.vocabulary import EOS

_MOST_TOKENS = 12
_LAST_WORD = regex.compile(r"(?r) ?\S{0,12}\Z")


def guess_in(tokeniser: Tokeniser, model: Model, before: str) -> str:
    """The first token, by `tokeniser`, of what a model of subwords writes next when it always takes its favourite.

    `before` may stop inside a word, or after a space, where the model's own tokens would not. So it writes the last
    word again, choosing among the tokens that agree with it.
    """
    vocab, last_word = model.vocab, _LAST_WORD.search(before)
    cut = last_word.start() if last_word and tokeniser.rules.keeps_spaces else len(before)
    history, owed, written = vocab.history(before[:cut]), before[cut:].encode(), b""
    tokens: list[str] = []
    for _ in range(len(owed) + _MOST_TOKENS):
        row = model.row(model.context(history))
        for token in largest(row, len(row) if owed else 1).tolist():
            spelled = b"" if token == vocab.eos else as_bytes(vocab[token])
            if not owed or (spelled and spelled[: len(owed)] == owed[: len(spelled)]):
                break
        if token == vocab.eos:
            break
        history.append(token)
        owed, written = owed[len(spelled) :], written + spelled[len(owed) :]
        tokens = tokeniser.tokens(written.decode(errors="ignore"))
        if len(tokens) > (not tokeniser.by_characters):  # a word is whole only once the next has begun
            break
    return tokens[0] if tokens else EOS
