"""The one exception that `lm` raises for bad arguments and unreadable files."""


class InputError(ValueError):
    """Something was wrong with the input. The message says what, and what to do about it."""
