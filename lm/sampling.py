"""Generate text: ask for the next token's row, draw from it, append the token, and ask again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats
from lm.decoding import land
from lm.text.vocabulary import Vocabulary

ENDED, LENGTH_CAP, DEAD_END = "eos", "length cap", "dead end"


@dataclass(frozen=True)
class Sample:
    text: str  # the prompt and its continuation, without markers
    stop_reason: str  # ENDED, LENGTH_CAP, or DEAD_END for a context with no followers
    tokens: tuple[str, ...]  # what was generated, <eos> included
    ids: tuple[int, ...]
    draws: tuple[float, ...]  # the uniform number behind each token
    history: tuple[int, ...]  # the ids before the first generated token

    @property
    def length(self) -> int:
        """How many tokens were written, not counting <eos>."""
        return len(self.ids) - (self.stop_reason == ENDED)


def sample(
    cumulative_row: Callable[[Sequence[int]], Floats],
    vocab: Vocabulary,
    random: np.random.Generator,
    max_tokens: int,
    prompt: str,
    picks: Mapping[int, int],
) -> Sample:
    """One uniform draw per token, so with a fixed seed the text changes only when the rows do."""
    history = vocab.history(prompt)
    start = len(history)
    draws: list[float] = []
    stop_reason = LENGTH_CAP
    for step in range(max_tokens):
        cumulative = cumulative_row(history)
        if cumulative[-1] == 0:
            stop_reason = DEAD_END
            break
        draws.append(random.random())
        history.append(picks.get(step, int(land(cumulative, draws[-1]))))
        if history[-1] == vocab.eos:
            stop_reason = ENDED
            break

    ids = tuple(history[start:])
    tokens = tuple(vocab[token] for token in ids)
    written = tokens[:-1] if stop_reason == ENDED else tokens
    text = prompt + vocab.tokeniser.join(written, after=prompt)
    return Sample(text, stop_reason, tokens, ids, tuple(draws), tuple(history[:start]))
