"""Drop the underscores that mark italics in plain text, and keep those of identifiers.

>>> drop_italics("_Paradise Lost_ has no snake_case, __init__ or _private.")
'Paradise Lost has no snake_case, __init__ or _private.'
"""

from collections.abc import Sequence

import regex

# Each pattern starts with the underscore and then looks behind it, which is far quicker to search for.
_OPENING = r"""_(?<!\w_|\w\._)(?=[\p{Pi}\p{Ps}\p{Sc}"'’¿¡]?[^\W_])"""
_CLOSING = r"_(?<=[^\W_][^\w\s]{0,3}_)(?!\w)"
_PAIR = regex.compile(f"{_OPENING}([^_]{{1,2000}}+){_CLOSING}")
_HALF = regex.compile(f"{_OPENING}(?=[^\\s_]++(?!_))|{_CLOSING}(?<!_[^\\s_]*_)")
# Italics over several sentences are cut apart with them: "_Stop here." and "Go away._"
_SENTENCE_HALF = regex.compile(r"_(?<=^[\p{Pi}\"]?_)(?=\p{Lu}\p{Ll}*[,.!?]?(?:\s|$))|_(?<=\w[.,;:!?]_)(?=[”’\"]?$)")
_FEWEST_PAIRS = 5


def drop_italics(text: str, unpaired: bool = False) -> str:
    """With `unpaired`, an underscore at the edge of a word goes even if its partner is in another document."""
    return (_HALF if unpaired else _SENTENCE_HALF).sub("", _PAIR.sub(r"\1", text))


def uses_italics(documents: Sequence[str]) -> bool:
    """Whether the underscores at the edges of words mostly come in pairs, as in a book and not in a program."""
    pairs = halves = 0
    for document in documents:
        if "_" in document:
            rest, found = _PAIR.subn(r"\1", document)
            pairs, halves = pairs + found, halves + len(_HALF.findall(rest))
    return pairs >= max(_FEWEST_PAIRS, halves)
