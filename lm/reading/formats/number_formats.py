"""Finds the cells of an .xlsx sheet that show 7 as 007, or 0.25 as 25%. calamine gives only their values."""

import re

from lm.reading.unpacking import linked_part, parse_xml

BUILT_IN = {"9": "0%", "10": "0.00%"}
WANTED = re.compile(r"00+|.*%")


def number_formats(parts: dict[str, bytes], sheet: str) -> dict[tuple[int, int], str]:
    """The format of each such cell, by row and column from 0."""
    if not {"xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= parts.keys():
        return {}
    styles = parse_xml(parts["xl/styles.xml"])
    codes = BUILT_IN | {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iter("{*}numFmt")}
    by_style = enumerate(codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    wanted = {str(index).encode(): code for index, code in by_style if WANTED.fullmatch(code)}
    if not wanted:
        return {}

    entry = next(each for each in parse_xml(parts["xl/workbook.xml"]).iter("{*}sheet") if each.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    link = next(each for each in parse_xml(parts["xl/_rels/workbook.xml.rels"]) if each.get("Id") == key)
    markup = parts.get(linked_part("xl/", link.get("Target")), b"")
    cells = re.findall(rb'<c r="([A-Z]+)(\d+)"[^<>]*? s="(\d+)"', markup)
    return {(int(row) - 1, _column(letters)): wanted[style] for letters, row, style in cells if style in wanted}


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1
