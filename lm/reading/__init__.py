"""From a file to documents: bytes are decoded or unpacked to text, and text is cut into documents.

>>> read_text("Mr. Finch woke. It rained.").documents
['Mr. Finch woke.', 'It rained.']
"""

from lm.reading.encodings import ENCODINGS
from lm.reading.files import read_bytes, read_documents, read_text
from lm.reading.formats import FORMAT_NAMES, SUFFIXES
from lm.reading.limits import MAX_TEXT_BYTES
from lm.reading.options import CUTS, ChoiceError, Choices, ReadOptions
from lm.reading.results import Question, Reading

__all__ = [
    "CUTS",
    "ENCODINGS",
    "FORMAT_NAMES",
    "MAX_TEXT_BYTES",
    "SUFFIXES",
    "ChoiceError",
    "Choices",
    "Question",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_documents",
    "read_text",
]
