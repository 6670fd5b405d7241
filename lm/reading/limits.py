"""How much is read, and the check that refuses more before it fills the memory."""

from lm.errors import InputError

MEGABYTE = 2**20
MAX_TEXT_BYTES = 50 * MEGABYTE
MAX_CELLS = 5_000_000  # empty ones included, since a sheet of a few bytes can span billions

LARGE_FILE = "The file is more than 50 MB, which is the limit. Use a part of it, saved as plain text."
LARGE_UNPACKED = "Unpacked, the file is more than 50 MB, which is the limit. Use a part of it, saved as plain text."
LARGE_TEXT = "The text is more than 50 MB, which is the limit. Use a part of it."


def check_size(size: int, refusal: str) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(refusal)
