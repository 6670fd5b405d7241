"""The one exception that `lm` raises for bad arguments and unreadable files."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import cast


class InputError(ValueError):
    """Something was wrong with the input. The message says what, and what to do about it."""


def require_number(name: str, value: object, low: float, high: float, *, whole: bool = False) -> None:
    """Refuse anything but a number from `low` to `high`. NaN fails every comparison, so it is refused too."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= cast(float, value) <= high):
        kind = "a whole number" if whole else "a number"
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be {kind} {limits}, not {value!r}.")


def require_switches(**switches: object) -> None:
    for name, value in switches.items():
        if value not in (True, False):
            raise InputError(f"{name} must be True or False, not {value!r}.")


def require_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {type(value).__name__}.")


def require_texts(name: str, texts: Iterable[str]) -> list[str]:
    """The texts as a list. A bare string is refused, as it would be read one character at a time."""
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError(f'{name} must be a list of strings. For a single one, write ["like this"].')
    listed = list(texts)
    for kind in set(map(type, listed)):
        if not issubclass(kind, str):
            raise InputError(f"{name} must all be strings, but one is of type {kind.__name__}.")
    return listed


def require_documents(documents: Iterable[str]) -> list[str]:
    return require_texts("Documents", documents)
