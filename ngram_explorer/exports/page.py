"""A printable HTML page that needs no other file. Plain strings are escaped; only `Html` passes through."""

import html
from collections.abc import Iterable, Sequence

_STYLES = """
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif; color: #22252e; }
table { border-collapse: collapse; margin: 0.8rem 0; }
th, td { min-width: 2rem; padding: 0.25rem 0.7rem; border: 1px solid #c9ccd3; text-align: left; vertical-align: top; }
td, pre, blockquote { white-space: pre-wrap; overflow-wrap: break-word; }
td:last-child { overflow-wrap: anywhere; }
pre, blockquote { margin: 0.8rem 0; padding: 0.8rem; background: #f4f5f7; }
li, figure, table { break-inside: avoid; }
figure { margin: 1rem 0; }
.questions > li { margin-bottom: 3.2rem; }
.new-page { break-before: page; }
"""


class Html(str):
    __slots__ = ()


def tag(name: str, *children: str, style: str = "") -> Html:
    inner = "".join(child if isinstance(child, Html) else html.escape(child) for child in children)
    return Html(f'<{name} class="{style}">{inner}</{name}>' if style else f"<{name}>{inner}</{name}>")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    head = tag("tr", *(tag("th", cell) for cell in header))
    return tag("table", head, *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))


def document(title: str, *body: str) -> str:
    head = tag("head", Html('<meta charset="utf-8">'), tag("title", title), tag("style", Html(_STYLES)))
    return f'<!doctype html><html lang="en">{head}{tag("body", tag("h1", title), *body)}</html>'
