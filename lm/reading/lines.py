"""From text to clean lines."""

import unicodedata
from functools import partial

import regex

from lm.errors import InputError

BYTE_ORDER_MARK = "\ufeff"
DOS_END_OF_FILE = "\x1a"
HEAP_OF_MARKS = regex.compile(r"\p{M}(?<!\p{M}{2})\p{M}{200}")


def without_file_marks(text: str) -> str:
    """Drop what editors add that is not text. Files pasted together have byte-order marks in the middle too."""
    return text.replace(BYTE_ORDER_MARK, "").removesuffix(DOS_END_OF_FILE)


def with_whole_characters(text: str) -> str:
    """Pair the halves that JSON and RTF write an emoji in, and drop zeros. A half left alone becomes U+FFFD."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def split_lines(text: str, keep_ends: bool = False) -> list[str]:
    """The lines of a text, whichever system's line ends it has."""
    if "\r\r\n" in text[:10_000]:  # Windows line ends that were converted a second time
        text = text.replace("\r\r\n", "\n")
    return text.splitlines(keep_ends)


def normalized(documents: list[str]) -> list[str]:
    """The documents in NFC, where "e" followed by an acute accent is the one character "é"."""
    if all(map(partial(unicodedata.is_normalized, "NFC"), documents)):
        return documents
    if any(map(HEAP_OF_MARKS.search, documents)):  # sorting them would take quadratic time
        raise InputError("The text piles hundreds of accents on one letter, so it is probably damaged.")
    return [unicodedata.normalize("NFC", document) for document in documents]
