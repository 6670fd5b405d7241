"""Reads the body of an OpenDocument text as it is shown."""

from typing import Any

from lm.reading.formats.markup import PARAGRAPH, paragraphs_of
from lm.reading.prose import read_paragraphs
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import parse_xml, parsing, parts_of

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
EDGES = {
    "p": (PARAGRAPH, PARAGRAPH),
    "h": (PARAGRAPH, PARAGRAPH),
    "s": (" ", ""),
    "tab": ("\t", ""),
    "line-break": ("\n", ""),
}
UNSHOWN = {"note", "annotation", "tracked-changes", "ruby-text", "hidden-text", "number", "image", "object", "desc"}


def read(data: bytes, found: Findings) -> Reading:
    with parsing("OpenDocument text"):
        parts = parts_of(data, found)
        content, styles = parse_xml(parts["content.xml"]), parse_xml(parts.get("styles.xml", b"<styles/>"))
        (body,) = content.findall("{*}body/{*}text")
    hiding = f".//{STYLE}text-properties[@{TEXT}display='none']/..[@{STYLE}name]"
    hidden = {style.get(f"{STYLE}name") for root in (content, styles) for style in root.iterfind(hiding)}

    def edges(element: Any) -> tuple[str, str] | None:
        space, _, tag = element.tag.rpartition("}")
        unshown = tag in UNSHOWN or "svg" in space or element.get(f"{TEXT}display") == "none"
        return None if unshown or element.get(f"{TEXT}style-name") in hidden else EDGES.get(tag, ("", ""))

    return read_paragraphs(paragraphs_of(body, edges), found)
