"""Tokens that a visitor has picked in place of a draw.

A pick is written "STEP:TOKEN" or "STEP@MARK:TOKEN". The mark stands for the text that it followed, so that the pick
lapses when a slider changes that text.
"""

import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

import lm
from lm.text.vocabulary import Vocabulary
from ngram_explorer.views.selection import parsed, spelled

_WRITTEN = re.compile(r"(\d{1,3})(?:@(\w+))?:(.+)", re.ASCII)


class Pick(NamedTuple):
    token: int
    mark: str | None


def _mark(sample: lm.Sample, step: int) -> str:
    return f"{zlib.crc32(repr((sample.history, sample.ids[:step])).encode()) % 16**5:x}"


def _read(vocab: Vocabulary, written: str) -> dict[int, Pick]:
    matches = filter(None, map(_WRITTEN.fullmatch, written.split()))
    found = ((int(match[1]), parsed(vocab, match[3]), match[2]) for match in matches)
    return {step: Pick(ids[0], mark) for step, ids, mark in found if len(ids) == 1 and ids[0] < vocab.size}


def write(vocab: Vocabulary, sample: lm.Sample, picks: dict[int, int]) -> str:
    return " ".join(f"{step}@{_mark(sample, step)}:{spelled(vocab, [token])}" for step, token in picks.items())


def sample_with_picks(
    vocab: Vocabulary, written: str, sample_with: Callable[[dict[int, int]], lm.Sample]
) -> tuple[lm.Sample, dict[int, int]]:
    """The sample, and the picks that are in it."""
    picks = _read(vocab, written)
    while True:
        tokens = {step: pick.token for step, pick in sorted(picks.items())}
        sample = sample_with(tokens)
        lapsed = [
            step for step in tokens if step >= len(sample.ids) or picks[step].mark not in (None, _mark(sample, step))
        ]
        if not lapsed:
            return sample, tokens
        picks = {step: pick for step, pick in picks.items() if step < lapsed[0]}
