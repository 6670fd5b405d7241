"""The guessing game: people and a model each guess the next token of held-out text, under one rule."""

from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.decoding import generator
from lm.ngram.model import Model
from lm.text.encoded import Text
from lm.text.vocabulary import Marker


@dataclass(frozen=True)
class Round:
    position: int  # in the held-out ids
    truth: str
    ranking: Ints  # the model's likeliest tokens, never <unk>
    probabilities: Floats  # of those
    model_guess: str
    truth_probability: float
    truth_rank: int | None  # counted from 1; None if the token is outside the vocabulary

    def is_right(self, guess: str) -> bool:
        return guess == self.truth and isinstance(guess, Marker) == isinstance(self.truth, Marker)


def choose_positions(held_out: Text, rounds: int, seed: int) -> Ints:
    """Distinct events, at random. Those of one document come in reading order, so none gives a later one away."""
    positions = held_out.event_positions()
    chosen = generator(seed).choice(positions, min(rounds, len(positions)), replace=False)
    documents = held_out.edges.searchsorted(chosen, side="right")
    chosen[documents.argsort(kind="stable")] = np.sort(chosen)
    return chosen


def play(model: Model, held_out: Text, position: int, ranked: int = 8) -> Round:
    vocabulary, truth = held_out.vocabulary, int(held_out.ids[position])
    row = model.row(model.evidence.chain(held_out.context_at(position, model.order)))[: vocabulary.unk]
    ranking, rank, probability = largest(row, ranked), None, 0.0
    if truth != vocabulary.unk:
        probability = float(row[truth])
        rank = 1 + int(np.count_nonzero(row > probability) + np.count_nonzero(row[:truth] == probability))
    return Round(
        position, held_out.token_at(position), ranking, row[ranking], vocabulary[ranking[0]], probability, rank
    )
