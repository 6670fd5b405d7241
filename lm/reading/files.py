"""The ways in: a path, an upload or pasted text. Each format is handed to its own reader."""

from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from lm.errors import InputError
from lm.reading.cutting import cut
from lm.reading.delimited import split_rows
from lm.reading.encodings import decode, normalized, split_lines, without_file_marks
from lm.reading.gutenberg import without_boilerplate
from lm.reading.layout import suggest_unit
from lm.reading.limits import MAX_TEXT_BYTES, check_size
from lm.reading.office import word_text
from lm.reading.options import CUTS, Reading, ReadOptions
from lm.reading.pdf import pdf_text
from lm.reading.tables import read_table
from lm.reading.workbooks import read_workbook

SUFFIXES = (".txt", ".md", ".csv", ".tsv", ".xlsx", ".docx", ".pdf")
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
    candidates = reading.text_columns or reading.columns
    if column is None and len(candidates) > 1:
        names = ", ".join(map(repr, candidates))
        raise InputError(f"The text could be in any of these columns: {names}. Add column={reading.column!r}, say.")
    return reading.documents


def read_bytes(data: bytes, name: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read the contents of a file. The ending of its name gives the format."""
    return _with_unit(_read_file(data, name, options))


def read_text(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read typed or pasted text."""
    check_size(len(text), "The text is")
    try:
        check_size(len(text.encode()), "The text is")
    except UnicodeEncodeError:
        raise InputError("The text holds half of a character, such as a broken emoji. Copy it again.") from None
    return _with_unit(_read_prose(text, options, []))


def _with_unit(reading: Reading) -> Reading:
    return replace(reading, suggested_unit=suggest_unit(reading.documents))


def _read_file(data: bytes, name: str, options: ReadOptions) -> Reading:
    notes: list[str] = []
    suffix = _format(data, name)
    if suffix == ".xlsx":
        return read_workbook(data, options, notes)
    if suffix == ".docx":
        return _read_prose(word_text(data, notes), options, notes)
    if suffix == ".pdf":
        return _read_prose(pdf_text(data, notes), options, notes)

    text, encoding = decode(data, options.encoding, notes)
    if suffix in (".csv", ".tsv"):
        rows = split_rows(without_file_marks(text), suffix, options, notes)
        return replace(read_table(rows, options, notes, delimited=True), encoding=encoding)
    if suffix == ".md":
        notes.append("Markdown is read as it was typed, with marks such as # and * kept.")
    return replace(_read_prose(text, options, notes), encoding=encoding)


def _format(data: bytes, name: str) -> str:
    """The suffix of the format to read the file in. A name without one is taken for plain text."""
    suffix = PurePath(name).suffix.lower() or ".txt"
    if suffix not in SUFFIXES:
        raise InputError(f"Files that end in {suffix} cannot be read. Save it as one of: {', '.join(SUFFIXES)}.")
    if not data:
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    check_size(len(data), "The file is")
    if data.startswith(b"{\\rtf"):
        raise InputError("The file is in Rich Text Format, whatever its name says. Save it as plain text or .docx.")
    return ".pdf" if data.startswith(b"%PDF-") else suffix


def _read_prose(text: str, options: ReadOptions, notes: list[str]) -> Reading:
    if options.by == "row":
        raise InputError(f"Only a table can be cut by row. Choose one of: {', '.join(CUTS)}.")
    lines = split_lines(without_file_marks(text))
    if not options.keep_gutenberg:
        lines = without_boilerplate(lines, notes)
    documents, by = cut(normalized(lines), options.by, options.join_lines, notes)
    if not documents:
        raise InputError("There is no text to read: it is empty or has only blank lines.")
    return Reading(documents, by, notes=tuple(notes))
