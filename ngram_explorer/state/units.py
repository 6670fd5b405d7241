"""The units of `lm.text.units`, and the alphabets, as the pages offer them."""

import string
from typing import NamedTuple

import lm


class UnitOffer(NamedTuple):
    title: str
    description: str  # a sentence for the report
    plural: str  # what a stretch of these tokens is counted in
    width: int  # about how many characters a token takes on screen


class Alphabet(NamedTuple):
    title: str
    characters: str | None


UNITS = {
    "char": UnitOffer("Characters", "Tokens are characters.", "characters", 1),
    "word": UnitOffer("Words", "Tokens are words and punctuation marks.", "words", 6),
    "whitespace": UnitOffer("Space-separated", "Tokens are the pieces between whitespace.", "tokens", 6),
}
ALPHABETS = {
    "all": Alphabet("Every character", None),
    "simple": Alphabet("70 simple symbols", lm.SIMPLE_ALPHABET),
    "letters": Alphabet("A to Z and space", string.ascii_letters + " "),
}
