"""The ways in: a path, an upload or pasted text. Each format is handed to its own reader."""

from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from lm.errors import InputError
from lm.reading.delimited import split_rows
from lm.reading.encodings import decode
from lm.reading.layout import suggest_unit
from lm.reading.limits import LARGE_FILE, LARGE_TEXT, MAX_TEXT_BYTES, check_size
from lm.reading.lines import without_file_marks
from lm.reading.office import word_text
from lm.reading.options import ChoiceError, ReadOptions
from lm.reading.pdf import pdf_text
from lm.reading.places import Text
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading
from lm.reading.tables import read_table
from lm.reading.workbooks import read_workbook

SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", ".docx", ".pdf")
FORMAT_NAMES = ("plain text", "Word", "PDF", "CSV", "Excel")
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
    reading = _read(data, path.name, options)
    candidates = reading.text_columns or reading.columns
    if column is None and len(candidates) > 1:
        names = ", ".join(map(repr, candidates))
        raise ChoiceError(
            f"The text could be in any of these columns: {names}. Add column={reading.column!r}, say.",
            "column",
            reading.choices,
        )
    return reading.documents


def read_bytes(data: bytes, name: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read the contents of a file. The ending of its name gives the format."""
    return _with_unit(_read(data, name, options))


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read typed or pasted text."""
    check_size(len(text), LARGE_TEXT)
    try:
        check_size(len(text.encode()), LARGE_TEXT)
    except UnicodeEncodeError:
        raise InputError("The text holds half of a character, such as a broken emoji. Copy it again.") from None
    return _with_unit(_read(Text(without_file_marks(text)), "", options))


def _with_unit(reading: Reading) -> Reading:
    return replace(reading, suggested_unit=suggest_unit(reading.documents))


def _read(source: bytes | Text, name: str, options: ReadOptions) -> Reading:
    found = Findings(options)
    try:
        reading = read_prose(source, found) if isinstance(source, Text) else _read_file(source, name, found)
    except ChoiceError as error:
        error.choices = found.choices
        raise
    return found.added_to(reading)


def _read_file(data: bytes, name: str, found: Findings) -> Reading:
    suffix = _format(data, name)
    if suffix == ".xlsx":
        return read_workbook(data, found)
    if suffix == ".docx":
        return read_prose(word_text(data, found.notes), found)
    if suffix == ".pdf":
        return read_prose(pdf_text(data, found.notes), found)

    found.offer("encoding")
    text, found.encoding = decode(data, found.options.encoding, found.notes)
    text = without_file_marks(text)
    if suffix in (".csv", ".tsv"):
        return read_table(split_rows(text, suffix, found), found, delimited=True)
    if suffix == ".md":
        found.notes.append("Markdown is read as it was typed, with marks such as # and * kept.")
    return read_prose(Text(text), found)


def _format(data: bytes, name: str) -> str:
    """The suffix of the format to read the file in. A name without one is taken for plain text."""
    suffix = PurePath(name).suffix.lower() or ".txt"
    if suffix not in SUFFIXES:
        raise InputError(f"Files that end in {suffix} cannot be read. Save it as one of: {', '.join(SUFFIXES)}.")
    if not data:
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    check_size(len(data), LARGE_FILE)
    if data.startswith(b"{\\rtf"):
        raise InputError("The file is in Rich Text Format, whatever its name says. Save it as plain text or .docx.")
    return ".pdf" if data.startswith(b"%PDF-") else suffix
