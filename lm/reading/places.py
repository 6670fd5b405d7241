"""Traces a document back to its line, row or page in the file."""

import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from lm.reading.lines import split_lines


@dataclass(frozen=True)
class Extracted:
    """Text taken from a file, and the units that the file's own program counts it in."""

    text: str
    unit: str = "line"
    starts: Sequence[int] = ()  # the line of `text` on which each unit starts, from 0; none if the units are lines

    @classmethod
    def of(cls, parts: Sequence[str], unit: str, gap: str = "\n") -> "Extracted":
        heights = (part.count("\n") + len(gap) for part in parts[:-1])
        return cls(gap.join(parts), unit, array("I", accumulate(heights, initial=0)))


@dataclass(frozen=True)
class Numbered:
    """The places of documents that are whole units, such as rows."""

    unit: str
    numbers: Sequence[int] = ()  # none if they count up from 1

    def __call__(self, document: int, offset: int) -> str:
        return f"{self.unit} {self.numbers[document] if self.numbers else document + 1}"


class Chained:
    """The places of documents from several files, each given as its name, its number of documents and its places."""

    def __init__(self, files: list[tuple[str, int, Callable[[int, int], str]]]) -> None:
        self.files, self.starts = files, list(accumulate((count for _, count, _ in files), initial=0))

    def __call__(self, document: int, offset: int) -> str:
        index = bisect_right(self.starts, document) - 1
        name, _, places = self.files[index]
        return f"{name}, {places(document - self.starts[index], offset)}"


class Traced:
    """The places of documents cut from a text, worked out when the first is asked for.

    Cutting loses only white space, so the nth visible character of the documents is the nth of the lines kept.
    """

    def __init__(self, source: Extracted, kept: Sequence[range], documents: list[str]) -> None:
        self.data = source.text.encode()  # half the size of a string with one curly quotation mark in it
        self.unit, self.starts, self.kept, self.documents = source.unit, source.starts, kept, documents

    def __call__(self, document: int, offset: int) -> str:
        before_document, before_line, numbers = self._index
        position = before_document[document] + _visible(self.documents[document][:offset])
        line = numbers[bisect_right(before_line, min(position, before_document[document + 1] - 1)) - 1]
        return f"{self.unit} {bisect_right(self.starts, line) if self.starts else line + 1}"

    @cached_property
    def _index(self) -> tuple[Sequence[int], Sequence[int], Sequence[int]]:
        lines = split_lines(self.data.decode(), keep_ends=True)
        # A form feed or a Unicode line separator ends a line here, but not in an editor.
        numbers = array("I", accumulate((line.endswith(("\n", "\r")) for line in lines), initial=0))
        sizes = (_visible(unicodedata.normalize("NFC", lines[index])) for span in self.kept for index in span)
        return (
            array("I", accumulate(map(_visible, self.documents), initial=0)),
            array("I", accumulate(sizes, initial=0)),
            array("I", (numbers[index] for span in self.kept for index in span)),
        )


def _visible(text: str) -> int:
    return sum(map(len, text.split()))
