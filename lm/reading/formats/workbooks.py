"""Reads one sheet of an Excel or OpenDocument workbook, with each cell as close as can be to what was typed."""

import datetime
import io
from dataclasses import replace
from typing import Any

from lm.errors import InputError
from lm.reading.formats.number_formats import number_formats
from lm.reading.limits import MAX_CELLS
from lm.reading.lines import BYTE_ORDER_MARK
from lm.reading.options import ChoiceError
from lm.reading.results import Findings, Reading
from lm.reading.tables import SAMPLE_ROWS, choose_sheet, read_table
from lm.reading.unpacking import ENCRYPTED, LOCKED, OLD_OFFICE_SIGNATURE, parsing, parts_of

TOO_WIDE = f"The sheet spans more than {MAX_CELLS:,} cells, or is damaged. Save the column you need as .csv."


def read(data: bytes, found: Findings) -> Reading:
    import python_calamine as calamine

    with parsing("OpenDocument workbook" if found.suffix == ".ods" else "Excel workbook"):
        is_old = data.startswith(OLD_OFFICE_SIGNATURE) and ENCRYPTED not in data
        parts = {} if is_old else parts_of(data, found)
        try:
            book = calamine.load_workbook(io.BytesIO(data))
        except calamine.PasswordError:
            raise InputError(LOCKED) from None
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        visible = [sheet for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible] or sheets
        names = tuple(sheet.name for sheet in sheets)
        name = choose_sheet(names, lambda: {sheet.name: _amount(book, sheet.name) for sheet in visible}, found)
        values = _values(book, name)
        if values is None:
            raise ChoiceError(TOO_WIDE, "sheet") if len(names) > 1 else InputError(TOO_WIDE)
        formats = number_formats(parts, name)
    rows = [["" if value == "" else _as_typed(value) for value in row] for row in values]
    for (row, column), shown in formats.items():
        if row < len(rows) and column < len(rows[row]) and type(number := values[row][column]) in (int, float):
            rows[row][column] = f"{100 * number:.15g}%" if shown.endswith("%") else rows[row][column].zfill(len(shown))
    if len(names) > 1 and not any(text.strip() for row in rows for text in row):
        raise ChoiceError(f"The sheet “{name}” is empty. Choose another.", "sheet")
    return replace(read_table(iter(rows), found), sheet=name)


def _values(book: Any, name: str, rows: int | None = None) -> list[list[Any]] | None:
    """The cells from A1 on, or None if there are too many."""
    from python_calamine import CalamineError

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        if type(error) is CalamineError:  # its own limit on cells has no class of its own, as bad XML has
            return None
        raise
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        return None
    return sheet.to_python(skip_empty_area=False, nrows=rows, preserve_errors=True)


def _amount(book: Any, name: str) -> int:
    values = _values(book, name, SAMPLE_ROWS)
    return MAX_CELLS if values is None else sum(len(row) - row.count("") for row in values)


def _as_typed(value: Any) -> str:
    match value:
        case str():
            return value.replace(BYTE_ORDER_MARK, "").replace("\0", "")
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(getattr(value, "value", value))  # an error, such as #N/A, has a value
