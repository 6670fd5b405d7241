"""A reversible spelling of tokens without whitespace, for ARPA files and links.

>>> [spell(token) for token in ("a", " ", "100%", "<s>", BOS)]
['a', '%20', '100%25', '%3Cs>', '<s>']
"""

from urllib.parse import quote, unquote

import regex

from lm.text.vocabulary import BOS, EOS, UNK, Marker

_MARKER_NAMES = {BOS: "<s>", EOS: "</s>", UNK: "<unk>"}
_MARKERS_BY_NAME = {name: marker for marker, name in _MARKER_NAMES.items()}
_RESERVED = regex.compile(r"[\s\p{Cc}%]|^<")


def spell(token: str) -> str:
    if isinstance(token, Marker):
        return _MARKER_NAMES[token]
    return token if token.isalnum() else _RESERVED.sub(lambda match: quote(match[0]), token)


def unspell(spelling: str) -> str:
    return _MARKERS_BY_NAME.get(spelling) or unquote(spelling)
