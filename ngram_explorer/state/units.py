"""The units of `lm.text.units`, and the alphabets, as the pages offer them."""

import string
from typing import NamedTuple

import lm


class UnitOffer(NamedTuple):
    title: str
    description: str  # a sentence for the report
    noun: str  # for one token
    plural: str  # what a stretch of these tokens is counted in
    width: int  # about how many characters a token takes on screen
    # The starting alpha gives unseen tokens at most this share of a row: up to order 2, and above. After an unseen
    # token, a longer context is lost for good.
    unseen_shares: tuple[float, float]


class Alphabet(NamedTuple):
    title: str
    characters: str | None


UNITS = {
    "char": UnitOffer("Characters", "Tokens are characters.", "character", "characters", 1, (0.005, 0.001)),
    "word": UnitOffer("Words", "Tokens are words and punctuation marks.", "word", "words", 6, (0.05, 0.001)),
    "subword": UnitOffer(
        "Subwords", "Tokens are byte pairs, learned from the training part.", "subword", "subwords", 4, (0.02, 0.001)
    ),
    "whitespace": UnitOffer(
        "Space-separated", "Tokens are the pieces between whitespace.", "token", "tokens", 6, (0.05, 0.001)
    ),
}
ALPHABETS = {
    "all": Alphabet("Every character", None),
    "simple": Alphabet("70 simple symbols", lm.SIMPLE_ALPHABET),
    "letters": Alphabet("A to Z and space", string.ascii_letters + " "),
}
