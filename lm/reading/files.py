"""The ways in: a path, an upload or pasted text. Each format is handed to its own reader."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeVar

from lm.effort import announce
from lm.errors import InputError
from lm.reading.formats import format_of
from lm.reading.isolation import isolated
from lm.reading.layout import suggest_unit
from lm.reading.limits import LARGE_TEXT, MAX_TEXT_BYTES, check_size
from lm.reading.lines import without_file_marks
from lm.reading.options import ChoiceError, ReadOptions
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading

Source = TypeVar("Source")

AUTOMATIC = ReadOptions()


def read_documents(
    path: str | PathLike[str],
    by: str | None = None,
    *,
    column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    join_lines: bool = True,
    keep_gutenberg: bool = False,
) -> list[str]:
    """The documents in a file. The options are those of `ReadOptions`; `read_bytes` also tells what was assumed."""
    options = ReadOptions(by, encoding, column, separator, sheet, header_row, join_lines, keep_gutenberg)
    path = Path(path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    reading = _read_file(data, path.name, options)
    if column is None and (len(reading.text_columns) > 1 or any(each.option == "column" for each in reading.questions)):
        names = ", ".join(map(repr, reading.text_columns or reading.columns))
        raise ChoiceError(
            f"The text could be in any of these columns: {names}. Add column={reading.column!r}, say.",
            "column",
            reading.choices,
        )
    return reading.documents


def read_bytes(data: bytes, name: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read the contents of a file. The ending of its name gives the format."""
    return _with_unit(_read_file(data, name, options))


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read typed or pasted text."""
    check_size(len(text), LARGE_TEXT)
    try:
        check_size(len(text.encode()), LARGE_TEXT)
    except UnicodeEncodeError:
        raise InputError("The text holds half of a character, such as a broken emoji. Copy it again.") from None
    return _with_unit(_read(read_prose, Extracted(without_file_marks(text)), Findings("", options)))


def _with_unit(reading: Reading) -> Reading:
    return replace(reading, suggested_unit=suggest_unit(reading.documents))


def _read_file(data: bytes, name: str, options: ReadOptions) -> Reading:
    kind = format_of(data, name)
    announce(lambda: 6 * len(data) + 70 * data.count(b"\n"))
    arguments = kind.read, data, Findings(name, options)
    return isolated(_read, *arguments) if kind.isolated else _read(*arguments)


def _read(reader: Callable[[Source, Findings], Reading], source: Source, found: Findings) -> Reading:
    try:
        return found.added_to(reader(source, found))
    except ChoiceError as error:
        error.choices = found.choices
        raise
