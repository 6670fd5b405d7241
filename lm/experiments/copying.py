"""Find the stretches of a sample that stand word for word in the training text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Ints, chunks
from lm.sampling import ENDED, Sample
from lm.text.encoded import Text

# Any n-gram model repeats short stretches, so only these many tokens in a row count as copying.
SHORTEST_COPY = {"char": 20, "word": 6, "whitespace": 5}
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Copy:
    start: int  # among the sample's tokens
    stop: int
    source: int  # where it starts in the training ids


class CopyFinder:
    """An index of the training text: a hash of each window, sorted, with its position in the low bits."""

    def __init__(self, training: Text) -> None:
        self.training, self.shortest = training, SHORTEST_COPY[training.vocabulary.tokeniser.unit]
        self._position_mask = np.uint64((1 << len(training.ids).bit_length()) - 1)
        self._index = self._hashes(training.ids)
        self._index |= np.arange(len(self._index), dtype=np.uint32)
        self._index.sort()
        self._document_lengths = np.diff(training.edges)

    def _hashes(self, ids: Ints) -> Ints:
        hashes = np.zeros(max(0, len(ids) - self.shortest + 1), dtype=np.uint64)
        for chunk in chunks(len(hashes), 1 << 14):
            part, tokens = hashes[chunk], ids[chunk.start : chunk.stop + self.shortest].astype(np.uint64)
            for offset in range(self.shortest):
                part += tokens[offset : offset + len(part)]
                part *= _MIXER
            part &= ~self._position_mask
        return hashes

    def copies(self, sample: Sample) -> list[Copy]:
        """Long stretches, which may overlap, or the whole sample if it is a training document of any length."""
        vocabulary, written = self.training.vocabulary, _written(sample)
        if sample.stop_reason == ENDED and written and vocabulary.unk not in written:
            document = (*sample.history, *sample.ids)
            same_length = self.training.edges[:-1][self._document_lengths == len(document)]
            for source in self.training.occurrences(document, among=same_length)[:1].tolist():
                return [Copy(0, len(written), source + len(sample.history))]

        hashes = self._hashes(np.array(written))
        firsts, lasts = (
            self._index.searchsorted(hashes),
            self._index.searchsorted(hashes | self._position_mask, "right"),
        )
        copies: list[Copy] = []
        for start in np.flatnonzero(lasts > firsts).tolist():
            covered = copies[-1].stop if copies else 0
            if start + self.shortest > covered:
                sources = (self._index[firsts[start] : lasts[start]] & self._position_mask).astype(np.int64)
                length, source = self._longest_match(written[start:], sources)
                if length >= self.shortest:
                    copies.append(Copy(start, start + length, source))
        return copies

    def _longest_match(self, tokens: Sequence[int], sources: Ints) -> tuple[int, int]:
        """Compare the tokens themselves, as equal hashes prove nothing. <unk> hides a word, so it matches none."""
        ids, length = self.training.ids, 0
        for token in tokens:
            inside = sources[sources + length < len(ids)]
            matching = inside[ids[inside + length] == token]
            if not len(matching) or token == self.training.vocabulary.unk:
                break
            sources, length = matching, length + 1
        return length, int(sources[0])

    def copied_share(self, samples: Sequence[Sample]) -> float:
        """The share of all the samples' tokens that lie in a copied stretch."""
        copied = sum(len({at for copy in self.copies(each) for at in range(copy.start, copy.stop)}) for each in samples)
        return copied / max(1, sum(len(_written(each)) for each in samples))


def _written(sample: Sample) -> tuple[int, ...]:
    return sample.ids[:-1] if sample.stop_reason == ENDED else sample.ids
