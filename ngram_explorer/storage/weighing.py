"""About how much memory a value holds."""

import sys
from itertools import islice

_SAMPLE = 200  # items weighed in a long container


def weigh(value: object, seen: set[int] | None = None) -> int:
    """About how many bytes a value holds, leaving out objects whose ids are in `seen`."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(nbytes := getattr(value, "nbytes", None), int):  # an array, or whatever else keeps its own tally
        return nbytes
    size = sys.getsizeof(value)
    if isinstance(value, dict | list | tuple) and value:
        if isinstance(value, dict):
            parts = list(islice(value.values(), _SAMPLE))
        else:
            parts = list(value[:: len(value) // _SAMPLE + 1])
        return size + sum(weigh(part, seen) for part in parts) * len(value) // len(parts)
    return size + (weigh(vars(value), seen) if hasattr(value, "__dict__") else 0)
