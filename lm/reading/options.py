"""What a reader can be told, and what it hands back."""

from dataclasses import dataclass

from lm.errors import InputError

CUTS = ("line", "sentence", "paragraph", "file")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out from the file; what does not apply to it is ignored."""

    by: str | None = None  # one of CUTS; a table is always cut by row
    encoding: str | None = None
    column: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 means that there is no header
    join_lines: bool = True  # undo hard wrapping when cutting by sentence or paragraph
    keep_gutenberg: bool = False

    def __post_init__(self) -> None:
        if self.by not in (None, "row", *CUTS):
            raise InputError(f"Text cannot be cut by {self.by!r}. Choose one of: {', '.join(CUTS)}.")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError("The separator must be one character, such as a comma, a semicolon or a tab.")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise InputError("The header row is a row number counted from 1, or 0 if the table has no header.")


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
    text_columns: tuple[str, ...] = ()  # the columns that hold words, not numbers or dates


def counted(number: int, noun: str) -> str:
    """A quantity for a note: "1 row", "2,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
