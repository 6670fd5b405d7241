"""How much a phone may type, and how often. The sizes of a room are in storage/."""

import threading
import time
import unicodedata
from collections.abc import Callable, Hashable

import regex
from cachetools import TTLCache

from lm.errors import InputError

LONGEST_TEXT, LONGEST_GUESS = 200, 60  # characters
LARGEST_MESSAGE = 4096  # bytes
_NOT_TEXT = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufeff]")  # the ranges reorder what follows them
_VISIBLE = regex.compile(r"[[\p{L}\p{N}\p{P}\p{S}]--\p{Default_Ignorable_Code_Point}]", regex.VERSION1)


class TooOftenError(InputError):
    pass


class Allowance:
    """Each key may do something so many times in the minute that starts when it first does."""

    def __init__(self, per_minute: int, refusal: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.per_minute, self._refusal = per_minute, refusal
        self._used: TTLCache[Hashable, list[int]] = TTLCache(100_000, 60, clock)
        self._lock = threading.RLock()

    def require(self, key: Hashable) -> None:
        with self._lock:
            if self._used.get(key, [0])[0] >= self.per_minute:
                raise TooOftenError(self._refusal)

    def spend(self, key: Hashable) -> None:
        with self._lock:
            self.require(key)
            self._used.setdefault(key, [0])[0] += 1  # in place, as storing it again would restart the minute


# Only wrong codes are counted by address, since a whole school may share one.
MESSAGES = Allowance(40, "That is too many messages from this phone. Wait a minute, and send it again.")
WRONG_CODES = Allowance(10, "That is too many wrong codes. Wait a minute, or scan the QR code.")
WRONG_CODES_AT_AN_ADDRESS = Allowance(
    1000, "Too many wrong codes have come from this network. Wait a minute, or scan the QR code."
)


def require_length(typed: str, longest: int) -> None:
    if len(typed) > longest:
        raise InputError(f"That is {len(typed):,} characters, and the limit is {longest}. Shorten it.")


def one_line(typed: str) -> str:
    """With single spaces, and without control characters."""
    text = unicodedata.normalize("NFC", " ".join(_NOT_TEXT.sub("", " ".join(typed.split())).split()))
    require_length(text, LONGEST_TEXT)
    if not _VISIBLE.search(text):
        raise InputError("Type something first.")
    return text
