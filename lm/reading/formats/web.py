"""Reads the main text of a saved web page."""

import re
from typing import Any

from lm.errors import InputError
from lm.reading.encodings import text_of
from lm.reading.formats.markup import PARAGRAPH, paragraphs_of
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import check_tags, parsing

BLOCKS = re.compile(
    "p|div|h[1-6r]|li|[uod]l|d[dt]|t[rdh]|table|caption|pre|blockquote|section|article|main|header|footer|figure"
    "|figcaption|address|center|details|summary|form|fieldset|body"
)
UNSHOWN = re.compile(
    "head|title|script|style|noscript|template|svg|iframe|nav|aside|button|select|textarea|dialog|r[tp]|annotation"
)
UNSHOWN_ROLES = re.compile(r"navigation|banner|contentinfo|search|complementary|pagebreak|noteref|footnote")
UNSHOWN_CLASSES = {"pagenum", "mw-editsection", "mw-ref", "sr-only", "visually-hidden"}
HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def read(data: bytes, found: Findings) -> Reading:
    if found.suffix in (".mhtml", ".mht"):  # a page and its pictures, packed like an email
        from email import message_from_bytes

        with parsing("web page"):
            page: Any = next(part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html")
            data = page.get_payload(decode=True)
    check_tags(data)
    paragraphs = html_paragraphs(text_of(data, found))
    if not paragraphs:
        raise InputError("The web page has no text of its own: a script may fetch it. Copy the text and paste it.")
    found.notes.append("Read the page's main text, without menus, side notes, scripts or hidden parts.")
    return read_prose(Extracted.of(paragraphs, "paragraph", "\n\n"), found)


def html_paragraphs(html: str) -> list[str]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode() or b"<p>", parser)
    if parser.error_log.filter_from_fatals():  # the parser stopped partway
        raise InputError("The page is nested too deeply to be read. Copy its text and paste it.")
    if root is None:
        return []
    for block in list(root.iter("pre")):
        _keep_line_breaks(block)
    mains = root.xpath("//main[not(ancestor::main)]") or root.xpath("//*[@role='main']")[:1]
    for main in mains:
        main.tail = None
    whole = [root, *root.itersiblings()]  # what follows </html> is shown too
    return [text for main in mains for text in paragraphs_of(main, _edges)] or [
        text for part in whole for text in paragraphs_of(part, _edges)
    ]


def _keep_line_breaks(block: Any) -> None:
    """A line separator is not collapsed as white space is. Control characters cannot be set in a tree."""
    for element in block.iter():
        for part in ("text",) if element is block else ("text", "tail"):
            lines = re.sub(r"[\0-\x08\x0e-\x1f\ufffe\uffff]", "", (getattr(element, part) or "") + ".").splitlines()
            setattr(element, part, "\N{LINE SEPARATOR}".join(lines)[:-1])


def _edges(element: Any) -> tuple[str, str] | None:
    tag, get = element.tag, element.get
    if UNSHOWN.fullmatch(tag) or get("hidden") not in (None, "until-found") or HIDING.search(get("style", "")):
        return None
    classes = get("class", "").split()
    if UNSHOWN_ROLES.search(get("role", "") + get("epub:type", "")) or UNSHOWN_CLASSES.intersection(classes):
        return None
    if tag == "sup" and "reference" in classes:  # Wikipedia's [1]
        return None
    if (
        tag in ("header", "footer")
        and next(element.iterancestors("article", "main", "section", "blockquote"), None) is None
    ):
        return None
    return (PARAGRAPH, PARAGRAPH) if BLOCKS.fullmatch(tag) else ("\n" if tag == "br" else "", "")
