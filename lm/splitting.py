"""Set text aside before counting: validation for choosing settings, test for one final score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from lm.decoding import generator
from lm.errors import InputError, require_documents, require_number

MIN_STREAM_LENGTH = 200  # characters; a shorter stream is all training
_WORD_START = regex.compile(r"(?<=\s)\S")


@dataclass(frozen=True)
class Split:
    training: list[str]
    validation: list[str]
    test: list[str]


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

    groups = np.arange(len(listed))
    if group_duplicates:
        group_of: dict[str, int] = {}
        groups = np.array([group_of.setdefault(document, len(group_of)) for document in listed], dtype=np.int64)
    group_count = int(groups.max(initial=-1)) + 1
    validation_size, test_size = (max(1, round(share * group_count)) if share else 0 for share in (validation, test))
    if validation_size + test_size >= group_count:
        return Split(listed, [], [])
    # The test part is dealt first, so that changing the validation share never moves it.
    place = random.permutation(group_count)[groups]
    in_test, held_out = place < test_size, place < test_size + validation_size
    parts = (~held_out, held_out & ~in_test, in_test)
    return Split(*([listed[index] for index in np.flatnonzero(part).tolist()] for part in parts))


def _split_streams(streams: list[str], validation: float, test: float, random: np.random.Generator) -> Split:
    """The test block is a stream's end. The validation block lies at a random place before it."""
    parts = Split([], [], [])
    for stream in streams:
        if len(stream) < MIN_STREAM_LENGTH:
            parts.training.append(stream)
            continue
        start = random.uniform(0, 1 - validation - test) if validation else 0
        first, second, third = (_cut_near(stream, share) for share in (start, start + validation, 1 - test))
        parts.training.extend(filter(None, [stream[:first], stream[second:third]]))
        parts.validation.extend(filter(None, [stream[first:second]]))
        parts.test.extend(filter(None, [stream[third:]]))
    return parts


def _cut_near(stream: str, share: float) -> int:
    """A place `share` of the way along, moved to the start of a word if one is near."""
    place = round(share * len(stream))
    word = _WORD_START.search(stream, place, place + 100) if place else None
    return word.start() if word else place


def count_repeats(held_out: Sequence[str], training: Sequence[str]) -> int:
    """How many held-out documents also occur in training."""
    repeated = set(held_out).intersection(training)
    return sum(document in repeated for document in held_out)
