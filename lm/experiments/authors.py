"""Who wrote it: one model per author, over one shared vocabulary so that their probabilities compare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints
from lm.errors import InputError
from lm.ngram.counted import CountedText
from lm.ngram.model import NgramModel
from lm.ngram.smoothing import Smoothing
from lm.seeds import generator
from lm.text.encoded import Text
from lm.text.splitting import split
from lm.text.tokens import Tokeniser


@dataclass(frozen=True)
class Verdict:
    tokens: list[str]
    token_losses: Floats  # one row per author

    @property
    def log_probabilities(self) -> Floats:
        return -self.token_losses.sum(axis=1)

    @property
    def winner(self) -> int | None:
        """None if the best authors tie."""
        choice = int(_choose(self.log_probabilities[:, None])[0])
        return choice if choice < len(self.token_losses) else None

    @property
    def leaders(self) -> tuple[int, int]:
        first, second = np.argsort(-self.log_probabilities, kind="stable")[:2].tolist()
        return first, second

    @property
    def evidence(self) -> Floats:
        """Each token's log-probability under the leader minus that under the runner-up. 0 if both rule it out."""
        first, second = self.token_losses[list(self.leaders)]
        return np.subtract(second, first, out=np.zeros(len(first)), where=first != second)

    @property
    def margin(self) -> float:
        first, second = self.log_probabilities[list(self.leaders)]
        return float(first - second) if first != second else 0.0


class Authors:
    """A fifth of each author's documents is held out.

    Every model is trained on as many characters as the shortest author has, since more would make it the likelier
    on anyone's writing.
    """

    def __init__(self, corpora: Sequence[list[str]], tokeniser: Tokeniser, seed: int = 0) -> None:
        if len(corpora) < 2:
            raise InputError("Choose at least two authors.")
        parts = [split(documents, validation=0.2, test=0, seed=seed, group_duplicates=True) for documents in corpora]
        length = min(sum(map(len, part.training)) for part in parts)
        chosen = [_some_of(part.training, length, seed) for part in parts]
        everything = [document for documents in chosen for document in documents]
        self.vocab = Text.for_training(everything, tokeniser).vocab
        self.characters_each = length
        self.training = [CountedText(Text(documents, self.vocab)) for documents in chosen]
        self.held_out = Text([document for part in parts for document in part.validation], self.vocab)
        self.true_authors = np.repeat(np.arange(len(parts)), [len(part.validation) for part in parts])

    def judge(self, document: str, order: int, smoothing: Smoothing) -> Verdict:
        text = Text([document], self.vocab)
        losses = [NgramModel(training, order, smoothing).score(text).token_losses for training in self.training]
        return Verdict([text.token_at(position) for position in text.event_positions.tolist()], np.array(losses))

    def confusion(self, order: int, smoothing: Smoothing) -> Ints:
        """Held-out documents by true author (rows) and chosen author (columns). A last column counts ties."""
        if not self.held_out.documents:
            raise InputError("There is too little text to hold any out.")
        starts = self.held_out.edges[:-1] - np.arange(len(self.held_out.documents))
        losses = (NgramModel(training, order, smoothing).token_losses(self.held_out) for training in self.training)
        chosen = _choose(np.array([-np.add.reduceat(each, starts) for each in losses]))
        table = np.zeros((len(self.training), len(self.training) + 1), dtype=np.int64)
        np.add.at(table, (self.true_authors, chosen), 1)
        return table


def _some_of(documents: list[str], length: int, seed: int) -> list[str]:
    """Random documents with so many characters in all. The last may be cut short."""
    chosen = []
    for index in generator(seed).permutation(len(documents)).tolist():
        if length <= 0:
            break
        chosen.append(documents[index][:length])
        length -= len(chosen[-1])
    return chosen


def accuracy(confusion: Ints) -> float:
    return float(np.trace(confusion) / confusion.sum())


def majority_accuracy(confusion: Ints) -> float:
    """What always naming the author with the most documents would score."""
    return float(confusion.sum(axis=1).max() / confusion.sum())


def _choose(log_probabilities: Floats) -> Ints:
    """The best row in each column, or the number of rows for a tie."""
    is_best = log_probabilities == log_probabilities.max(axis=0)
    return np.where(is_best.sum(axis=0) == 1, is_best.argmax(axis=0), len(log_probabilities))
