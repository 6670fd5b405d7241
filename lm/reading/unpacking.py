"""Opens zip archives within the limits, and parses their XML. Office files and EPUB books are such archives."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from lm.errors import InputError
from lm.reading.limits import LARGE_UNPACKED, MAX_TEXT_BYTES, MEGABYTE, check_size
from lm.reading.results import Findings

OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a file that has a password
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
LOCKED = "The file is protected by a password. Save a copy without one."
MAX_PARTS = 10_000
MAX_TAGS = 3_000_000  # each takes up far more memory parsed than written


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """If a library fails in this block, the file is damaged."""
    try:
        yield
    except (InputError, ImportError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each library raises many kinds, and a panic in Rust is no Exception
        raise InputError(
            f"The file is damaged, or is not the {kind} that its name says. Open it and save it again."
        ) from error


def open_archive(data: bytes) -> zipfile.ZipFile:
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise InputError(LOCKED if ENCRYPTED in data else "The file is in the old .doc format. Save it as .docx.")
    if data.count(b"PK\x01\x02") > MAX_PARTS:  # counted before zipfile makes an object of each
        raise InputError(f"The file has more than {MAX_PARTS:,} parts packed in it, which is the limit.")
    return zipfile.ZipFile(io.BytesIO(data))


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, found: Findings) -> bytes:
    if member.flag_bits & 1:
        raise InputError(LOCKED)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others cannot be stopped midway
        raise InputError("The file is compressed by an unusual method. Unpack it, and zip it with default settings.")
    member.file_size = 2 * MAX_TEXT_BYTES  # count what comes out, whatever size the archive claims
    chunks = []
    with archive.open(member) as part:
        while chunk := part.read(MEGABYTE):
            chunks.append(chunk)
            found.unpacked += len(chunk)
            check_size(found.unpacked, LARGE_UNPACKED)
    return b"".join(chunks)


def parts_of(data: bytes, found: Findings) -> dict[str, bytes]:
    """The parts of a document that is an archive of XML."""
    with open_archive(data) as archive:
        parts = {member.filename: unpack(archive, member, found) for member in archive.infolist()}
    check_tags(*parts.values())
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):  # OpenDocument's sign of a password
        raise InputError(LOCKED)
    return parts


def check_tags(*markup: bytes) -> None:
    if sum(part.count(b"<") for part in markup) > MAX_TAGS:
        raise InputError("The file has too many cells or too much formatting. Save it as .csv or plain text.")


def parse_xml(part: bytes) -> Any:
    from lxml import etree

    try:
        return etree.fromstring(part, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise InputError(
                "The file has a paragraph of more than 10 MB, or is nested too deeply. Save it as plain text."
            ) from None
        raise


def linked_part(source: str, link: str) -> str:
    """The name of the part that a link in the part `source` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), unquote(link))).lstrip("/")
