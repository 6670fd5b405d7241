"""Smoothing methods. Each says how much of a count is kept, how much is reserved, and the total:

    P(w | h) = (kept + reserved · P(w | shorter h)) / total

`lm.ngram.recurrence` applies that formula. Here c is the n-gram's count, C its context's total, T the context's
number of distinct followers and V the size of the vocabulary.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from lm.arrays import Floats
from lm.errors import InputError, require_number
from lm.ngram.evidence import Evidence

Terms: TypeAlias = tuple[Floats, Floats | float, Floats]  # kept, reserved, total
Discounts: TypeAlias = tuple[float, float, float]

MAX_PSEUDO_COUNT = 1e12
FALLBACK_DISCOUNTS: Discounts = (0.5, 1.0, 1.5)


class Search(NamedTuple):
    """Where tuning looks for the best value of a method's one parameter."""

    parameter: str
    low: float
    high: float
    logarithmic: bool = False


class Smoothing(ABC):
    """A new method is a frozen dataclass that gives its `terms`."""

    search: ClassVar[Search | None] = None
    interpolates: ClassVar[bool] = True  # False: the reserved mass goes straight to the uniform distribution
    adjusts_counts: ClassVar[bool] = False  # True: lower orders count contexts instead of occurrences
    sums_to_one: ClassVar[bool] = True
    reads_only_count_and_total: ClassVar[bool] = False  # True, with no interpolation, allows a much quicker loss

    @abstractmethod
    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms: ...


@dataclass(frozen=True)
class AddAlpha(Smoothing):
    """Pretend that every token followed every context `alpha` more times. 0 is maximum likelihood."""

    alpha: float = 1.0
    interpolates = False
    reads_only_count_and_total = True
    search = Search("alpha", 1e-5, 1000, logarithmic=True)

    def __post_init__(self) -> None:
        require_number("alpha", self.alpha, 0, MAX_PSEUDO_COUNT)
        if 0 < self.alpha < 1e-100:
            raise InputError("So small an alpha would round probabilities to zero. Use 0, or at least 1e-100.")

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        reserved = float(self.alpha) * vocabulary_size
        return seen.count, reserved, seen.total + reserved


@dataclass(frozen=True)
class JelinekMercer(Smoothing):
    """Trust each context with a fixed `weight`, and the shorter context with the rest."""

    weight: float = 0.7
    search = Search("weight", 0, 0.999)

    def __post_init__(self) -> None:
        require_number("weight", self.weight, 0, 1)

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        return self.weight * seen.count, (1 - self.weight) * seen.total, seen.total


@dataclass(frozen=True)
class WittenBell(Smoothing):
    """Expect a new follower about as often as new followers have turned up so far."""

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        return seen.count, seen.followers, seen.total + seen.followers


@dataclass(frozen=True)
class AbsoluteDiscount(Smoothing):
    """Take the same `discount` from every count that is not zero."""

    discount: float = 0.75
    search = Search("discount", 0.001, 1)

    def __post_init__(self) -> None:
        require_number("discount", self.discount, 0, 1)

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        return np.maximum(seen.count - self.discount, 0), self.discount * seen.followers, seen.total


@dataclass(frozen=True)
class KneserNey(Smoothing):
    """Modified Kneser-Ney: one discount each for counts of 1, 2 and more, on adjusted counts.

    With no arguments it is KenLM's estimate. `discounts` holds one triple per order, unigrams first.
    `strength` is extra reserved mass: one number, or one per order.
    """

    discounts: tuple[Discounts, ...] | None = None
    strength: float | tuple[float, ...] = 0.0
    adjusts_counts = True

    def __post_init__(self) -> None:
        for strength in self.strength if isinstance(self.strength, tuple) else (self.strength,):
            require_number("strength", strength, 0, MAX_PSEUDO_COUNT)
        if self.discounts is None:
            return
        if not isinstance(self.discounts, tuple) or any(
            not isinstance(triple, tuple) or len(triple) != 3 for triple in self.discounts
        ):
            raise InputError("discounts must be a tuple with one (D1, D2, D3) for each order.")
        for triple in self.discounts:
            for count, discount in enumerate(triple, start=1):
                require_number(f"The discount for a count of {count}", discount, 0, count)

    def parameters(self, order: int, count_of_counts: tuple[int, ...]) -> tuple[Discounts, float]:
        """The discounts and the strength in force at one order."""
        try:
            given = self.discounts[order - 1] if self.discounts is not None else None
            strength = self.strength[order - 1] if isinstance(self.strength, tuple) else self.strength
        except IndexError:
            raise InputError(f"These Kneser-Ney parameters stop short of order {order}.") from None
        return given or estimate_discounts(count_of_counts) or FALLBACK_DISCOUNTS, float(strength)

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        (d1, d2, d3), strength = self.parameters(seen.order, seen.count_of_counts)
        seen_more = seen.followers - seen.seen_once - seen.seen_twice
        kept = seen.count - np.array([0, d1, d2, d3]).take(seen.count, mode="clip")
        reserved = d1 * seen.seen_once + d2 * seen.seen_twice + d3 * seen_more + strength
        return kept, reserved, seen.total + strength


@dataclass(frozen=True)
class StupidBackoff(Smoothing):
    """c / C if the n-gram was seen, or else `factor` times the shorter context's value: scores, not probabilities."""

    factor: float = 0.4
    sums_to_one = False

    def __post_init__(self) -> None:
        require_number("factor", self.factor, 0, 1)

    def terms(self, seen: Evidence, vocabulary_size: int) -> Terms:
        backs_off = (seen.count == 0) & (seen.order > 1)
        return seen.count, self.factor * seen.total * backs_off, seen.total


def estimate_discounts(count_of_counts: tuple[int, ...]) -> Discounts | None:
    """Chen and Goodman's estimate from the numbers of n-grams seen 1 to 4 times, or None if it is unusable."""
    t1, t2, t3, t4 = count_of_counts
    if 0 in (t1, t2, t3):
        return None
    y = t1 / (t1 + 2 * t2)
    d1, d2, d3 = 1 - 2 * y * t2 / t1, 2 - 3 * y * t3 / t2, 3 - 4 * y * t4 / t3
    return (d1, d2, d3) if min(d1, d2, d3) >= 0 else None  # by its form, no discount exceeds its count
