"""A text as (context, next token) pairs. They are cut from its ids as needed, and never listed all at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lm.arrays import MISSING, Ints, chunks
from lm.text.encoded import Text

_LONGEST_SHUFFLE = 1 << 22  # ids; a default run sees less of a text than this
_BLOCK = 1 << 14  # events whose contexts are cut together


def contexts_at(ids: Ints, positions: Ints, length: int, bos: int) -> Ints:
    """The `length` ids before each position, oldest first. <bos> fills the places before the document's start."""
    contexts = ids.take(positions[:, None] - np.arange(length, 0, -1), mode="clip")
    contexts[np.logical_or.accumulate(contexts[:, ::-1] == bos, axis=1)[:, ::-1]] = bos
    return contexts


def sampled_events(text: Text) -> Ints:
    """The positions on which a run measures its losses: every event of a short text, or a fixed random sample.

    The sample has 10,000 events, or as few as 1,000 where a large vocabulary makes each one slow to score.
    """
    enough = int(np.clip(round(3e6 / text.vocab.size, -3), 1000, 10_000))
    how_many = text.event_count if text.event_count <= 2 * enough else enough
    events = np.sort(np.random.default_rng(0).choice(text.event_count, how_many, replace=False))
    first_events = text.edges[:-1] - np.arange(len(text.documents))
    return events + first_events.searchsorted(events, side="right")  # each document so far has one <bos>


@dataclass(frozen=True, eq=False)
class Examples:
    """All that training needs of a text. It has no strings, so it is quick to send to another process."""

    ids: Ints
    frequencies: Ints
    bos: int
    markers: bool
    sample: Ints  # see `sampled_events`

    @classmethod
    def of(cls, text: Text) -> "Examples":
        text.require_events()
        return cls(text.ids, text.frequencies, text.vocab.bos, text.vocab.markers, sampled_events(text))

    @property
    def vocabulary_size(self) -> int:
        return len(self.frequencies)

    def at(self, positions: Ints, context: int) -> tuple[Ints, Ints]:
        """The contexts and the tokens that followed them."""
        contexts = contexts_at(self.ids, positions, context, self.bos)
        return as_rows(contexts, self.vocabulary_size, self.bos), self.ids[positions]

    def batches(self, size: int, context: int, random: np.random.Generator) -> Iterator[tuple[Ints, Ints]]:
        """Batches without end: one shuffled epoch after another, or random draws from a very long text."""
        waiting = np.empty(0, dtype=np.int64)
        while True:
            is_long = len(self.ids) > _LONGEST_SHUFFLE
            drawn = random.integers(len(self.ids), size=_BLOCK) if is_long else random.permutation(len(self.ids))
            waiting = np.append(waiting, drawn[self.ids[drawn] != self.bos])
            ready, waiting = np.split(waiting, [len(waiting) // size * size])
            for block in chunks(len(ready), max(1, _BLOCK // size) * size):
                contexts, tokens = self.at(ready[block], context)
                yield from ((contexts[batch], tokens[batch]) for batch in chunks(len(tokens), size))


def as_rows(ids: Ints, vocabulary_size: int, bos: int) -> Ints:
    """The row of weights for each id of a context. The last is for <bos>.

    A token outside a closed vocabulary gets MISSING. The table gives it a flat row, and the network reads it as <bos>.
    """
    rows = ids.astype(np.intp)
    if bos != vocabulary_size:
        rows[ids == vocabulary_size], rows[ids == bos] = MISSING, vocabulary_size
    return rows
