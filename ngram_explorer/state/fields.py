"""How one setting is declared and checked."""

from collections.abc import Mapping
from dataclasses import Field, field
from typing import Any, TypeVar

from lm.errors import InputError, require_number

Number = TypeVar("Number", int, float)


def number(default: Number, low: float, high: float) -> Number:
    return field(default=default, metadata={"range": (low, high)})


def number_or_automatic(low: float, high: float) -> Any:
    """None until the visitor sets it."""
    return field(default=None, metadata={"range": (low, high)})


def choice(default: str, *others: str) -> str:
    return field(default=default, metadata={"choices": tuple(dict.fromkeys((default, *others)))})


def text(default: str = "", longest: int = 200) -> str:
    return field(default=default, metadata={"longest": longest})


def checked(name: str, declared: Field[Any], value: Any) -> object:
    kind: Any = declared.type
    rules = declared.metadata
    if value is None and declared.default is None:
        return None
    if "range" in rules:
        require_number(name, value, *rules["range"], whole=kind is int)
    elif kind is bool and not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    elif not isinstance(value, kind):
        raise InputError(f"{name} must be text, not {value!r}.")
    elif "choices" in rules and value not in rules["choices"]:
        raise InputError(f"{name} must be one of {', '.join(map(repr, rules['choices']))}, not {value!r}.")
    elif "longest" in rules and len(value) > rules["longest"]:
        raise InputError(f"{name} can have at most {rules['longest']:,} characters, not {len(value):,}.")
    return kind(value)


def written(values: Mapping[str, object]) -> dict[str, str]:
    """As they stand in an address."""
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}
