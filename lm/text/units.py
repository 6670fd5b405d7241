"""The ways to cut text into tokens. A new one is a class, and a line of UNITS in tokens.py."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from lm.memo import remembered
from lm.text.cutting import Tokens, cut_at_whitespace, cut_into_characters, cut_into_words
from lm.text.spacing import Spacing, sample_passages
from lm.text.words import ZERO_WIDTH_SPACE


class Unit(ABC):
    keeps_spaces: ClassVar[bool] = False  # True: whitespace is in the tokens, not between them
    is_exact: ClassVar[bool] = False  # True: it has tokens for any text, and takes text as it is, uncleaned
    word_break: ClassVar[str] = ""  # what the zero-width space between two Thai or Khmer words becomes
    shortest_copy: ClassVar[int]  # any model repeats short stretches, so fewer tokens than this are not copying

    def learn(self, documents: list[str], merges: int | None = None) -> "Unit":
        """This unit, with whatever it takes from the training part."""
        return self

    @abstractmethod
    def cut(self, documents: list[str]) -> Tokens: ...

    @abstractmethod
    def gaps(self, tokens: Sequence[str]) -> list[str]:
        """What separates each token from the one before it in running text."""

    def gaps_after(self, text: str, tokens: Sequence[str]) -> list[str]:
        """The gaps of tokens that continue a text."""
        return self.gaps([text, *tokens])[1:]

    def written(self, tokens: Sequence[str]) -> Sequence[str]:
        """What each token adds to running text."""
        return tokens

    def counts_towards_copy(self, token: str) -> bool:
        return True


class Characters(Unit):
    keeps_spaces = True
    shortest_copy = 20

    def cut(self, documents: list[str]) -> Tokens:
        return cut_into_characters(documents)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [""] * len(tokens)


class Words(Unit):
    """Words and punctuation marks."""

    word_break = ZERO_WIDTH_SPACE
    shortest_copy = 6

    def __init__(self, passages: Sequence[str] = ()) -> None:
        self._passages = passages

    def learn(self, documents: list[str], merges: int | None = None) -> "Words":
        return Words(sample_passages(documents))

    @remembered
    def _spacing(self) -> Spacing:
        """Learned when text is first written, as counting and scoring have no use for it."""
        return Spacing.learn(self._passages)

    def cut(self, documents: list[str]) -> Tokens:
        return cut_into_words(documents)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return self._spacing().gaps(tokens)

    def gaps_after(self, text: str, tokens: Sequence[str]) -> list[str]:
        return self._spacing().gaps(tokens, text)

    def counts_towards_copy(self, token: str) -> bool:
        return any(map(str.isalnum, token))


class SpaceSeparated(Unit):
    word_break = " "
    shortest_copy = 5

    def cut(self, documents: list[str]) -> Tokens:
        return cut_at_whitespace(documents)

    def gaps(self, tokens: Sequence[str]) -> list[str]:
        return [" " if at else "" for at in range(len(tokens))]
