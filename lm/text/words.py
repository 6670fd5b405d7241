"""Find the words and signs in a piece of text that has no whitespace.

>>> words_and_signs("(don't!)"), words_and_signs("小猫在睡觉。")
(['(', "don't", '!', ')'], ['小猫', '在', '睡觉', '。'])
"""

import numpy as np
import regex

from lm.arrays import Flags, Ints

ZERO_WIDTH_SPACE = "\u200b"
# The scripts that put no spaces between words, for use in a character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# A word keeps its combining marks (part of \w here) and inner apostrophes; any other visible sign stands alone.
_WORD_OR_SIGN = regex.compile(r"\w+(?:['’]\w+)*|\X")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_QUOTE_BESIDE_UNSPACED = regex.compile(f"((?<=[{UNSPACED}])['’]|['’](?=[{UNSPACED}]))")
_IS_ASCII_SIGN = np.array([32 < byte < 127 and not regex.match(r"[\w']", chr(byte)) for byte in range(256)])


def is_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text) is not None


def words_and_signs(piece: str) -> list[str]:
    if piece.isascii():  # most pieces are one word, or one with a sign after it
        if piece.isalnum():
            return [piece]
        if piece[:-1].isalnum() and piece[-1] != "_":
            return [piece[:-1], piece[-1]]
    if not is_unspaced(piece):
        return _WORD_OR_SIGN.findall(piece)
    parts = _QUOTE_BESIDE_UNSPACED.split(piece)
    runs = [run for part in parts for run in _WORD_OR_SIGN.findall(part) if run != ZERO_WIDTH_SPACE]
    return [word for run in runs for word in _segment(run)]


def sure_edges(text: Ints) -> Flags:
    """Between which neighbouring bytes of UTF-8 a token is sure to end: beside an ASCII sign, if the other is ASCII."""
    is_sign, is_visible_ascii = _IS_ASCII_SIGN.take(text), (text > 32) & (text < 127)
    return (is_sign[:-1] | is_sign[1:]) & is_visible_ascii[:-1] & is_visible_ascii[1:]


def _segment(run: str) -> list[str]:
    """Cut a run of letters by ICU's dictionaries."""
    if len(run) == 1 or not is_unspaced(run):
        return [run]
    from icu4py.breakers import WordBreaker  # 40 MB that most texts never need

    return list(WordBreaker(run, "und"))
