"""The guessing game: people and a model each guess the next token of held-out text, under one rule."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.model import Model
from lm.scoring import surprisal
from lm.seeds import generator
from lm.spelling import spell, unspell
from lm.text.encoded import Text
from lm.text.vocabulary import UNK, Marker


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


class Votes:
    """A class as a language model: a token's probability is its share of the votes.

    >>> votes = Votes({"cat": 3, "dog": 1})
    >>> votes.guess, votes.probability("cat"), votes.probability("eel")
    ('cat', 0.75, 0.0)
    """

    def __init__(self, by_spelling: Mapping[str, int]) -> None:
        self._counts = Counter(by_spelling)  # see `lm.spelling`, which keeps "<eos>" apart from the marker
        self.total = self._counts.total()

    def probability(self, token: str) -> float:
        return self._counts[spell(token)] / self.total if self.total else 0.0

    @property
    def ranking(self) -> list[str]:
        """Likeliest first. A tie goes by the order of a vocabulary, as it does for a model."""
        tokens = map(unspell, self._counts)
        return sorted(tokens, key=lambda token: (-self.probability(token), isinstance(token, Marker), token))

    @property
    def guess(self) -> str:
        return next(iter(self.ranking), UNK)


def losses(rounds: Sequence[Round], votes: Sequence[Votes]) -> tuple[float, float] | None:
    """The class's loss and the model's, over the rounds whose truth is in the vocabulary. Nothing is smoothed."""
    pairs = [
        (voted.probability(played.truth), played.truth_probability)
        for played, voted in zip(rounds, votes, strict=True)
        if played.truth_rank
    ]
    if not pairs:
        return None
    people, model = surprisal(np.array(pairs)).mean(axis=0).tolist()
    return people, model
