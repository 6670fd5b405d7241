"""Takes the text of each page from PDFium, and refuses it where it comes out garbled.

A PDF records drawn shapes. In scripts whose letters join, change places or run from right to left, the letters that
it names for them are often out of order.
"""

from collections import Counter
from itertools import pairwise
from typing import Any

import regex

from lm.errors import InputError
from lm.reading.formats.pdf_clusters import labelled_text
from lm.reading.limits import LARGE_TEXT, MAX_TEXT_BYTES, check_size
from lm.reading.lines import with_whole_characters
from lm.reading.unpacking import LOCKED, parsing

RIGHT_TO_LEFT = regex.compile(r"[\p{Letter}&&[\p{Bidi_Class=R}\p{Bidi_Class=AL}]]", regex.VERSION1)
CLUSTERED = regex.compile(r"[\u0900-\u0fff\u1000-\u109f\u1780-\u17ff]")  # from Devanagari to Khmer
ADRIFT = regex.compile(rf"(?<![\p{{Letter}}\p{{Mark}}\u200c\u200d])(?={CLUSTERED.pattern})\p{{Mark}}")
UNNAMED = regex.compile(r"[\x01\x03-\x08\x0e-\x1f\x80-\x9f\ufffd]|\p{Private_Use}{2,}")  # a lone one is a bullet
ALEF, LAM = "اأإآ", "ل"
TOLERATED = 0.002  # the share of a script's letters that may be at fault
DISORDERED = (
    "The PDF's Arabic, Hebrew or other right-to-left text comes out garbled, since the PDF stores its letters out of "
    "order. Use the document that it was made from, or paste the text."
)
BROKEN = (
    "The PDF's Hindi, Thai or similar text comes out garbled, since the PDF stores its joined letters in pieces. "
    "Use the document that it was made from, or paste the text."
)
UNMAPPED = (
    "The PDF's text comes out garbled, since its fonts do not say which letters they draw. Use the document that it "
    "was made from, or run it through text recognition (OCR)."
)


def page_texts(data: bytes, notes: list[str]) -> list[str]:
    import pypdfium2

    texts, size, faults = [], 0, Counter[str]()
    with parsing("PDF"):
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise InputError(LOCKED) from None
            raise
        for page in document:
            letters = page.get_textpage()
            text = letters.get_text_range()
            clustered, right_to_left = CLUSTERED.search(text), RIGHT_TO_LEFT.search(text)
            labelled = labelled_text(page, letters) if clustered and not right_to_left else None
            if not labelled and (clustered or right_to_left):
                faults += _faults(letters)
            texts.append(with_whole_characters(labelled) if labelled else text)
            page.close()
            size += len(text.encode())
            if size > MAX_TEXT_BYTES / 25:  # no need to read it all to know
                check_size(size * len(document) // len(texts), LARGE_TEXT)

    text = "".join(texts)
    faults[BROKEN] += len(ADRIFT.findall(text)) + (_unnamed(text) if CLUSTERED.search(text) else 0)
    for refusal, script in [(DISORDERED, RIGHT_TO_LEFT), (BROKEN, CLUSTERED)]:
        count = len(script.findall(text)) if faults[refusal] else 0
        if count > len(text) / 20 and faults[refusal] > TOLERATED * count:  # a few quoted words spoil no book
            raise InputError(refusal)
    if faults.total():
        notes.append("Some words in Arabic, Hindi or a similar script may be garbled, so check the preview.")
    if _unnamed(text) > len(text) / 10:
        raise InputError(UNMAPPED)
    return texts


def _unnamed(text: str) -> int:
    return sum(map(len, UNNAMED.findall(text)))


def _faults(letters: Any) -> Counter[str]:
    """How often a page's letters disagree with where they are drawn, by the refusal that names the cause."""
    from pypdfium2 import raw

    characters = [chr(raw.FPDFText_GetUnicode(letters, index)) for index in range(letters.count_chars())]
    drawn = [(each, letters.get_charbox(index)) for index, each in enumerate(characters) if each.isalpha()]
    faults = Counter({BROKEN: characters.count("\0") if any(map(CLUSTERED.match, characters)) else 0})
    for (first, before), (second, box) in pairwise(drawn):
        left, bottom, right, top = box
        if top <= before[1] or bottom >= before[3]:  # on another line
            continue
        if RIGHT_TO_LEFT.match(first) and RIGHT_TO_LEFT.match(second):
            swapped_halves = box == before and first in ALEF and second == LAM
            faults[DISORDERED] += swapped_halves or (left > before[0] and right > before[2])
        elif CLUSTERED.match(first) and CLUSTERED.match(second):
            faults[BROKEN] += right < before[0]
    return faults
