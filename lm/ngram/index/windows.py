"""Count by windows: several tokens packed into one integer, the oldest in the highest bits."""

import numpy as np

from lm.arrays import KEY_BITS, MISSING, Ints, chunks, edges_of, narrowed, run_edges, sort_together, tally
from lm.ngram.index.levels import EMPTY_CONTEXT, Level, key_type
from lm.ngram.index.volumes import first_tokens, joined, places_of, tokens_at
from lm.parallel import CHUNK, in_threads, shares

_STRETCH_BITS = 20
WINDOW_BITS = KEY_BITS - _STRETCH_BITS - 1  # a window shares its key with its count in one stretch
_PER_VOLUME = 1 << 19  # tokens


def count_by_sliding(ids: Ints, boundary: int, order: int) -> list[Level]:
    """For when a whole n-gram fits one window: tally each stretch of the text, and add the tallies up."""
    bits, stretches = boundary.bit_length(), shares(len(ids), 1 << _STRETCH_BITS)
    tallies = list(in_threads(lambda stretch: _tally_windows(ids, stretch, boundary, order), stretches))

    def volume(first: range) -> list[Level]:
        limits = np.array([first.start, first.stop]) << (order - 1) * bits
        spans = [slice(*windows.searchsorted(limits)) for windows, _ in tallies]
        parts = [(windows[span], times[span]) for (windows, times), span in zip(tallies, spans, strict=True)]
        windows, times = tally(*map(np.concatenate, zip(*parts, strict=True)))
        levels: list[Level] = []
        _unpack(windows, edges_of(times), order, boundary, levels)
        return levels

    parts = list(in_threads(volume, first_tokens(ids, boundary, _PER_VOLUME)))
    tallies.clear()
    return _all_joined(parts)


def _tally_windows(ids: Ints, stretch: slice, boundary: int, order: int) -> tuple[Ints, Ints]:
    """The distinct windows that start in a stretch, in order, and how often each occurs."""
    bits = boundary.bit_length()
    tokens = np.append(ids[stretch.start : stretch.stop + order], np.full(order, boundary, dtype=ids.dtype))
    windows = np.zeros(stretch.stop - stretch.start, dtype=np.int32 if order * bits < 32 else np.int64)
    for chunk in chunks(len(windows), CHUNK // 2):
        part, widened = windows[chunk], tokens[chunk.start : chunk.stop + order].astype(windows.dtype)
        for offset in range(order):
            part <<= bits
            part |= widened[offset : offset + len(part)]
    windows.sort()
    edges = run_edges(windows)
    return windows[edges[:-1]].astype(np.int64, copy=False), narrowed(np.diff(edges))


def count_in_steps(ids: Ints, boundary: int, order: int) -> list[Level]:
    """For longer n-grams of narrow tokens: each sort extends them by a window."""
    volumes = first_tokens(ids, boundary, _PER_VOLUME)
    return _all_joined(list(in_threads(lambda each: _levels_from(ids, places_of(ids, each), boundary, order), volumes)))


def _levels_from(ids: Ints, positions: Ints, boundary: int, order: int) -> list[Level]:
    """Extend the n-gram at each position by as many tokens as fit, and tally the result."""
    bits, levels = boundary.bit_length(), list[Level]()
    keys = np.full(len(positions), EMPTY_CONTEXT, dtype=np.int64)
    while True:
        room, width = KEY_BITS - int(keys.max(initial=0)).bit_length(), order - len(levels)
        if is_last := width * bits <= room:
            _append_tokens(keys, ids, positions, range(len(levels), order), bits)
            keys.sort()
        else:  # the positions are needed again, so they ride in the keys
            width = max(1, (room - len(ids).bit_length()) // bits)
            _append_tokens(keys, ids, positions, range(len(levels), len(levels) + width), bits)
            keys, positions = sort_together(keys, positions)
        edges = run_edges(keys)
        keys = keys[edges[:-1]]
        grams = _unpack(keys, edges, width, boundary, levels)
        if is_last:
            return levels
        keys = grams.repeat(np.diff(edges))
        positions, keys = positions[keys != MISSING], keys[keys != MISSING]


def _append_tokens(keys: Ints, ids: Ints, positions: Ints, offsets: range, bits: int) -> None:
    for chunk in chunks(len(keys), CHUNK):
        part, places = keys[chunk], positions[chunk].astype(np.intp)
        for offset in offsets:
            part <<= bits
            part |= tokens_at(ids, places + offset)


def _unpack(windows: Ints, edges: Ints, width: int, boundary: int, levels: list[Level]) -> Ints:
    """Add the levels held in sorted windows. Gives each window's index in the last of them, or MISSING.

    Window i occurs from `edges[i]` to `edges[i + 1]`. Dropping the last token leaves the windows sorted, so shorter
    n-grams need no new sort.
    """
    bits = boundary.bit_length()
    tokens, contexts = windows & ((1 << bits) - 1), windows >> bits
    if width > 1:
        runs = run_edges(contexts)
        contexts = _unpack(contexts[runs[:-1]], edges[runs], width - 1, boundary, levels).repeat(np.diff(runs))
    grams = np.flatnonzero((tokens != boundary) & (contexts != MISSING)) if levels else np.arange(len(windows))
    keys = (contexts << bits | tokens)[grams].astype(key_type(len(levels[-1]) if levels else 1, bits), copy=False)
    levels.append(Level(keys, narrowed(np.diff(edges)[grams]), bits))
    indices = np.full(len(windows), MISSING, dtype=np.int64)
    indices[grams] = np.arange(len(grams))
    return indices


def _all_joined(volumes: list[list[Level]]) -> list[Level]:
    """It empties the volumes as it goes, to free their memory."""
    sizes, levels = [0] * len(volumes), []
    while volumes[0]:
        pieces = [each.pop(0) for each in volumes]
        level, sizes = joined(pieces, sizes, sum(map(len, pieces)), pieces[0].token_bits)
        levels.append(level)
    return levels
