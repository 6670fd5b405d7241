"""A split corpus, encoded with the vocabulary of its training part."""

import math
from dataclasses import dataclass

from lm.arrays import remembered
from lm.ngram.evidence import Evidence, Match
from lm.ngram.model import Model
from lm.ngram.smoothing import Smoothing
from lm.scoring import Events, Score
from lm.text.encoded import Text
from lm.text.splitting import Split
from lm.text.tokens import Tokeniser
from lm.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Dataset:
    training: Text
    validation: Text | None  # None: the part has no events
    test: Text | None

    @classmethod
    def prepare(
        cls, parts: Split, tokeniser: Tokeniser, markers: bool = True, unknown: bool = True, min_count: int = 1
    ) -> "Dataset":
        training = Text.for_training(parts.training, tokeniser, markers, unknown, min_count)
        validation, test = (Text(documents, training.vocabulary) for documents in (parts.validation, parts.test))
        return cls(training, validation if validation.event_count else None, test if test.event_count else None)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.training.vocabulary

    def model(self, order: int, smoothing: Smoothing) -> Model:
        return Model(self.training, order, smoothing)

    def events(self, part: Text, order: int, smoothing: Smoothing) -> Events:
        """One part's events. They are looked up once, whatever orders and methods ask for them."""
        return self._events(part, order, smoothing.adjusts_counts)

    def score(self, part: Text, order: int, smoothing: Smoothing) -> Score:
        return Score(self.events(part, order, smoothing), smoothing)

    @remembered
    def _events(self, part: Text, order: int, adjusted: bool) -> Events:
        return Events(part, Evidence(self.training.counts, order, adjusted), self._match(part))

    @remembered
    def _match(self, part: Text) -> Match:
        return Match(self.training.counts, part.counts)


def uniform_loss(text: Text) -> float:
    """The loss of giving every token in the vocabulary the same probability."""
    impossible = text.unknown_count and not text.vocabulary.unknown
    return math.inf if impossible else math.log(text.vocabulary.size)
