"""Reads plain text, whatever its name ends in."""

from lm.errors import InputError
from lm.reading.encodings import text_of
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import OLD_OFFICE_SIGNATURE


def read(data: bytes, found: Findings) -> Reading:
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError("The file is in an old Office format, such as .doc. Save it as .docx or plain text.")
    text = text_of(data, found)
    if found.suffix == ".md":
        found.notes.append("Markdown is read as it was typed, with marks such as # and * kept.")
    return read_prose(Extracted(text), found)
