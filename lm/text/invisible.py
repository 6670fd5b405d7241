r"""Drop the invisible characters that only steer layout, and keep those that are part of spelling.

>>> drop_invisible(["Kran\u00adken\u00adhaus \u200eBild"], "\u00ad\u200e", word_break="")
['Krankenhaus Bild']
"""

import regex

from lm.text.words import UNSPACED, ZERO_WIDTH_SPACE

# Soft hyphen, grapheme joiner, direction marks, embeddings, word joiner, invisible operators, isolates, byte order mark
_LAYOUT = r"\u00ad\u034f\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"
_JOINERS = r"\u200c\u200d"
_NEVER_JOINED = r"\s\p{ASCII}\p{P}\p{Latin}\p{Greek}\p{Cyrillic}"

_ZERO_WIDTH = regex.compile(f"[{_JOINERS}{ZERO_WIDTH_SPACE}]")
_LAYOUT_MARK = regex.compile(f"[{_LAYOUT}]")
# A zero-width space is the word break of Thai or Khmer. Anywhere else it only allows a line to wrap.
_NO_WORD_BREAK = regex.compile(f"{ZERO_WIDTH_SPACE}(?:(?<![{UNSPACED}].)|(?!{ZERO_WIDTH_SPACE}*[{UNSPACED}]))")
_IDLE_JOINERS = regex.compile(f"(?<![^{_NEVER_JOINED}])[{_JOINERS}]++(?![^{_NEVER_JOINED}])")


def drop_invisible(documents: list[str], characters: str, word_break: str) -> list[str]:
    """`characters` has all of the documents' invisible ones. A Thai or Khmer word break becomes `word_break`."""
    for mark in set(_LAYOUT_MARK.findall(characters)):
        documents = [each.replace(mark, "") for each in documents]
    if _ZERO_WIDTH.search(characters):
        documents = [_drop_zero_width(each, word_break) for each in documents]
    return documents


def _drop_zero_width(text: str, word_break: str) -> str:
    if ZERO_WIDTH_SPACE in text:
        text = _NO_WORD_BREAK.sub("", text).replace(ZERO_WIDTH_SPACE, word_break)
    if len(text) > 1 and ("\u200c" in text or "\u200d" in text):  # a joiner by itself is someone asking about it
        text = _IDLE_JOINERS.sub("", text)
    return text
