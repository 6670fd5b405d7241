"""Judge a typed answer."""

import math
import re

from lm.errors import InputError

_TOLERANCE = 0.01  # relative
_THOUSANDS = re.compile(r"(?<=\d)(?<!\b0)[, ](?=\d{3}(?!\d))")


def meanings(typed: str) -> list[float]:
    """Of a decimal, a fraction such as 2.5/9.5, a percentage, or infinity. "4,900" may mean 4900 or else 4.9."""
    text = typed.strip().lower().replace("−", "-")
    if text in ("inf", "infinity", "infinite", "∞"):
        return [math.inf]
    values = [value for each in (_THOUSANDS.sub("", text), text) if math.isfinite(value := _number(each))]
    if not values:
        raise InputError("Type a number, such as 0.25 or 1/4.")
    return values


def is_right(typed: str, answer: float) -> bool:
    rounded = float(f"{answer:.2g}")
    return any(
        math.isclose(value, answer, rel_tol=_TOLERANCE, abs_tol=1e-9) or value == rounded for value in meanings(typed)
    )


def _number(text: str) -> float:
    top, _, bottom = text.replace(",", ".").replace("%", "/100").partition("/")
    try:
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return math.nan
