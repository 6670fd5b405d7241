"""From bytes to text."""

from lm.errors import InputError
from lm.reading.options import ChoiceError
from lm.reading.results import counted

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
)
CHARACTERS_PER_STRAY_BYTE = 10_000  # more frequent than this, and it is the encoding that is wrong
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


def decode(data: bytes, encoding: str | None, notes: list[str]) -> tuple[str, str]:
    """The text in `data`, and the name of its encoding, which is detected unless one is given."""
    if encoding is None:
        encoding = detect_encoding(data)
        if not encoding.startswith(("utf", "ascii")):
            notes.append(f"The encoding was guessed to be {encoding}. If letters look wrong, choose another.")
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
        if strays * CHARACTERS_PER_STRAY_BYTE > len(text):
            line = text.count("\n", 0, text.index(REPLACEMENT)) + 1
            raise ChoiceError(f"Line {line:,} cannot be read as {encoding}. Choose another encoding.", "encoding")
        notes.append(f"Put {REPLACEMENT} in {counted(strays, 'place')} that could not be read as {encoding}.")
    return text, encoding


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data))
    if found["encoding"] is None:
        kind = found["mime_type"] or "unknown kind"
        raise InputError(f"The file holds binary data ({kind}), not text, whatever its name says. Choose a text file.")
    return found["encoding"].lower().removesuffix("-sig")
