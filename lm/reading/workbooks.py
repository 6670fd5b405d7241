"""Reads one sheet of an Excel workbook, with each cell as close as can be to what was typed."""

import datetime
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from lm.errors import InputError
from lm.reading.headers import Row
from lm.reading.lines import BYTE_ORDER_MARK
from lm.reading.office import opened
from lm.reading.options import ChoiceError
from lm.reading.results import Findings, Reading
from lm.reading.tables import find_name, read_table

MAX_CELLS = 5_000_000  # empty ones included, since a sheet of a few bytes can span billions
SHEET_SAMPLE_ROWS = 50
CARRIAGE_RETURN = "_x000D_"  # as Excel stores it


def read_workbook(data: bytes, found: Findings) -> Reading:
    import openpyxl

    options, notes = found.options, found.notes

    with (
        opened(data, "Excel workbook") as file,
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        names = tuple(sheet.title for sheet in workbook.worksheets)
        found.offer("sheet", sheets=names)
        if options.sheet is not None:
            sheet = workbook.worksheets[find_name(options.sheet, names, "sheet")]
        else:
            sheet = _main_sheet(workbook.worksheets, found)
            if len(names) > 1:
                notes.append(f"Read only the sheet “{sheet.title}”, one of {len(names)}.")
        if len(names) > 1 and not any(map(any, _rows(sheet))):
            raise ChoiceError(f"The sheet “{sheet.title}” is empty. Choose another.", "sheet")
        reading = read_table(_rows(sheet), found, delimited=False)
    return replace(reading, sheet=sheet.title)


def _main_sheet(sheets: list[Any], found: Findings) -> Any:
    """The first visible sheet that is not much emptier than the rest, as a cover sheet is."""
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    filled = [sum(sum(map(bool, row)) for row in islice(_rows(sheet), SHEET_SAMPLE_ROWS)) for sheet in visible]
    if sum(2 * cells > max(filled) for cells in filled) > 1:
        found.ask("sheet", "Several sheets hold a similar amount. Which one should be read?")
    return next(sheet for sheet, cells in zip(visible, filled, strict=True) if 2 * cells >= max(filled))


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record the wrong size, which would cut the sheet short
    cells = 0
    for row in sheet.iter_rows():
        cells += len(row) or 1
        if cells > MAX_CELLS:
            raise InputError(f"The sheet spans more than {MAX_CELLS:,} cells. Save the column you need as .csv.")
        yield ["" if cell.value is None else _as_typed(cell) for cell in row]


def _as_typed(cell: Any) -> str:
    match value := cell.value:
        case str():
            return value.replace(CARRIAGE_RETURN, "\r").replace(BYTE_ORDER_MARK, "")
        case bool():
            return str(value).upper()
        case int() if set(cell.number_format) == {"0"}:  # 7 shown as 007
            return str(value).zfill(len(cell.number_format))
        case int() | float() if cell.number_format.endswith("%"):
            return f"{100 * value:.15g}%"
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)
