"""The guessing game: people and a model each guess the next token of held-out text, under one rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.model import Model
from lm.seeds import generator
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


def choose_positions(held_out: Text, rounds: int, seed: int, openings: bool = False) -> Ints:
    """Distinct events, at random. Those of one document come in reading order, so none gives a later one away.

    A document's first token has nothing to go on, so it is asked for only with `openings`, or if there is no other.
    """
    positions = held_out.event_positions
    later = positions[held_out.ids[positions - 1] != held_out.vocab.bos]
    positions = positions if openings or not len(later) else later
    chosen = generator(seed).choice(positions, min(rounds, len(positions)), replace=False)
    documents = held_out.edges.searchsorted(chosen, side="right")
    chosen[documents.argsort(kind="stable")] = np.sort(chosen)
    return chosen


def play(model: Model, held_out: Text, position: int, ranked: int = 8) -> Round:
    vocab, truth = held_out.vocab, int(held_out.ids[position])
    row = model.row(held_out.context_at(position, model.context_length))[: vocab.unk]
    ranking, rank, probability = largest(row, ranked), None, 0.0
    if truth != vocab.unk:
        probability = float(row[truth])
        rank = 1 + int(np.count_nonzero(row > probability) + np.count_nonzero(row[:truth] == probability))
    return Round(position, held_out.token_at(position), ranking, row[ranking], vocab[ranking[0]], probability, rank)


class Game:
    """The rounds for which people have guessed so far. The exact token scores one point."""

    def __init__(self, model: Model, held_out: Text, positions: Sequence[int], guesses: Sequence[str]) -> None:
        self.positions, self.guesses = positions, guesses[: len(positions)]
        self.rounds = [play(model, held_out, position) for position in positions[: len(guesses)]]
        self.people_points = sum(map(Round.is_right, self.rounds, self.guesses))
        self.model_points = sum(each.is_right(each.model_guess) for each in self.rounds)
        self.is_over = len(self.rounds) == len(positions)
