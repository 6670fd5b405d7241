"""What spacing depends on: the kind of a word, and the side on which a sign usually touches its neighbour.

>>> [shape(token) for token in ("cat", "Cat", "<unk>", "30", "1805", "猫", "!")]
['word', 'Word', 'word', '99', '9999', 'unspaced', '!']
"""

import unicodedata
from functools import lru_cache

from lm.text.words import is_unspaced

EDGE = ""  # stands for the token before the first, and the one after the last
OPENS, CLOSES = "\ue000", "\ue001"  # added to a quotation mark that can do either
NUMBERS = frozenset({"99", "999", "9999"})
SPACED_WORDS = NUMBERS | {"word", "Word"}
WORDS = SPACED_WORDS | {"unspaced"}

_BETWEEN = frozenset("-‐‑–—/\\@·־")
_AFTER = frozenset(".,;:!?…%‰°”’»›।॥،؛؟۔։።፣™®")
_BEFORE = frozenset("“‘«‹¿¡#$£¥₹")


@lru_cache(maxsize=1 << 16)
def shape(token: str) -> str:
    """The kind of a word. A sign is its own shape."""
    if token.isdecimal():
        return "9" * min(max(len(token), 2), 4)
    if not any(map(str.isalnum, token)) and "_" not in token:
        return token
    if is_unspaced(token):
        return "unspaced"
    return "Word" if token[0].isupper() else "word"


def touches_previous(kind: str) -> bool:
    return _touches_both(kind) or kind in _AFTER or kind.endswith(CLOSES) or _category(kind) == "Pe"


def touches_next(kind: str) -> bool:
    return _touches_both(kind) or kind in _BEFORE or kind.endswith(OPENS) or _category(kind) == "Ps"


def _touches_both(kind: str) -> bool:
    is_wide = _category(kind).startswith("P") and unicodedata.east_asian_width(kind) in "WF"  # has its space built in
    return is_wide or kind in _BETWEEN or kind == "unspaced"


def _category(kind: str) -> str:
    return unicodedata.category(kind) if len(kind) == 1 else ""
