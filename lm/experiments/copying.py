"""Find the stretches of a sample that stand word for word in the training text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq, itemgetter

import numpy as np

from lm.arrays import MISSING, Ints, chunks
from lm.effort import announce
from lm.model import Model
from lm.sampling import ENDED, Sample
from lm.seeds import numbered_seed
from lm.text.encoded import Text

_MOST_SAMPLES = 100
_FEW_SOURCES = 4  # are quicker to follow one by one than with NumPy
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Copy:
    start: int  # among the sample's tokens
    stop: int
    source: int  # where it starts in the training ids


class CopyFinder:
    """An index of the training text: a hash of each window, sorted, with its position in the low bits."""

    def __init__(self, training: Text) -> None:
        self.training, self._unit = training, training.vocab.tokeniser.rules
        self.shortest = self._unit.shortest_copy
        self._position_mask = np.uint64((1 << len(training.ids).bit_length()) - 1)
        self._mixers = np.full(self.shortest, _MIXER).cumprod()
        announce(12 * len(training.ids) + 32 * len(training.documents))
        self._index = self._hashes(training.ids)
        self._index |= np.arange(len(self._index), dtype=np.uint32)
        self._index.sort()
        lengths = np.diff(training.edges)
        by_length = lengths.argsort(kind="stable")
        self._document_starts, self._document_lengths = training.edges[by_length], lengths[by_length]

    def _hashes(self, ids: Ints) -> Ints:
        hashes = np.zeros(max(0, len(ids) - self.shortest + 1), dtype=np.uint64)
        for chunk in chunks(len(hashes), 1 << 14):
            tokens = ids[chunk.start : chunk.stop + self.shortest - 1].astype(np.uint64)
            hashes[chunk] = np.correlate(tokens, self._mixers) & ~self._position_mask
        return hashes

    def copies(self, sample: Sample) -> list[Copy]:
        """Long stretches, which may overlap, or the whole sample if it is a training document of any length."""
        vocab, written = self.training.vocab, sample.ids[: sample.length]
        if sample.stop_reason == ENDED and written and vocab.unk not in written:
            document = (*sample.history, *sample.ids)
            first, last = self._document_lengths.searchsorted([len(document), len(document) + 1])
            length, source = self._longest_match(document, self._document_starts[first:last])
            if length == len(document):
                return [Copy(0, len(written), source + len(sample.history))]

        hashes = self._hashes(np.array(written))
        firsts, lasts = (
            self._index.searchsorted(hashes),
            self._index.searchsorted(hashes | self._position_mask, "right"),
        )
        copies: list[Copy] = []
        known = [MISSING if token == vocab.unk else token for token in written]  # <unk> hides a word, so matches none
        for start in np.flatnonzero(lasts > firsts).tolist():
            covered = copies[-1].stop if copies else 0
            if start + self.shortest > covered:
                sources = (self._index[firsts[start] : lasts[start]] & self._position_mask).astype(np.int64)
                length, source = self._longest_match(known[start:], sources)
                if sum(map(self._unit.counts_towards_copy, sample.tokens[start : start + length])) >= self.shortest:
                    copies.append(Copy(start, start + length, source))
        return copies

    def _longest_match(self, tokens: Sequence[int], sources: Ints) -> tuple[int, int]:
        """How many of the tokens stand at the best of some sources, and the first such. Equal hashes prove nothing."""
        ids, length = self.training.ids, 0
        while len(sources) > _FEW_SOURCES and length < len(tokens):
            inside = sources[sources + length < len(ids)]
            matching = inside[ids[inside + length] == np.int64(tokens[length])]
            if not len(matching):
                return length, int(sources[0])
            sources, length = matching, length + 1
        matches = (
            (len(list(takewhile(bool, map(eq, tokens, ids.data[source:])))), source)
            for source in sources[:_FEW_SOURCES].tolist()
        )
        return max(matches, key=itemgetter(0), default=(0, MISSING))

    def copied_share_of_output(self, model: Model, temperature: float, tokens: int) -> float:
        """The copied share of about so many generated tokens."""
        samples: list[Sample] = []
        room = tokens
        while room > 0 and len(samples) < _MOST_SAMPLES:
            samples.append(model.generate(numbered_seed(0, len(samples)), temperature, tokens // 2))
            room -= len(samples[-1].ids)
        return copied_share(samples, [self.copies(each) for each in samples])


def copied_share(samples: Sequence[Sample], copies: Sequence[Sequence[Copy]]) -> float:
    """The share of all the samples' tokens that lie in one of their copied stretches."""
    copied = sum(len({at for copy in found for at in range(copy.start, copy.stop)}) for found in copies)
    return copied / max(1, sum(sample.length for sample in samples))
