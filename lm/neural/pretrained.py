"""A transformer that was trained elsewhere, as one more language model. Only `transformer.py` needs PyTorch."""

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from tokenizers import Tokenizer, decoders

from lm.arrays import Floats
from lm.errors import InputError
from lm.model import Model
from lm.neural.card import Card, Network
from lm.text.cutting import Tokens
from lm.text.encoded import Text
from lm.text.subwords import ByteTokens, as_bytes, readable
from lm.text.tokens import Tokeniser
from lm.text.vocabulary import Context, Vocabulary

USUAL_MODEL = "HuggingFaceTB/SmolLM2-135M"


class PretrainedTokens(ByteTokens):
    """A transformer's own tokens, under its own ids."""

    def __init__(self, saved: str) -> None:
        self._library = Tokenizer.from_str(saved)
        self._library.no_truncation()
        self._library.no_padding()
        self._library.encode_special_tokens = True  # so that a text which spells one out stays text
        added, in_bytes = (
            self._library.get_added_tokens_decoder(),
            isinstance(self._library.decoder, decoders.ByteLevel),
        )
        types: dict[str, None] = {}
        for number in range(max(self._library.get_vocab().values()) + 1):
            token = self._library.id_to_token(number) or f"<unused {number}>"
            if number not in added:
                token = readable(token) if in_bytes else token.replace("▁", " ")
            types["".join(f"<0x{byte:02X}>" for byte in as_bytes(token)) if token in types else token] = None
        self.types = list(types)

    def cut(self, documents: list[str]) -> Tokens:
        "".join(documents).encode()  # the library would refuse half of a surrogate pair without saying why
        ids = [each.ids for each in self._library.encode_batch_fast(documents, add_special_tokens=False)]
        lengths = np.array(list(map(len, ids)), dtype=np.int64)
        return Tokens(self.types, np.fromiter(chain.from_iterable(ids), np.int64), lengths)


class Pretrained(Model):
    """Its tokens have the transformer's own ids. <eos> comes after them, and stands for its end-of-text token."""

    def __init__(self, card: Card, network: Network, vocab: Vocabulary | None = None, ends: Sequence[int] = ()) -> None:
        if vocab is None:
            unit = PretrainedTokens(card.tokenizer)
            vocab = Vocabulary(unit.types, Tokeniser("subword", learned=unit), markers=True, unknown=False)
        super().__init__(vocab, context_length=card.window)
        self.card, self.network, self.parameter_count = card, network, card.parameter_count
        self._ends = tuple(ends or card.ends)

    def __repr__(self) -> str:
        return f"Pretrained({self.card.name!r}, parameters={self.parameter_count}, V={self.vocab.size})"

    @cached_property
    def by_lines(self) -> "Pretrained":
        """The same model, for documents of one line: it may also end one by starting a new line.

        It was trained on whole pages, so its own end-of-text token is very unlikely after a single sentence.
        """
        breaks = [number for number, token in enumerate(self.vocab.types) if token.startswith(("\n", "<0x0A>"))]
        return Pretrained(self.card, self.network, self.vocab, sorted({*self._ends, *breaks}))

    def for_documents(self, documents: Sequence[str]) -> "Pretrained":
        return self if any("\n" in each for each in documents) else self.by_lines

    def _sequence(self, ids: Sequence[int]) -> Context:
        return tuple(self.card.start if token == self.vocab.bos else token for token in ids)

    def row(self, context: Context) -> Floats:
        row, ends = np.zeros(self.vocab.size), list(self._ends)
        answer = self.network.row(self._sequence(context or (self.vocab.bos,)))[: len(self.vocab.types)]
        row[: len(answer)] = answer
        row[self.vocab.eos], row[ends] = row[ends].sum(), 0
        return row

    def token_losses(self, text: Text) -> Floats:
        """A document that is longer than the window is read in windows that overlap by half."""
        window, sequences, wanted = self.context_length, [], []
        for first, after in pairwise(text.edges.tolist()):
            ids, done = self._sequence(text.ids[first : after - 1].tolist()), 0
            while done < len(ids):
                start = max(0, done - window // 2)
                sequences.append(ids[start : start + window])
                stop = len(ids) if start + window >= len(ids) else start + window - 1  # only the last window has an end
                wanted.append(slice(done - start, stop - start))
                done = stop
        losses = self.network.losses(tuple(sequences), self._ends)
        return np.concatenate([each[part] for each, part in zip(losses, wanted, strict=True)], dtype=np.float64)


def pretrained(name: str | os.PathLike[str] = USUAL_MODEL) -> Pretrained:
    """Load a model from a folder, or by its name on the Hugging Face Hub, which downloads it once."""
    try:
        from lm.neural.transformer import Transformer
    except ModuleNotFoundError as error:
        raise InputError(
            f"A pretrained model needs the packages torch and transformers, and {error.name} is not installed."
        ) from None
    network = Transformer(os.fspath(name))
    return Pretrained(network.card, network)
