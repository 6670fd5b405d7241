"""How much is read, and the checks that refuse more before it fills the memory."""

from lm.errors import InputError

MEGABYTE = 2**20
MAX_TEXT_BYTES = 50 * MEGABYTE


def too_large(what: str) -> InputError:
    """The refusal of something over the limit. `what` starts the sentence: "The file is"."""
    return InputError(
        f"{what} more than {MAX_TEXT_BYTES // MEGABYTE} MB, which is the limit. Use a part of it, saved as plain text."
    )


def check_size(size: int, what: str) -> None:
    if size > MAX_TEXT_BYTES:
        raise too_large(what)
