"""Count n-grams by sorting: equal n-grams end up side by side, and the length of each run is its count.

`ids` holds documents end to end, each opened by `boundary`, the highest id. No n-gram runs across a boundary.
With markers the boundary is <bos>, which may start an n-gram but never counts as a follower.
"""

from lm.arrays import Ints
from lm.ngram.index.levels import EMPTY_CONTEXT, Level
from lm.ngram.index.order_by_order import count_order_by_order
from lm.ngram.index.windows import WINDOW_BITS, count_by_sliding, count_in_steps

_SMALL_TOKEN_BITS = 10


def count_levels(ids: Ints, boundary: int, markers: bool, order: int) -> list[Level]:
    """The levels from 1 to `order`. The three ways give the same ones, and each is the quickest for some texts."""
    bits = boundary.bit_length()
    if order * bits <= WINDOW_BITS:
        levels = count_by_sliding(ids, boundary, order)
    elif bits <= _SMALL_TOKEN_BITS:
        levels = count_in_steps(ids, boundary, order)
    else:
        levels = count_order_by_order(ids, boundary, order)
    levels[0].counts[levels[0].keys == boundary] = 0
    return levels if markers else list(map(Level.head, levels, first_openers(levels, boundary)))


def first_openers(levels: list[Level], boundary: int) -> list[int]:
    """Where the n-grams that start with the boundary begin in each level. It has the highest id, so they come last."""
    firsts = [levels[0].place(EMPTY_CONTEXT, boundary)]
    for level in levels[1:]:
        firsts.append(level.place(firsts[-1]))
    return firsts
