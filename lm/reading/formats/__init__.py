"""The formats, each declared once. A reader imports its library only when it is called."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from lm.errors import InputError
from lm.reading.formats import archives, delimited, epub, odt, pdf, plain, records, rtf, subtitles, web, word, workbooks
from lm.reading.limits import LARGE_FILE, check_size
from lm.reading.results import Findings, Reading


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes, Findings], Reading]
    isolated: bool = True  # read in a process of its own, as the file's size does not bound the work
    signature: tuple[bytes, ...] = ()  # how such a file starts, whatever its name


def _read_archive(data: bytes, found: Findings) -> Reading:
    return archives.read(data, found, lambda member, inner: format_of(member, inner.name).read(member, inner))


PLAIN = Format("plain text", (".txt", ".md"), plain.read, isolated=False)
FORMATS = (
    PLAIN,
    Format("Word", (".docx",), word.read, isolated=False),
    Format("ODT", (".odt",), odt.read),
    Format("RTF", (".rtf",), rtf.read, signature=(b"{\\rtf",)),
    Format("PDF", (".pdf",), pdf.read, signature=(b"%PDF-",)),
    Format("EPUB", (".epub",), epub.read),
    Format("web pages", (".html", ".htm", ".xhtml", ".mhtml", ".mht"), web.read),
    Format("subtitles", (".srt", ".vtt"), subtitles.read),
    Format("CSV", (".csv", ".tsv"), delimited.read, isolated=False),
    Format("Excel", (".xlsx", ".xlsm", ".xls"), workbooks.read),
    Format("ODS", (".ods",), workbooks.read),
    Format("JSON", (".json", ".jsonl", ".ndjson"), records.read),
    Format("zip", (".zip",), _read_archive),
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)
FORMAT_NAMES = tuple(each.name for each in FORMATS)


def format_of(data: bytes, name: str) -> Format:
    """The format to read a file in. One with an unknown ending is taken for plain text."""
    if not data:
        raise InputError("The file is empty. Check that it was saved or downloaded completely.")
    check_size(len(data), LARGE_FILE)
    signed = (each for each in FORMATS if data.startswith(each.signature))
    named = (each for each in FORMATS if PurePath(name).suffix.lower() in each.suffixes)
    return next(signed, None) or next(named, PLAIN)
