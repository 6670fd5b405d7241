"""Score a text: the loss is the mean of -ln P(token | context) over all its prediction events."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from lm.arrays import Floats, largest
from lm.errors import InputError
from lm.memo import remembered
from lm.text.encoded import Text

Loss = TypeVar("Loss", float, Floats)


def surprisal(probabilities: Floats) -> Floats:
    """-ln p, in nats. Zero is not clipped: its surprisal is infinite."""
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(probabilities)


def in_bits(nats: Loss) -> Loss:
    return nats / math.log(2)


def perplexity(loss: float) -> float:
    with np.errstate(over="ignore"):
        return float(np.exp(loss))


def uniform_loss(text: Text) -> float:
    """The loss of giving every token in the vocabulary the same probability."""
    return math.inf if text.is_outside_closed_vocabulary else math.log(text.vocab.size)


@dataclass(frozen=True)
class Event:
    """One prediction: `token` came after `context`."""

    context: tuple[str, ...]
    token: str
    loss: float
    position: int  # in the scored text's ids
    known: bool  # False: the token is outside the vocabulary

    @property
    def probability(self) -> float:
        return math.exp(-self.loss)


class Score:
    """How well a model predicted a text. Given the `loss`, each token's share is worked out only when asked for."""

    def __init__(
        self, text: Text, context_length: int, token_losses: Callable[[], Floats], loss: float | None = None
    ) -> None:
        self.text, self._context_length, self._list_losses = text, context_length, token_losses
        self.loss = float(self.token_losses.mean()) if loss is None else loss  # nats per token
        self.bits = in_bits(self.loss)
        self.perplexity = perplexity(self.loss)
        self.log_probability = -self.loss * text.event_count  # of the whole text

    def __repr__(self) -> str:
        return f"Score(loss={self.loss:.6f}, perplexity={self.perplexity:.6f}, events={self.text.event_count})"

    @property
    def unknown_rate(self) -> float:
        return self.text.unknown_rate

    @property
    def bits_per_character(self) -> float:
        """All events' bits over the characters of the documents as given."""
        characters = sum(map(len, self.text.documents))
        if not characters:
            raise InputError("The documents are empty, so there are no characters to share the bits between.")
        return in_bits(-self.log_probability) / characters

    @property
    @remembered
    def token_losses(self) -> Floats:
        """The loss of every event in reading order, <eos> included."""
        return self._list_losses()

    def event(self, index: int) -> Event:
        text, position = self.text, int(self.text.event_positions[index])
        length = len(text.context_at(position, self._context_length))
        context = tuple(text.token_at(earlier) for earlier in range(position - length, position))
        known = bool(text.ids[position] != text.vocab.unk)
        return Event(context, text.token_at(position), float(self.token_losses[index]), position, known)

    def most_surprising(self, how_many: int = 10) -> list[Event]:
        return [self.event(index) for index in largest(self.token_losses, how_many).tolist()]

    @property
    def impossible_count(self) -> int:
        """How many events had probability zero."""
        return int(np.isinf(self.token_losses).sum()) if math.isinf(self.loss) else 0

    @property
    def first_impossible(self) -> Event | None:
        """The first event that made the loss infinite."""
        return self.most_surprising(1)[0] if math.isinf(self.loss) else None
