"""Reads Word documents and Excel workbooks, both of which are zip archives of XML."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from lm.errors import InputError
from lm.reading.layout import judge_layout
from lm.reading.limits import LARGE_UNPACKED, MAX_TEXT_BYTES, MEGABYTE, check_size
from lm.reading.places import Text

OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a file that has a password
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
XML_RESOURCE_LIMIT = 114  # libxml2's error code
MAX_TAGS = 3_000_000  # each takes up far more memory parsed than written

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_CHARACTERS = {f"{WORD}tab": "\t", f"{WORD}br": "\n", f"{WORD}cr": "\n", f"{WORD}noBreakHyphen": "-"}
# Text that is stored but not shown: deleted or moved under tracked changes, or a text box's copy for old readers.
WORD_HIDDEN = (f"{WORD}del", f"{WORD}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


@contextmanager
def opened(data: bytes, kind: str) -> Iterator[io.BytesIO]:
    """The file, once it is known to unpack within the limit. If a library then fails on it, it is damaged."""
    if data.startswith(OLD_OFFICE_SIGNATURE):
        if ENCRYPTED in data:
            raise InputError(f"The {kind} is protected by a password. Save a copy without one.")
        raise InputError(f"The {kind} is in the old .doc or .xls format. Open it and save it as .docx or .xlsx.")
    try:
        _check_unpacked_size(data, kind)
        yield io.BytesIO(data)
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # zip, XML and the format's own library each raise many kinds
        if getattr(error, "code", None) == XML_RESOURCE_LIMIT:
            raise InputError(f"The {kind} has a paragraph of more than 10 MB. Save it as plain text.") from error
        raise InputError(
            f"The file is damaged, or is not the {kind} that its name says. Open it and save it again."
        ) from error


def _check_unpacked_size(data: bytes, kind: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = tags = 0
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("Office does not use this compression")
            member.file_size = 2 * MAX_TEXT_BYTES  # count what comes out, whatever size the archive claims
            with archive.open(member) as part:
                while chunk := part.read(MEGABYTE):
                    size += len(chunk)
                    tags += chunk.count(b"<")
                    check_size(size, LARGE_UNPACKED)
    if tags > MAX_TAGS:
        raise InputError(f"The {kind} has too many cells or too much formatting. Save it as .csv or plain text.")


def word_text(data: bytes, notes: list[str]) -> Text:
    """The body of a document as it is shown, with tables and text boxes, and with tracked changes accepted."""
    import docx

    with opened(data, "Word document") as file:
        body = docx.Document(file).element.body
    for hidden in list(body.iter(*WORD_HIDDEN)):
        hidden.clear()

    # Paragraph.text would skip tracked insertions and form fields, so the elements are walked here.
    pieces = []
    for element in body.iter(f"{WORD}p", f"{WORD}t", *WORD_CHARACTERS):
        if element.tag == f"{WORD}p":
            pieces.append("\0")
        elif element.tag == f"{WORD}t":
            pieces.append(element.text or "")
        elif element.getparent().tag == f"{WORD}r":  # elsewhere, "tab" only sets a tab stop
            pieces.append(WORD_CHARACTERS[element.tag])
    paragraphs = "".join(pieces).split("\0")[1:]
    if not any(map(str.strip, paragraphs)):
        raise InputError("The Word document has no text in its body. Text inside pictures cannot be read.")

    notes.append("Read the document's body, without any headers, footers, footnotes, comments or pictures.")
    if judge_layout(paragraphs).wrap_width:  # pasted from wrapped text, so that each line became a paragraph
        return Text.of(paragraphs, "paragraph")
    return Text.of(list(filter(None, paragraphs)), "paragraph", "\n\n")
