"""Make one spelling out of the several that a reader takes for the same."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

import numpy as np
import regex

from lm.text.apostrophes import CURLY, STRAIGHT, Apostrophes
from lm.text.invisible import drop_invisible

_ASCII = bytes(range(128))
_SHORT = 1000  # characters; in fewer, finding the distinct ones costs more than it saves
_MAY_COMPOSE = regex.compile(r"[\P{NFC_Quick_Check=Yes}\P{Canonical_Combining_Class=0}]")
_I_IN_WORD = regex.compile(r"I(?:(?=\p{L})|(?<=\p{L}I))")


def clean(documents: Sequence[str], lowercase: bool, turkish: bool, word_break: str) -> list[str]:
    """Drop invisible marks, lowercase, and compose accents. A step is skipped if no character calls for it."""
    unusual = _beyond_ascii(documents)
    cleaned = drop_invisible(list(documents), unusual, word_break)
    if lowercase:
        cleaned = list(map(_lower_turkish if turkish else str.lower, cleaned))
        if "İ" in unusual or "\u0307" in unusual:  # Python lowers İ to an i with a second dot
            cleaned = [each.replace("i\u0307", "i") for each in cleaned]
    if _MAY_COMPOSE.search(unusual):
        cleaned = [unicodedata.normalize("NFC", each) for each in cleaned]
    return cleaned


def _beyond_ascii(documents: Sequence[str]) -> str:
    """A short string with every character of the documents that is not ASCII."""
    text = "".join(filterfalse(str.isascii, documents))
    if len(text) < _SHORT:
        return text
    rest = text.encode(errors="ignore").translate(None, _ASCII).decode()
    occurs = np.zeros(0x110000, dtype=bool)
    occurs[np.frombuffer(rest.encode("utf-32-le"), dtype=np.uint32)] = True
    return "".join(map(chr, np.flatnonzero(occurs).tolist()))


def is_turkish(text: str) -> bool:
    """Turkish and Azerbaijani have about one ı to two i. A Turkish name in an English text is not enough."""
    return "ı" in text and 4 * text.count("ı") > text.count("i")


def _lower_turkish(text: str) -> str:
    return _I_IN_WORD.sub("ı", text.replace("I\u0307", "İ")).lower()


def keep_alphabet(documents: list[str], alphabet: str, keeps_spaces: bool) -> list[str]:
    """Drop every other character. An alphabet with one kind of apostrophe takes the other kinds for it."""
    others = _outside(alphabet, keeps_spaces)
    marks = [mark for mark in (STRAIGHT, CURLY) if mark in alphabet]
    if len(marks) == 1:
        for mark in set(Apostrophes(marks[0], marks[0]).foreign).difference(alphabet):
            documents = [each.replace(mark, marks[0]) for each in documents]
    return [others.sub("", each) for each in documents]


@lru_cache(maxsize=16)
def _outside(alphabet: str, keeps_spaces: bool) -> re.Pattern[str]:
    kept = re.escape(unicodedata.normalize("NFC", alphabet)) + ("" if keeps_spaces else r"\s")
    return re.compile(f"[^{kept}]+")  # quicker than `regex` at this
