"""Set text aside before counting: validation for choosing settings, test for one final score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby, pairwise
from operator import itemgetter

import numpy as np
import regex

from lm.arrays import Ints
from lm.errors import InputError, require_documents, require_number
from lm.seeds import generator

_SHORTEST_STREAM = 200  # characters; a shorter one is all training
_BLOCK_LENGTH, _FEWEST_BLOCKS, _MOST_BLOCKS = 200, 10, 500
TRAINING, VALIDATION, TEST = range(3)
_WORD_START = regex.compile(r"(?<=\s)\S")


@dataclass(frozen=True)
class Split:
    training: list[str]
    validation: list[str]
    test: list[str]
    # For each part, where its documents came from: rows of (index among the given documents, character offset).
    origins: tuple[Ints, ...] = field(default=(), compare=False, repr=False)


def split(
    documents: Iterable[str],
    validation: float = 0.1,
    test: float = 0.1,
    seed: int = 0,
    *,
    group_duplicates: bool = False,
    streams: bool = False,
) -> Split:
    """Assign whole documents at random. A single document, or each one if `streams`, is cut into blocks instead.

    With `group_duplicates`, identical documents land in the same part. Too little text leaves the held-out
    parts empty.
    """
    listed = require_documents(documents)
    require_number("validation", validation, 0, 1)
    require_number("test", test, 0, 1)
    if validation + test >= 1:
        raise InputError("The validation and test shares must add up to less than 1, to leave some training text.")
    random = generator(seed)
    if streams or len(listed) == 1:
        return _split_streams(listed, validation, test, random)

    dealt = _deal(duplicate_groups(listed) if group_duplicates else np.arange(len(listed)), validation, test, random)
    chosen = [dealt == part for part in (TRAINING, VALIDATION, TEST)]
    training, for_validation, for_test = (list(compress(listed, flags.tolist())) for flags in chosen)
    return Split(training, for_validation, for_test, tuple(np.flatnonzero(flags)[:, None] * [1, 0] for flags in chosen))


def _deal(groups: Ints, validation: float, test: float, random: np.random.Generator) -> Ints:
    """The part that each item goes to. Items of one group go together."""
    count = int(groups.max(initial=-1)) + 1
    validation_size, test_size = (max(1, round(share * count)) if share else 0 for share in (validation, test))
    parts = np.full(count, TRAINING)
    if validation_size + test_size < count:
        # The two come from opposite ends of the pack, so changing a share never moves text from one to the other.
        shuffled = random.permutation(count)
        parts[shuffled[:test_size]], parts[shuffled[count - validation_size :]] = TEST, VALIDATION
    return parts[groups]


def _split_streams(streams: list[str], validation: float, test: float, random: np.random.Generator) -> Split:
    """Deal contiguous blocks, so that each part samples the whole stream. Training blocks that touch are rejoined."""
    parts: tuple[list[str], ...] = ([], [], [])
    origins: tuple[list[tuple[int, int]], ...] = ([], [], [])
    for number, stream in enumerate(streams):
        count = int(np.clip(len(stream) // _BLOCK_LENGTH, _FEWEST_BLOCKS, _MOST_BLOCKS))
        count = count if len(stream) >= _SHORTEST_STREAM else 1
        edges = sorted({_cut_near(stream, block / count) for block in range(count + 1)})
        dealt = _deal(np.arange(len(edges) - 1), validation, test, random).tolist()
        for part, run in groupby(zip(dealt, pairwise(edges), strict=True), key=itemgetter(0)):
            blocks = [block for _, block in run]
            for start, stop in [(blocks[0][0], blocks[-1][1])] if part == TRAINING else blocks:
                parts[part].append(stream[start:stop])
                origins[part].append((number, start))
    return Split(parts[TRAINING], parts[VALIDATION], parts[TEST], tuple(map(np.array, origins)))


def _cut_near(stream: str, share: float) -> int:
    """A place `share` of the way along, moved to the start of a word if one is near."""
    place = round(share * len(stream))
    word = _WORD_START.search(stream, place, place + 100) if place else None
    return word.start() if word else place


def in_passages(documents: Sequence[str], longest: int, may_end: str) -> list[str]:
    """Documents over `longest` characters in several parts, which end where the pattern `may_end` holds if they can."""
    passage = regex.compile(rf"(?s).{{1,{longest}}}(?:\Z|{may_end})|.{{{longest}}}")
    return [part for each in documents for part in ([each] if len(each) <= longest else passage.findall(each))]


def duplicate_groups(documents: Sequence[str]) -> Ints:
    """A number for each document, shared by those that differ at most in case."""
    group_of: dict[str, int] = {}
    return np.array([group_of.setdefault(each.casefold(), len(group_of)) for each in documents], dtype=np.int64)


def count_repeats(held_out: Sequence[str], training: Sequence[str]) -> int:
    """How many held-out documents also occur in training, whatever their case."""
    folded = list(map(str.casefold, held_out))
    repeated = set(folded).intersection(map(str.casefold, training))
    return sum(document in repeated for document in folded)
