"""From bytes to text."""

import re

from lm.errors import InputError
from lm.reading.lines import without_file_marks
from lm.reading.options import ChoiceError
from lm.reading.results import Findings, counted

ENCODINGS = (
    "utf-8",
    "utf-16",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1253",
    "windows-1254",
    "windows-1255",
    "windows-1256",
    "iso-8859-1",
    "macroman",
    "koi8-r",
    "gb18030",
    "big5",
    "shift_jis",
    "euc-kr",
    "cp932",
    "cp949",
)
CHARACTERS_PER_STRAY_BYTE = 10_000  # more frequent than this, and it is the encoding that is wrong
ACCENTS_PER_STRAY_BYTE = 3  # unless it is UTF-8, in which other encodings' accents are hardly ever valid
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
COLOUR_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"  # in a terminal's output
NOT_LETTERS = re.compile(r"[\x80-\x9f\ufffd]")
CLOSE = 0.8  # a rival's confidence, as a share of the best guess's


def text_of(data: bytes, found: Findings) -> str:
    """A file's text, with a question if its encoding is a close guess."""
    found.offer("encoding")
    guesses = {found.options.encoding: 1.0} if found.options.encoding is not None else _guesses(data)
    encoding = next(iter(guesses))
    if found.options.encoding is None and not encoding.startswith(("utf", "ascii")):
        found.notes.append(f"The encoding was guessed to be {encoding}. If letters look wrong, choose another.")
        _ask_if_close(data, guesses, found)
    text, found.encoding = decode(data, encoding, found.notes)
    if "\x1b" in text and "\x1b[" in text:  # one character is far quicker to search for
        text, codes = re.subn(COLOUR_CODE, "", text)
        found.notes.append(f"Left out {counted(codes, 'terminal colour code')}.")
    return without_file_marks(text)


def decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """The text in `data`, and the name of its encoding, which is detected unless one is given."""
    encoding = next(iter(_guesses(data))) if encoding is None else encoding
    try:
        text = data.decode(encoding, errors="replace")
    except (LookupError, ValueError):
        raise ChoiceError(
            f"{encoding!r} is not a text encoding. Try one of: {', '.join(ENCODINGS)}.", "encoding"
        ) from None
    if "\0" in text:
        raise ChoiceError(
            f"Read as {encoding}, the file holds zero bytes: it is binary, damaged or in UTF-16.", "encoding"
        )
    if REPLACEMENT in text and (strays := len(text) - len(data.decode(encoding, errors="ignore"))):
        if strays * CHARACTERS_PER_STRAY_BYTE > len(text) and not (encoding == "utf-8" and _is_damaged_utf8(data)):
            line = text.count("\n", 0, text.index(REPLACEMENT)) + 1
            raise ChoiceError(f"Line {line:,} cannot be read as {encoding}. Choose another encoding.", "encoding")
        notes.append(f"Put {REPLACEMENT} in {counted(strays, 'place')} that could not be read as {encoding}.")
    return text, encoding


def _guesses(data: bytes) -> dict[str, float]:
    """Encodings with their confidences, likeliest first."""
    import chardet

    if b"\x1b" in data:  # chardet takes colour codes for a sign of binary data
        data = re.sub(COLOUR_CODE.encode(), b"", data)
    found = chardet.detect_all(data, ignore_threshold=True, max_bytes=max(1, len(data)))
    if found[0]["encoding"] is None:
        kind = found[0]["mime_type"] or "unknown kind"
        raise InputError(f"The file holds binary data ({kind}), not text, whatever its name says. Choose a text file.")
    return {each["encoding"].lower().removesuffix("-sig"): each["confidence"] for each in found if each["encoding"]}


def _ask_if_close(data: bytes, guesses: dict[str, float], found: Findings) -> None:
    """Ask if an encoding on offer is nearly as likely, and would give other letters."""
    best = next(iter(guesses))
    if _is_damaged_utf8(data):
        found.ask("encoding", f"The file was read as {best}, but may be utf-8 with a damaged byte. Which is it?")
    text = data.decode(best, errors="replace")
    if len(data) - len(data.decode("ascii", errors="ignore")) in (1, 2):
        found.ask("encoding", f"The file was read as {best}, but has too few accents to be sure. Are they right?")
    for rival in filter(guesses.__contains__, ENCODINGS):
        other = data.decode(rival, errors="replace") if guesses[rival] >= CLOSE * guesses[best] else text
        if other != text and not NOT_LETTERS.search(other):
            found.ask("encoding", f"The file was read as {best}, but may be in {rival}. Which gives the right letters?")


def _is_damaged_utf8(data: bytes) -> bool:
    valid = data.decode(errors="ignore")
    strays = len(data.decode(errors="replace")) - len(valid)
    return len(valid) - len(valid.encode("ascii", errors="ignore")) >= ACCENTS_PER_STRAY_BYTE * strays > 0
