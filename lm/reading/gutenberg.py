"""Leaves out the header and licence that Project Gutenberg puts around each book."""

import re

MARKER = re.compile(r"\*\*\* ?(START|END) OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG", re.IGNORECASE)
SIGN_OFF = re.compile(r"End of (?:the |this )?Project Gutenberg", re.IGNORECASE)
SIGN_OFF_LINES = 10  # older books say that they end a few lines before the end marker


def book_spans(lines: list[str]) -> list[range]:
    """The lines between each start marker and its end, if any. Several books may have been pasted together."""
    starred = [number for number, line in enumerate(lines) if "*" in line]
    markers = [(number, found[1].upper()) for number in starred if (found := MARKER.match(lines[number].lstrip()))]
    if not markers:
        return []

    spans = []
    start = 0 if markers[0][1] == "END" else None
    for number, kind in [*markers, (len(lines), "END")]:
        if start is not None:
            spans.append(range(start, _end_of_book(lines, start, number)))
        start = _line_after_marker(lines, number) if kind == "START" else None
    return spans


def _line_after_marker(lines: list[str], marker: int) -> int:
    """A long title carries the marker's closing stars over to the next line."""
    for number, line in enumerate(lines[marker : marker + 2], marker):
        if line.rstrip().endswith("***"):
            return number + 1
    return marker + 1


def _end_of_book(lines: list[str], start: int, marker: int) -> int:
    last_lines = range(max(start, marker - SIGN_OFF_LINES), marker)
    return next((number for number in last_lines if SIGN_OFF.match(lines[number].lstrip())), marker)
