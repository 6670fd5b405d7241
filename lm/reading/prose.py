"""Reads running text, whichever format it came from."""

from itertools import chain

from lm.errors import InputError
from lm.reading.cutting import cut
from lm.reading.gutenberg import book_spans
from lm.reading.lines import normalized, split_lines
from lm.reading.options import CUTS, ChoiceError
from lm.reading.places import Text, Traced
from lm.reading.results import Findings, Reading, counted


def read_prose(source: Text, found: Findings) -> Reading:
    options = found.options
    found.offer("by", "join_lines")
    if options.by == "row":
        raise ChoiceError(f"Only a table can be cut by row. Choose one of: {', '.join(CUTS)}.", "by")
    lines = split_lines(source.text)
    kept = [range(len(lines))]
    if books := book_spans(lines):
        found.offer("keep_gutenberg")
        if not options.keep_gutenberg:
            dropped = len(lines) - sum(map(len, books))
            found.notes.append(f"Left out Project Gutenberg's header and licence: {counted(dropped, 'line')}.")
            kept, lines = books, list(chain.from_iterable(lines[book.start : book.stop] for book in books))
    documents, by = cut(normalized(lines), options.by, options.join_lines, found.notes)
    if books and not documents:
        raise ChoiceError("There is no text to read but Project Gutenberg's header and licence.", "keep_gutenberg")
    if not documents:
        raise InputError("There is no text to read: it is empty or has only blank lines.")
    return Reading(documents, by, places=Traced(source, kept, documents))
