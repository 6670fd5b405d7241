"""Reads JSON and JSON Lines as tables. Each list in the file is a sheet, named by the keys that lead to it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lm.errors import InputError
from lm.reading.cells import is_text
from lm.reading.encodings import text_of
from lm.reading.limits import MAX_CELLS
from lm.reading.lines import with_whole_characters
from lm.reading.places import Numbered
from lm.reading.results import Findings, Reading
from lm.reading.tables import SAMPLE_ROWS, choose_sheet, read_table

Record = tuple[int, dict[str, str]]  # the line it starts on, and its cells by column
NEXT_VALUE = re.compile(r"[^\s,]")
TOP = "top level"
UNNAMED = "\0"  # starts the key of a cell in a list of lists, whose header is one of its rows
MAX_FIELDS = 30  # an object with more is a collection


def read(data: bytes, found: Findings) -> Reading:
    tables: dict[str, list[Record]] = defaultdict(list)
    lines = []
    try:
        for line, value in _values(text_of(data, found)):
            lines.append(line)
            _add_record(value, "", line, tables, listed=found.suffix != ".json")
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be read. Save the text as .csv.") from None
    if not tables:
        raise InputError("The table is empty: none of its cells is filled.")
    amounts = {
        name: sum(len(text) for _, cells in records[:SAMPLE_ROWS] for text in cells.values() if is_text(text))
        for name, records in tables.items()
    }
    sheet = choose_sheet(tuple(tables), lambda: amounts, found) if len(tables) > 1 else None
    records = tables[sheet or next(iter(tables))]

    names = list(dict.fromkeys(name for _, cells in records for name in cells))
    if len(names) * len(records) > MAX_CELLS:
        raise InputError(f"The records span more than {MAX_CELLS:,} cells. Save the column you need as .csv.")
    rows = ([cells.get(name, "") for name in names] for _, cells in records)
    reading = read_table(rows, found, names=None if names[0].startswith(UNNAMED) else names)
    assert isinstance(reading.places, Numbered)
    numbers = reading.places.numbers
    by_line = Numbered("line", [records[number - 1][0] for number in numbers])
    return replace(reading, sheet=sheet, places=by_line if len(lines) > 1 else Numbered("record", numbers))


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value in the text, with its line. Numbers stay as they were typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
    line, start, end = 1, 0, 0
    while following := NEXT_VALUE.search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The file is not valid JSON at line {error.lineno:,}, character {error.colno:,}. Mend it there, or "
                "end its name in .txt to read it as plain text."
            ) from None
        yield line, value


def _add_record(value: Any, path: str, line: int, tables: dict[str, list[Record]], listed: bool = True) -> None:
    """Add a value to the table at `path`, and the items of any list inside it to tables of their own."""
    if listed and isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        cells = {f"{UNNAMED}{index}": _cell(item) for index, item in enumerate(value)}
    else:
        cells = dict(_fields(value, path, "", line, tables, listed))
    if cells:
        tables[path or TOP].append((line, cells))


def _fields(
    value: Any, path: str, key: str, line: int, tables: dict[str, list[Record]], is_record: bool
) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and (is_record or not _is_collection(value)):
        for name, inner in value.items():
            yield from _fields(inner, path, _dotted(key, _cell(name)), line, tables, is_record=False)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _add_record(item, _dotted(path, key), line, tables)
    else:
        yield key or "text", _cell(value)


def _is_collection(value: dict[str, Any]) -> bool:
    """Whether an object's keys only identify its values, as in {"1": …, "2": …}."""
    shapes = {tuple(item) if isinstance(item, dict) else () for item in value.values()}
    alike = len(shapes) == 1 and len(value) > (MAX_FIELDS if () in shapes else 1)
    return all(map(str.isdigit, value)) or (alike and not "".join(min(shapes)).isdigit())


def _dotted(*keys: str) -> str:
    return ".".join(filter(None, keys))


def _cell(value: str | bool | None) -> str:
    return with_whole_characters(value) if isinstance(value, str) else "" if value is None else json.dumps(value)
