"""Find the words and signs in a piece of text that has no whitespace.

>>> words_and_signs("(don't!)"), words_and_signs("小猫在睡觉。")
(['(', "don't", '!', ')'], ['小猫', '在', '睡觉', '。'])
"""

import re

import regex

ZERO_WIDTH_SPACE = "\u200b"
# The scripts that put no spaces between words, for use in a character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# A word keeps its combining marks (part of \w here) and inner apostrophes; any other visible sign stands alone.
_WORD_OR_SIGN = regex.compile(r"\w+(?:['’]\w+)*|\X")
_ASCII_WORD_OR_SIGN = re.compile(r"\w+(?:'\w+)*|.", re.ASCII)  # the same, three times as fast
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_QUOTE_BESIDE_UNSPACED = regex.compile(f"((?<=[{UNSPACED}])['’]|['’](?=[{UNSPACED}]))")


def is_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text) is not None


def words_and_signs(piece: str) -> list[str]:
    if piece.isascii():
        return [piece] if piece.isalnum() else _ASCII_WORD_OR_SIGN.findall(piece)
    if not is_unspaced(piece):
        return _WORD_OR_SIGN.findall(piece)
    parts = _QUOTE_BESIDE_UNSPACED.split(piece)
    runs = [run for part in parts for run in _WORD_OR_SIGN.findall(part) if run != ZERO_WIDTH_SPACE]
    return [word for run in runs for word in _segment(run)]


def _segment(run: str) -> list[str]:
    """Cut a run of letters by ICU's dictionaries."""
    if len(run) == 1 or not is_unspaced(run):
        return [run]
    from icu4py.breakers import WordBreaker  # 40 MB that most texts never need

    return list(WordBreaker(run, "und"))
