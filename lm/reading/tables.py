"""Takes one column of a table as documents. Cells stay as they were typed: "NA" and "007" are text like any other."""

from array import array
from collections.abc import Callable, Iterator
from itertools import chain, islice

from lm.errors import InputError
from lm.reading.cells import Row, cell, reach
from lm.reading.columns import choose_column, text_columns
from lm.reading.headers import column_names, find_header, lower_header_rows, title_rows
from lm.reading.limits import LARGE_TEXT, check_size
from lm.reading.lines import normalized
from lm.reading.options import ChoiceError
from lm.reading.places import Numbered
from lm.reading.results import Findings, Reading, counted

SAMPLE_ROWS = 1000  # the header and the columns are judged by this many filled rows, so no table is held whole
TOTALS = ("Total", "TOTAL", "Totals", "Grand Total")
MAX_TOP_ROWS = 2**20  # however many of them are blank


def read_table(rows: Iterator[Row], found: Findings, *, names: Row | None = None, delimited: bool = False) -> Reading:
    """Read a column. The header is among the rows, unless `names` gives it.

    `delimited` rows were split at a separator, so one that is longer than the header was split wrongly.
    """
    found.offer("column")
    top = _top_rows(rows)
    header, start = (names, 0) if names else _header(top, found)
    body = [row for row in top[start:] if row]
    has_fixed_width = delimited and bool(header)
    count = max(map(reach, [header, *body]))
    columns = column_names(normalized(header), min(count, len(header)) if has_fixed_width else count)
    found.offer(columns=columns)
    if not body:
        raise ChoiceError(
            "The table has no rows below its header. If it has no header, set the header row to 0.", "header_row"
        )

    cells = {name: [text for row in body if (text := cell(row, index))] for index, name in enumerate(columns)}
    texts = text_columns(cells)
    wanted = found.options.column
    chosen = choose_column(cells, texts, found) if wanted is None else _find_name(wanted, columns, "column")
    numbered = enumerate(chain(top[start:], rows), start + 1)
    documents, numbers = _column(numbered, columns.index(chosen), header, has_fixed_width, found.notes)
    if len(columns) > 1 and len(documents) > 2 and chosen == columns[0] and documents[-1] in TOTALS:
        found.notes.append(f"Left out the last row, “{documents.pop()}”.")
    if not documents:
        raise ChoiceError(f"The column “{chosen}” is empty. Choose another of: {', '.join(columns)}.", "column")
    places = Numbered("row", numbers)
    return Reading(normalized(documents), "row", column=chosen, text_columns=tuple(texts), places=places)


def choose_sheet(names: tuple[str, ...], measure: Callable[[], dict[str, int]], found: Findings) -> str:
    """The sheet asked for, or the first that is not much emptier than the rest, as a cover sheet is."""
    found.offer("sheet", sheets=names)
    if found.options.sheet is not None:
        return _find_name(found.options.sheet, names, "sheet")
    if len(names) == 1:
        return names[0]
    amounts = measure()
    most = max(amounts.values())
    chosen, *rivals = [name for name, amount in amounts.items() if 2 * amount > most or not most]
    found.notes.append(f"Read only the sheet “{chosen}”, one of {len(names)}.")
    if rivals:
        found.ask("sheet", "Several sheets hold a similar amount. Which one should be read?")
    return chosen


def _find_name(wanted: str, names: tuple[str, ...], kind: str) -> str:
    """The column or sheet that is meant. Case and spacing matter only between names that are alike."""
    if wanted in names:
        return wanted
    target, *keys = [name.casefold().split() for name in normalized([str(wanted), *names])]
    if target not in keys:
        raise ChoiceError(f"There is no {kind} “{wanted}”. Choose one of: {', '.join(names)}.", kind)
    return names[keys.index(target)]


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


def _header(top: list[Row], found: Findings) -> tuple[Row, int]:
    """The header, which is empty if there is none, and the index of the row where the documents start."""
    found.offer("header_row")
    number, notes = found.options.header_row, found.notes
    if number is None:
        number, close = find_header(top, found.options.column)
        if close:
            found.ask("header_row", "Does the first row name the columns, or is it a part of the text?")
        notes.append(f"Took row {number} as the header." if number else "Found no header, so every row is read.")
    if number == 0:
        start = title_rows(top) if found.options.header_row is None else 0
        if above := sum(map(bool, top[:start])):
            notes.append(f"Left out {counted(above, 'row')} above the table.")
        return [], start
    if number > len(top) or not top[number - 1]:
        raise ChoiceError(
            f"Row {number:,} is empty or too far down to be the header. Choose another header row.", "header_row"
        )
    if above := sum(map(bool, top[: number - 1])):
        notes.append(f"Left out {counted(above, 'row')} above the header.")
    if lower := lower_header_rows(top[number - 1], top[number:]):
        notes.append(f"Left out {counted(sum(map(bool, top[number : number + lower])), 'further header row')}.")
    return top[number - 1], number + lower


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
