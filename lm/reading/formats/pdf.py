"""Reads the text of a PDF, leaving out what is printed on every page."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate, chain

from lm.errors import InputError
from lm.reading.formats.pdf_pages import page_texts
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading, counted
from lm.reading.sentences import ends_sentence

# PDFium marks the hyphen at a line's end, and runs the two lines together.
HYPHENATED = re.compile(r"(?<!\w)(\w*+)[\x02\ufffe](\w*)(\S*)\s*")
WORD = re.compile(r"\w+(?:-\w+)*")
HYPHENATED_PREFIXES = {"well", "self", "half"}
INVISIBLE = dict.fromkeys(map(ord, "\0\x02\ufffe\N{SOFT HYPHEN}"))
LIGATURES = re.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")  # and other shapes that stand for plain letters
NUMBER = re.compile(r"\d+")
OUTER_NUMBER = re.compile(r"^\W*(\d{1,5})\b|\b(\d{1,5})\W*$")
LONGEST_HEADER = 90


def read(data: bytes, found: Findings) -> Reading:
    notes = found.notes
    texts = page_texts(data, notes)
    if not any(map(str.strip, texts)):
        raise InputError(
            "The PDF has no text, so it is probably a scan: pictures of pages. Run it through text recognition (OCR) "
            "first, or use the document that it was made from."
        )
    pages = [_lines(text) for text in _unhyphenated(texts, notes)]
    if textless := pages.count([]):
        notes.append(f"Found no text on {counted(textless, 'page')} of {len(pages):,}, which may be blank or scanned.")
    if dropped := sum(_drop_running_lines(pages, edge) for edge in (0, 0, -1, -1)):  # two lines at each edge
        notes.append(f"Left out {counted(dropped, 'line')} of page numbers, running headers and footers.")
    notes.append("A PDF does not record paragraphs or the order of columns, so check the preview.")
    starts = list(accumulate(map(len, pages[:-1]), initial=0))
    return read_prose(Extracted("\n".join(chain(*pages)), "page", starts), found)


def _unhyphenated(texts: list[str], notes: list[str]) -> list[str]:
    """Join the words that were split at a line's end. One keeps its hyphen if the rest of the text suggests it."""
    words = {word for text in texts for word in WORD.findall(HYPHENATED.sub(" ", text).lower())}
    removed = 0

    def join(split: re.Match[str]) -> str:
        nonlocal removed
        head, tail = split[1].lower(), split[2].lower()
        two_words = {head, tail} <= words and min(len(head), len(tail)) > 3
        compound = two_words or head in HYPHENATED_PREFIXES or split[2].istitle() or split[3].startswith("-")
        kept = head + tail not in words and (compound or f"{head}-{tail}" in words)
        removed += not kept
        return f"{split[1]}{'-' if kept else ''}{split[2]}{split[3]}\n"

    texts = [HYPHENATED.sub(join, text) for text in texts]
    if removed:
        notes.append(f"Removed {counted(removed, 'hyphen')} from the ends of lines.")
    return texts


def _lines(page: str) -> list[str]:
    page = LIGATURES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), page)
    return page.translate(INVISIBLE).strip().splitlines()


def _drop_running_lines(pages: list[list[str]], edge: int) -> int:
    """Remove the first (0) or last (-1) lines that are headers or footers, and tell how many went."""
    lines = {index: page[edge].strip() for index, page in enumerate(pages) if len(page) > 1}
    shapes = {index: NUMBER.sub("0", line) for index, line in lines.items()}
    shared = Counter(shapes.values())
    needed = max(3, len(lines) / 3)  # left and right pages often have different headers
    # A chapter's header changes with the chapter, but it recurs nearby, or has a number that keeps step with the page.
    labels = {index: line for index, line in lines.items() if len(line) <= LONGEST_HEADER and not ends_sentence(line)}
    steps = {index: {int(a or b) - index for a, b in OUTER_NUMBER.findall(line)} for index, line in labels.items()}
    in_step = {step for step, count in Counter(chain(*steps.values())).items() if count >= needed}

    def is_running(index: int) -> bool:
        shape = shapes[index]
        if shared[shape] >= needed or (shape == "0" and shared[shape] > 1):
            return True
        recurs = any(shapes.get(index + gap) == shape for gap in (-2, -1, 1, 2))
        return index in labels and (recurs or bool(steps[index] & in_step))

    running = list(filter(is_running, lines))
    for index in running:
        del pages[index][edge]
    return len(running)
