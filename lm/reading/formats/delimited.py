"""Splits the text of a .csv or .tsv file into rows, finding the separator that it uses."""

import csv
import importlib.util
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from lm.reading.cells import Row, is_text
from lm.reading.encodings import text_of
from lm.reading.headers import MAX_COLUMNS, TITLE_ROWS, familiar_names
from lm.reading.limits import MAX_TEXT_BYTES
from lm.reading.options import ChoiceError, ReadOptions
from lm.reading.results import Findings, Reading
from lm.reading.tables import read_table

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas"}  # the first wins a tie
NO_SEPARATOR = "\x1f"  # a control character that nobody types
DECLARATION = re.compile(
    r'"?sep=([^"\r\n])"?[,;\t]*(?:\r?\n|\r)', re.IGNORECASE
)  # a first line that Excel obeys and hides
FENCED = re.compile(r"```\w*([\r\n].*)```\s*", re.DOTALL)  # as copied from a chatbot's answer
SAMPLE_LENGTH = 200_000


def _own_parser() -> Any:
    """A second instance of the module behind `csv`, since its limit on a cell holds for all who share an instance."""
    spec: Any = importlib.util.find_spec("_csv")
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_TEXT_BYTES)  # a cell may hold a whole book
    return parser


PARSER = _own_parser()


def read(data: bytes, found: Findings) -> Reading:
    return read_table(_split_rows(text_of(data, found), found), found, delimited=True)


def _split_rows(text: str, found: Findings) -> Iterator[Row]:
    options, notes = found.options, found.notes
    found.offer("separator", "column", "header_row")
    separator = options.separator
    if fenced := FENCED.fullmatch(text):
        text = fenced[1]
    if declared := DECLARATION.match(text):
        separator = separator or declared[1]
        text = "\n" + text[declared.end() :]  # it keeps its row number, which a stored `header_row` counts
    if separator is None:
        separator = _find_separator(text[:SAMPLE_LENGTH], found.suffix, options)
        if separator == NO_SEPARATOR:
            notes.append("Found no separator between columns, so each row is read whole.")
        else:
            notes.append(f"Took {SEPARATORS[separator]} to separate the columns.")

    # Tab-separated files and plain lists are often written without quoting: a quotation mark is then just text.
    quoted = separator not in ("\t", NO_SEPARATOR) or _is_well_quoted(text, separator)
    if not quoted:
        notes.append("Kept quotation marks as text, since they do not enclose whole cells.")
    return _rows(text, separator, quoted)


def _rows(text: str, separator: str, quoted: bool) -> Iterator[Row]:
    reader = PARSER.reader(
        _lines(text, separator),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != " ",
        strict=True,
    )
    line = 0
    try:
        for row in reader:
            yield row
            line = reader.line_num
    except PARSER.Error:
        raise ChoiceError(
            f"The row on line {line + 1:,} has a quotation mark that is not closed at the end of its cell. Close it, "
            'and write a quotation mark inside a cell twice (""), or choose another separator.',
            "separator",
        ) from None


def _lines(text: str, separator: str) -> Iterator[str]:
    """The lines with their ends. Spaces between a closing quotation mark and the line's end are forgiven."""
    for line in io.StringIO(text, newline=None):
        if len(line) > MAX_COLUMNS and '"' not in line and line.count(separator) >= MAX_COLUMNS:
            raise ChoiceError(
                f"A row has more than {MAX_COLUMNS:,} cells. Put each document in a row of its own.", "separator"
            )
        trimmed = line.rstrip(" \n")
        yield trimmed + "\n" if trimmed.endswith('"') else line


def _is_well_quoted(text: str, separator: str) -> bool:
    try:
        return '"' not in text or all(True for _ in _rows(text, separator, quoted=True))
    except ChoiceError:
        return False


def _find_separator(sample: str, suffix: str, options: ReadOptions) -> str:
    """The separator that splits the most rows evenly. The standard library's sniffer is misled by commas in text."""
    scores = {separator: _score(sample, separator, options) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if suffix == ".tsv" and scores["\t"]:
        return "\t"
    return best if scores[best] else NO_SEPARATOR


def _score(sample: str, separator: str, options: ReadOptions) -> float:
    """The share of rows with the usual number of cells, plus 1 for a familiar header; 0 if it is no separator."""
    reader = PARSER.reader(io.StringIO(sample, newline=None), delimiter=separator)
    rows = [row for number, row in enumerate(reader, 1) if row and number >= (options.header_row or 0)]
    split = [row for row in rows if len(row) > 1]
    if not split or (options.header_row and len(rows[0]) == 1):
        return 0
    width, even = Counter(map(len, split)).most_common(1)[0]
    first = next(row for row in split if len(row) == width)

    # "well, hi" is one cell if a lone name is above it, or if nothing but its comma suggests columns.
    spaced = all(cell.startswith(" ") for row in split for cell in row[1:] if cell)
    numbers = not any(is_text(row[-1].strip()) for row in split[1:] if row[-1].strip()) and len(split) > 1
    regular = (width > 2 or numbers) and even == len(rows) - rows.index(first)
    named_above = len(rows[0]) == 1 and familiar_names(rows[0], options.column)
    if named_above and spaced:
        return 0
    names = max(familiar_names(row, options.column) for row in [split[0], first])
    if names and (rows[0] is split[0] or (2 * even >= len(split) and rows.index(split[0]) < TITLE_ROWS)):
        return 1 + even / len(rows)
    if separator != "\t" and (named_above or spaced) and not regular:
        return 0
    return even / len(rows) if 2 * even >= len(rows) else 0
