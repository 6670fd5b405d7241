r"""A lesson's Markdown as pieces of text, for a phone or a hand-in, which load nothing to typeset it with.

>>> [tuple(span[:2]) for span in spans(r"Is *q* **rare** at $\alpha \le \frac{1}{2}$?")]
[('Is ', ''), ('q', 'italic'), (' ', ''), ('rare', 'given'), (' at ', ''), ('α ≤ (1)/(2)', 'italic'), ('?', '')]
"""

import re
import unicodedata

from ngram_explorer.views.content import Span

_MARKED = re.compile(
    r"\$\$?(?P<formula>[^$\s](?:[^$]*[^$\s])?)\$\$?|`(?P<code>[^`]+)`"
    r"|\*\*(?P<given>\S.*?)\*\*|\*(?P<italic>[^*\s][^*]*)\*|\[(?P<link>[^]]+)\]\([^)]*\)"
)
_SYMBOLS = {"mid": "|", "times": "×", "cdot": "·", "approx": "≈", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥"}
_SYMBOLS |= {"ne": "≠", "neq": "≠", "infty": "∞", "sum": "Σ", "prod": "Π", "sqrt": "√", "to": "→", "lambda": "λ"}
_SYMBOLS |= dict.fromkeys(("left", "right"), "")


def spans(markdown: str) -> list[Span]:
    pieces, at = [], 0
    for found in _MARKED.finditer(markdown):
        kind = found.lastgroup or ""
        marked = Span(_formula(found[kind]), "italic") if kind == "formula" else Span(found[kind], kind)
        pieces += [Span(markdown[at : found.start()]), marked]
        at = found.end()
    return [piece for piece in [*pieces, Span(markdown[at:])] if piece.text]


def plain(markdown: str) -> str:
    return "".join(span.text for span in spans(markdown))


def _formula(tex: str) -> str:
    tex = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    tex = re.sub(r"\\(?:text|mathrm)\{([^{}]*)\}", r"\1", tex)
    tex = re.sub(r"\\([A-Za-z]+)", lambda command: _symbol(command[1]), re.sub(r"\\[,;! ]", " ", tex))
    return tex.replace("{", "(").replace("}", ")")


def _symbol(name: str) -> str:
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name}")
    except KeyError:
        return _SYMBOLS.get(name, name)
