"""Reads running text, whichever format it came from."""

from itertools import chain

from lm.errors import InputError
from lm.reading.cutting import cut
from lm.reading.gutenberg import book_spans
from lm.reading.layout import judge_layout
from lm.reading.lines import normalized, split_lines
from lm.reading.options import CUTS, ChoiceError
from lm.reading.places import Extracted, Traced
from lm.reading.results import Findings, Reading, counted


def read_paragraphs(paragraphs: list[str], found: Findings) -> Reading:
    """Read the body of a word processor's document."""
    filled = list(filter(str.strip, paragraphs))
    if not filled:
        raise InputError("The document has no text in its body. Text inside pictures cannot be read.")
    found.notes.append("Read the document's body, without any headers, footers, footnotes, comments or pictures.")
    if judge_layout(paragraphs).wrap_width:  # pasted from wrapped text, so that each line became a paragraph
        return read_prose(Extracted.of(paragraphs, "paragraph"), found)
    return read_prose(Extracted.of(filled, "paragraph", "\n\n"), found)


def read_prose(source: Extracted, found: Findings, usual_cut: str | None = None) -> Reading:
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
    documents, by = cut(normalized(lines), options.by or usual_cut, found)
    if books and not documents:
        raise ChoiceError("There is no text to read but Project Gutenberg's header and licence.", "keep_gutenberg")
    if not documents:
        raise InputError("There is no text to read: it is empty or has only blank lines.")
    return Reading(documents, by, places=Traced(source, kept, documents))
