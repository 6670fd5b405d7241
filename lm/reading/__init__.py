"""From a file to documents: bytes are decoded or unpacked to text, and text is cut into documents.

>>> read_text("Mr. Finch woke. It rained.").documents
['Mr. Finch woke.', 'It rained.']
"""

from lm.reading.encodings import ENCODINGS
from lm.reading.files import SUFFIXES, read_bytes, read_documents, read_text
from lm.reading.limits import MAX_TEXT_BYTES
from lm.reading.options import CUTS, Reading, ReadOptions

__all__ = [
    "CUTS",
    "ENCODINGS",
    "MAX_TEXT_BYTES",
    "SUFFIXES",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_documents",
    "read_text",
]
