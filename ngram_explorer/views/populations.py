"""Read the populations and counts that are typed into the Truth lab."""

import math

import numpy as np

from lm.arrays import Floats, Ints
from lm.errors import InputError
from lm.experiments.truth import Population

MOST_CATEGORIES, MOST_STATES = 12, 5
_LARGEST_NUMBER = 1e9


def categorical(typed: str) -> Population:
    """From text such as "data 6, models 3, learning 1"."""
    names, weights = _parse(typed, 1, MOST_CATEGORIES, "data 6, models 3")
    return Population(names, weights.T)


def chain(typed: str) -> Population:
    """From text such as "sun 8 2, rain 4 6": each state, then its weights for moving to each state."""
    return Population(*_parse(typed, None, MOST_STATES, "sun 8 2, rain 4 6"))


def counts(typed: str, categories: int) -> Ints:
    words = typed.replace(",", " ").split()
    if len(words) != categories or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError(f"Type {categories} whole numbers, one count for each category, or leave the counts empty.")
    return np.array([list(map(int, words))])


def _parse(typed: str, numbers_each: int | None, most: int, example: str) -> tuple[list[str], Floats]:
    entries = [entry.split() for entry in typed.split(",") if entry.strip()]
    if not 2 <= len(entries) <= most:
        raise InputError(f"Give from 2 to {most} names, separated by commas, as in “{example}”.")
    width = numbers_each or len(entries)
    weights = np.full((len(entries), width), math.nan)
    for row, words in zip(weights, entries, strict=True):
        if len(words) > width and all(word.replace(".", "", 1).isdecimal() for word in words[-width:]):
            row[:] = list(map(float, words[-width:]))
        if not (row <= _LARGEST_NUMBER).all():
            needed = "a number" if width == 1 else f"{width} numbers"
            raise InputError(
                f"“{' '.join(words)}” should be a name and {needed} from 0 to a billion, as in “{example}”."
            )
    return [" ".join(words[:-width]) for words in entries], weights
