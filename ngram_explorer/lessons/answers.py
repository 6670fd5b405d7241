"""Judge a typed answer."""

import math
import re

from lm.errors import InputError

_TOLERANCE = 0.01  # relative
_THOUSANDS = re.compile(r"(?<=\d)(?<!\b0)[, ](?=\d{3}(?!\d))")


def is_right(typed: str, answer: float) -> bool:
    """A decimal, a fraction such as 2.5/9.5, a percentage, or infinity. "4,900" may mean 4900 or 4.9."""
    text = typed.strip().lower().replace("−", "-")
    if text in ("inf", "infinity", "infinite", "∞"):
        return answer == math.inf
    values = [value for each in (text, _THOUSANDS.sub("", text)) if (value := _number(each)) is not None]
    if not values:
        raise InputError("Type a number, such as 0.25 or 1/4.")
    rounded = float(f"{answer:.2g}")
    return any(math.isclose(value, answer, rel_tol=_TOLERANCE, abs_tol=1e-9) or value == rounded for value in values)


def _number(text: str) -> float | None:
    top, _, bottom = text.replace(",", ".").replace("%", "/100").partition("/")
    try:
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None
