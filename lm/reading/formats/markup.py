"""Takes the paragraphs out of markup in which text flows between the tags, as in HTML and OpenDocument."""

import re
from collections.abc import Callable
from typing import Any

PARAGRAPH = "\0"
SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
DOUBLED_SPACE = re.compile(r"(?<=[ \n]) +")


def paragraphs_of(root: Any, edges: Callable[[Any], tuple[str, str] | None]) -> list[str]:
    """`edges` gives what stands before and after an element's text, or None for an element that is not shown."""
    from lxml import etree

    pieces: list[str] = []
    endings: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            pieces += endings.pop(), SPACES.sub(" ", element.tail or "")
        elif isinstance(element.tag, str) and (around := edges(element)):
            pieces += around[0], SPACES.sub(" ", element.text or "")
            endings.append(around[1])
        else:
            walk.skip_subtree()
            endings.append("")
    return list(filter(None, map(str.strip, DOUBLED_SPACE.sub("", "".join(pieces)).split(PARAGRAPH))))
