"""Reads Rich Text Format."""

import re
from collections.abc import Callable

from lm.reading.lines import with_whole_characters
from lm.reading.prose import read_paragraphs
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import parsing

END = r"(?![a-z0-9])"
# What striprtf would misread, and what it is given in its place. `\*` makes it skip the rest of a group.
REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\\\\": r"\\'5c",  # so that no typed backslash is taken for a control word below
    r"[\x80-\xff]": lambda byte: f"\\'{ord(byte[0]):02x}",  # bytes in the document's code page
    rf"\\(v|deleted){END}[^{{}}]{{0,5000}}?\\(?:(?:\1)0|plain){END}": r"\\plain",
    rf"\\(?:v|deleted|listtext){END}": r"\\*\\plain",  # hidden text, tracked deletions and bullets
    rf"\\fldinst{END}": r"\\*\\plain",  # it would add each link's address to the text
    rf"\\(?:nest)?cell{END}": r"\\par",
    rf"\\line{END} ?": r"{\\uc0\\u8232}",  # a line separator, which ends no paragraph
}


def read(data: bytes, found: Findings) -> Reading:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    with parsing("RTF document"):
        if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
            raise ValueError("no signature")
        source = remove_pict_groups(data[data.index(b"{") :].decode("latin-1"))
        for pattern, replacement in REWRITES.items():
            source = re.sub(pattern, replacement, source)
        text = with_whole_characters(rtf_to_text(source, errors="replace"))
    return read_paragraphs(text.replace("\r", "\n").split("\n"), found)
