"""Takes one column of a table as documents. Cells stay as they were typed: "NA" and "007" are text like any other."""

from array import array
from collections.abc import Iterator
from itertools import chain, islice

from lm.errors import InputError
from lm.reading.headers import Row, cell, column_names, find_header, is_wordy, reach
from lm.reading.limits import LARGE_TEXT, check_size
from lm.reading.lines import normalized
from lm.reading.options import ChoiceError, ReadOptions
from lm.reading.places import Numbered
from lm.reading.results import Findings, Reading, counted

SAMPLE_ROWS = 1000  # the header and the columns are judged by this many filled rows, so no table is held whole
MAX_TOP_ROWS = 2**20  # however many of them are blank


def read_table(rows: Iterator[Row], found: Findings, *, delimited: bool) -> Reading:
    """`delimited` rows were split at a separator, so one that is longer than the header was split wrongly."""
    options, notes = found.options, found.notes
    found.offer("column", "header_row")
    top = _top_rows(rows)
    header, start = _header(top, options, notes)
    body = [row for row in top[start:] if reach(row)]
    has_fixed_width = delimited and bool(header)
    count = max(map(reach, [header, *body]))
    columns = column_names(normalized(header), min(count, len(header)) if has_fixed_width else count)
    found.offer(columns=columns)
    if not body:
        raise ChoiceError(
            "The table has no rows below its header. If it has no header, set the header row to 0.", "header_row"
        )
    cells = [[text for row in body if (text := cell(row, index))] for index in range(len(columns))]
    text_columns = [index for index, texts in enumerate(cells) if 3 * sum(map(is_wordy, texts)) > len(texts)]
    if options.column is not None:
        chosen = find_name(options.column, columns, "column")
    else:
        chosen = max(text_columns or range(len(columns)), key=lambda index: _wordiness(cells[index]))
        if len(columns) > 1:
            notes.append(f"Read the column “{columns[chosen]}”, which has the most text.")
        if sum(2 * _wordiness(cells[index]) > _wordiness(cells[chosen]) for index in text_columns) > 1:
            found.ask("column", "Several columns hold text. Which one should be read?")

    numbered = enumerate(chain(top[start:], rows), start + 1)
    documents, numbers = _column(numbered, chosen, header, has_fixed_width, notes)
    if not documents:
        raise ChoiceError(
            f"The column “{columns[chosen]}” is empty. Choose another of: {', '.join(columns)}.", "column"
        )
    return Reading(
        normalized(documents),
        "row",
        column=columns[chosen],
        text_columns=tuple(columns[index] for index in text_columns),
        places=Numbered("row", numbers),
    )


def find_name(wanted: str, names: tuple[str, ...], kind: str) -> int:
    """Where a column or sheet is among its kind. Case and spacing matter only between names that are alike."""
    if wanted in names:
        return names.index(wanted)
    target, *keys = [name.casefold().split() for name in normalized([str(wanted), *names])]
    if target not in keys:
        raise ChoiceError(f"There is no {kind} “{wanted}”. Choose one of: {', '.join(names)}.", kind)
    return keys.index(target)


def _top_rows(rows: Iterator[Row]) -> list[Row]:
    top: list[Row] = []
    filled = 0
    for row in islice(rows, MAX_TOP_ROWS):
        top.append(row if reach(row) else [])
        filled += bool(top[-1])
        if filled == SAMPLE_ROWS:
            break
    if not filled:
        raise InputError("The table is empty: none of its cells is filled.")
    return top


def _header(top: list[Row], options: ReadOptions, notes: list[str]) -> tuple[Row, int]:
    """The header, which is empty if there is none, and the index of the row where the documents start."""
    number = options.header_row
    if number is None:
        index, is_header = find_header(top, options.column)
        number = index + 1 if is_header else 0
        notes.append(f"Took row {number} as the header." if number else "Found no header, so every row is read.")
    if number == 0:
        return [], 0
    if number > len(top) or not top[number - 1]:
        raise ChoiceError(
            f"Row {number:,} is empty or too far down to be the header. Choose another header row.", "header_row"
        )
    if above := sum(map(bool, top[: number - 1])):
        notes.append(f"Left out {counted(above, 'row')} above the header.")
    return top[number - 1], number


def _wordiness(texts: list[str]) -> int:
    return sum(len(text) for text in texts if not text.startswith(("http://", "https://")))


def _column(
    rows: Iterator[tuple[int, Row]], index: int, header: Row, fixed_width: bool, notes: list[str]
) -> tuple[list[str], "array[int]"]:
    documents, numbers = [], array("I")
    empty = repeated_headers = size = 0
    for number, row in rows:
        if fixed_width and len(row) > len(header) and reach(row) > len(header):
            raise ChoiceError(
                f"Row {number:,} has {reach(row)} cells, but the header has {len(header)}. Put double quotes around "
                "text that contains the separator, or choose another separator or header row.",
                "separator",
            )
        text = cell(row, index)
        if not text:
            empty += 1
        elif row == header and len(header) > 1:  # tables that were pasted together
            repeated_headers += 1
        else:
            documents.append(text if text.isprintable() else "\n".join(text.splitlines()))
            numbers.append(number)
            size += len(text.encode())
            check_size(size, LARGE_TEXT)
    if empty:
        notes.append(f"Left out {counted(empty, 'row')} with nothing in this column.")
    if repeated_headers:
        notes.append(f"Left out {counted(repeated_headers, 'row')} repeating the header.")
    return documents, numbers
