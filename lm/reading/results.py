"""What a reader hands back, and what it gathers on the way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from lm.reading.options import Choices, ReadOptions
from lm.reading.places import Numbered


@dataclass(frozen=True)
class Question:
    """A guess that was close enough to put to the user."""

    option: str  # the field of ReadOptions that answers it
    text: str


@dataclass(frozen=True)
class Reading:
    """The documents in a file, and how they were found."""

    documents: list[str]  # NFC, stripped and never empty
    by: str  # the cut used; "row" for a table
    encoding: str | None = None  # None where nothing had to be decoded
    columns: tuple[str, ...] = ()
    column: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what was dropped or assumed, in plain sentences
    suggested_unit: str = "word"
    sheet: str | None = None
    text_columns: tuple[str, ...] = ()  # the columns that hold words, not numbers, dates or addresses
    questions: tuple[Question, ...] = ()
    choices: Choices = field(default=Choices(()))
    places: Callable[[int, int], str] = field(default=Numbered("document"), repr=False, compare=False)

    def place(self, document: int, offset: int = 0) -> str:
        """Where the character at `offset` in `documents[document]` stands in the file: "line 12", "row 7"."""
        return self.places(range(len(self.documents))[document], max(offset, 0))


@dataclass
class Findings:
    """One file's name and options, and what has been learned about it so far."""

    name: str
    options: ReadOptions
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    choices: Choices = field(default=Choices(()))
    encoding: str | None = None
    unpacked: int = 0  # bytes, over all the archives that the file is or holds

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def offer(self, *options: str, columns: tuple[str, ...] = (), sheets: tuple[str, ...] = ()) -> None:
        known = self.choices
        self.choices = Choices(
            tuple(dict.fromkeys(known.options + options)),
            tuple(dict.fromkeys(known.columns + columns)),
            tuple(dict.fromkeys(known.sheets + sheets)),
        )

    def ask(self, option: str, text: str) -> None:
        """Put a question, unless the options answer it or it has been put already."""
        if getattr(self.options, option) is None and all(asked.option != option for asked in self.questions):
            self.questions.append(Question(option, text))

    def added_to(self, reading: Reading) -> Reading:
        return replace(
            reading,
            encoding=self.encoding,
            columns=self.choices.columns,
            sheets=self.choices.sheets,
            notes=tuple(self.notes),
            questions=tuple(self.questions),
            choices=self.choices,
        )


def counted(number: int, noun: str) -> str:
    """A quantity for a note: "1 row", "2,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
