"""How often do n-grams that were seen c times turn up in as much text again? About 0.75 less: hence the discount."""

from dataclasses import dataclass

import numpy as np

from lm.errors import InputError
from lm.ngram.counted import CountedText
from lm.text.encoded import Text
from lm.text.splitting import split


@dataclass(frozen=True)
class CountClass:
    """All the n-grams that one half of a text has `count` times."""

    count: int
    members: int  # N_c
    good_turing: float | None  # (c + 1) N_{c+1} / N_c
    held_out: float | None  # their mean count in the other half, scaled to exactly the same size

    @property
    def discount(self) -> float | None:
        return None if self.held_out is None or not self.count else self.count - self.held_out


def count_classes(text: Text, order: int, highest: int = 9, seed: int = 0) -> list[CountClass]:
    """For counts from 0 to `highest`. The text is dealt into two halves."""
    halves = split(text.documents, validation=0.5, test=0, seed=seed)
    first, second = (CountedText(Text(half, text.vocab)) for half in (halves.training, halves.validation))
    counts, again = (half.counts.level(order).counts.astype(int) for half in (first, second))
    if not (counts.any() and again.any()):
        raise InputError("There is too little text to count one half and check it against the other.")
    earlier = first.events(second.text, order).matched[-1].count.astype(int)  # of each n-gram in the second half
    members = np.bincount(np.minimum(counts, highest + 2), minlength=highest + 3).tolist()
    members[0] = text.vocab.size**order - int(np.count_nonzero(counts))
    repeats = np.bincount(np.minimum(earlier, highest + 1), again, highest + 2) * counts.sum() / again.sum()
    return [
        CountClass(c, n, (c + 1) * members[c + 1] / n, float(repeats[c]) / n) if n > 0 else CountClass(c, 0, None, None)
        for c, n in enumerate(members[: highest + 1])
    ]
