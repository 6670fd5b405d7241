"""Reads the body of a Word document as it is shown: with tables and text boxes, and tracked changes accepted."""

from typing import Any

from lm.reading.prose import read_paragraphs
from lm.reading.results import Findings, Reading
from lm.reading.unpacking import linked_part, parse_xml, parsing, parts_of

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted or moved under tracked changes, furigana, and a text box's copy for old readers.
UNSHOWN = ("{*}del", "{*}moveFrom", "{*}rt", "{*}Fallback")


def read(data: bytes, found: Findings) -> Reading:
    with parsing("Word document"):
        parts = parts_of(data, found)
        main = next(link for link in parse_xml(parts["_rels/.rels"]) if link.get("Type").endswith("/officeDocument"))
        name = linked_part("", main.get("Target"))
        body = parse_xml(parts[name]).find("{*}body")
        w = body.tag.removesuffix("body")  # Strict Open XML has a namespace of its own
        styles = parse_xml(parts.get(linked_part(name, "styles.xml"), b"<styles/>"))
    for element in list(body.iter(*UNSHOWN)):
        element.clear()
    if hidden := _hidden_runs(body, styles, w):
        found.notes.append("Left out text that is marked as hidden.")
    for run in hidden:
        run.clear()

    pieces = []
    for element in body.iter(f"{w}p", f"{w}t", *(w + tag for tag in CHARACTERS)):
        if element.tag == f"{w}p":
            pieces.append("\0")
        elif element.tag == f"{w}t":
            pieces.append(element.text or "")
        elif element.getparent().tag == f"{w}r":  # elsewhere, "tab" only sets a tab stop
            pieces.append(CHARACTERS[element.tag.removeprefix(w)])
    return read_paragraphs("".join(pieces).split("\0")[1:], found)


def _hidden_runs(body: Any, styles: Any, w: str) -> list[Any]:
    """Runs hidden by their own setting, or else by their style's, or else by their paragraph's style's."""

    def value(element: Any, path: str) -> str | None:
        setting = element.find(path)
        return None if setting is None else setting.get(f"{w}val", "on")

    vanish = f"{w}rPr/{w}vanish"
    by_style = {style.get(f"{w}styleId", ""): value(style, vanish) for style in styles}
    bases = {style.get(f"{w}styleId", ""): value(style, f"{w}basedOn") for style in styles}
    for _ in range(10):  # generations of styles
        by_style = {name: setting or by_style.get(bases[name]) for name, setting in by_style.items()}
    if not any(by_style.values()) and body.find(f".//{w}vanish") is None:
        return []

    hidden, inherited = [], None
    for element in body.iter(f"{w}p", f"{w}r"):
        if element.tag == f"{w}p":
            inherited = by_style.get(value(element, f"{w}pPr/{w}pStyle"))
            continue
        setting = value(element, vanish) or by_style.get(value(element, f"{w}rPr/{w}rStyle")) or inherited
        if setting in ("1", "true", "on"):
            hidden.append(element)
    return hidden
