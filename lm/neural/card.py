"""The two halves of a pretrained model: what is known about it, and its weights, which may be in another process."""

from dataclasses import dataclass
from typing import Protocol

from lm.arrays import Floats
from lm.text.vocabulary import Context


@dataclass(frozen=True)
class Card:
    """All that is known of a transformer without its weights."""

    name: str
    folder: str  # of its files
    tokenizer: str  # as the `tokenizers` library saves one
    start: int  # the id that opens a text
    ends: tuple[int, ...]  # those that close one
    window: int  # how many tokens it can see
    parameter_count: int


class Network(Protocol):
    """The weights, wherever they run. Every sequence opens with the card's `start`, or is the end of a longer one."""

    def row(self, sequence: Context) -> Floats:
        """The probability of each next token."""

    def losses(self, sequences: tuple[Context, ...], ends: tuple[int, ...]) -> list[Floats]:
        """For each sequence, -ln P of every token after the first, and then of any of `ends` coming next."""
