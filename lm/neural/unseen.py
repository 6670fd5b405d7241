"""Where a network has an answer and counting has no row."""

import numpy as np

from lm.arrays import Ints, chunks
from lm.errors import require_number
from lm.mixture import in_vocabulary
from lm.neural.examples import contexts_at, sampled_events
from lm.neural.recipe import MAX_CONTEXT
from lm.text.encoded import Text


def unseen_contexts(training: Text, held_out: Text, length: int) -> Ints:
    """The sampled held-out positions whose last `length` tokens never were a context in training.

    Each context is given once. Events with <unk> in them are left out, as are contexts cut short without a marker.
    """
    require_number("length", length, 1, MAX_CONTEXT, whole=True)
    held_out, vocab = in_vocabulary(held_out, training.vocab), training.vocab
    positions = sampled_events(held_out)
    contexts = contexts_at(held_out.ids, positions, length, vocab.bos)
    usable = (contexts != vocab.unk).all(axis=1) & (held_out.ids[positions] != vocab.unk)
    usable &= vocab.markers | (contexts[:, 0] != vocab.bos)
    # Equal contexts have equal hashes, so a collision can only leave an unseen one out.
    multipliers = np.random.default_rng(0).integers(2**64, size=length, dtype=np.uint64)
    hashes, firsts = np.unique(contexts[usable] @ multipliers, return_index=True)
    unseen = np.ones(len(hashes), dtype=bool)
    for chunk in chunks(len(training.ids), 2**20 // length):
        events = chunk.start + np.flatnonzero(training.ids[chunk] != vocab.bos)
        if len(events):
            seen = np.sort(contexts_at(training.ids, events, length, vocab.bos) @ multipliers)
            unseen &= seen.take(seen.searchsorted(hashes), mode="clip") != hashes
    return np.sort(positions[usable][firsts[unseen]])
