"""Reads an EPUB book: the web pages inside it, in reading order."""

from lm.errors import InputError
from lm.reading.encodings import decode
from lm.reading.formats.web import html_paragraphs
from lm.reading.lines import without_file_marks
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import linked_part, parse_xml, parsing, parts_of


def read(data: bytes, found: Findings) -> Reading:
    with parsing("EPUB book"):
        parts = parts_of(data, found)
        index = parse_xml(parts["META-INF/container.xml"]).find(".//{*}rootfile").get("full-path")
        package = parse_xml(parts[index])
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = [items[entry.get("idref")] for entry in package.iter("{*}itemref") if entry.get("linear") != "no"]
        links = [item.get("href") for item in spine if "nav" not in item.get("properties", "").split()]
        pages = {name: parts[name] for name in (linked_part(index, link) for link in links)}
        locks = parse_xml(parts.get("META-INF/encryption.xml", b"<none/>")).iter("{*}CipherReference")
        if any(linked_part("", lock.get("URI")) in pages for lock in locks):  # fonts alone may be encrypted
            raise InputError("The book is locked by copy protection (DRM). Use a copy without it.")
    texts = (without_file_marks(decode(page, None, [])[0]) for page in pages.values())
    sections = ["\n\n".join(html_paragraphs(text)) for text in texts]
    found.notes.append("Read the book's sections in order, without its table of contents, side notes or pictures.")
    return read_prose(Extracted.of(sections, "section", "\n\n"), found)
