"""Bits per character: one ruler for models that cut text into different tokens.

It measures how briefly a model could write the same documents down, so the model must pay for all that is in them.
"""

import math
import sys
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from lm.arrays import Floats
from lm.errors import InputError
from lm.model import Model
from lm.scoring import in_bits
from lm.seeds import generator
from lm.text.encoded import Text
from lm.text.splitting import duplicate_groups, in_passages
from lm.text.tokens import Tokeniser
from lm.uncertainty import Interval, ratio_interval

UNKNOWN_CHARACTER_BITS = math.log2(sys.maxunicode + 1)  # after <unk>, to say which character it was
LONGEST_DOCUMENT = 1000  # characters


class Discard(Enum):
    """What a model does not pay for."""

    CASE = auto()
    CHARACTERS = auto()  # those outside its alphabet
    UNKNOWN_WORDS = auto()
    SPACING = auto()
    ENDS = auto()


def discards(text: Text) -> list[Discard]:
    tokeniser = text.vocab.tokeniser
    applies = {
        Discard.CASE: tokeniser.lowercase,
        Discard.CHARACTERS: tokeniser.alphabet is not None,
        Discard.UNKNOWN_WORDS: not tokeniser.rules.keeps_spaces and text.unknown_count > 0,
        Discard.SPACING: not tokeniser.rules.keeps_spaces,
        Discard.ENDS: not text.vocab.markers,
    }
    return [each for each in Discard if applies[each]]


class Ruler:
    """Held-out documents, or a seeded sample of about `most_bytes` of them. A long one counts as several.

    They are cleaned as `characters` reads them, so that no model meets a mark that another is spared.
    """

    def __init__(self, held_out: Sequence[str], characters: Tokeniser, most_bytes: int) -> None:
        pieces = in_passages(held_out, LONGEST_DOCUMENT, may_end=r"(?<=\s)")
        chosen, room = [], most_bytes
        for index in generator(0).permutation(len(pieces)).tolist():
            if room <= 0:
                break
            chosen.append(index)
            room -= len(pieces[index].encode()) + 1
        self.documents = list(filter(None, characters.normalise([pieces[index] for index in sorted(chosen)])))
        self.is_sample = len(chosen) < len(pieces)
        self.lengths = np.array(list(map(len, self.documents)))
        if not self.documents:
            raise InputError("The held-out text has no characters to score.")

    def bits(self, model: Model, text: Text) -> Floats:
        """What each document costs, its end included."""
        costs = in_bits(model.score(text).token_losses)
        if text.vocab.tokeniser.by_characters:
            costs = costs + UNKNOWN_CHARACTER_BITS * (text.ids[text.event_positions] == text.vocab.unk)
        events = np.diff(text.edges) - 1
        return np.bincount(np.arange(len(events)).repeat(events), costs, len(events))

    def per_character(self, bits: Floats, group_duplicates: bool = False) -> Interval:
        """Of one model's bits, or of the difference between two models', which is then paired."""
        units = duplicate_groups(self.documents) if group_duplicates else np.arange(len(self.documents))
        return ratio_interval(float(bits.sum() / self.lengths.sum()), bits, self.lengths, units, "documents")


class Uniform(Model):
    """It knows the vocabulary, and nothing else."""

    def row(self, context: tuple[int, ...]) -> Floats:
        return np.full(self.vocab.size, 1 / self.vocab.size)

    def token_losses(self, text: Text) -> Floats:
        return np.full(text.event_count, math.log(self.vocab.size))
