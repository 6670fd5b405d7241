"""Which tokens a network treats alike: those whose embeddings point the same way."""

from collections.abc import Iterable, Sequence

import numpy as np

from lm.arrays import Floats, Ints, largest
from lm.errors import InputError, require_number
from lm.neural.weights import Weights


def directions(weights: Weights) -> Floats:
    """Each predictable token's embedding at length 1, so that the product of two is their cosine."""
    if "embeddings" not in weights:
        raise InputError("The table has no embeddings. Train a network, with at least one hidden unit.")
    embeddings = weights["embeddings"][:-1].astype(np.float64)
    return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True).clip(1e-30)


def neighbours(
    weights: Weights, token: int, how_many: int = 5, among: Sequence[int] | Ints | None = None
) -> list[tuple[int, float]]:
    """The ids of the other tokens with the largest cosines, and those cosines, nearest first."""
    vectors = directions(weights)
    require_number("A token's id", token, 0, len(vectors) - 1, whole=True)
    require_number("how_many", how_many, 0, np.inf, whole=True)
    others = np.setdiff1d(np.arange(len(vectors)) if among is None else among, [token]).astype(np.intp)
    cosines = vectors[others] @ vectors[token]
    return [(int(others[index]), float(cosines[index])) for index in largest(cosines, how_many)]


def embedding_maps(run: Iterable[Weights], tokens: Sequence[int] | Ints) -> list[Floats]:
    """For each checkpoint's weights, a point for each token, inside the unit circle.

    A map shows the directions on the plane in which they spread most. That plane can jump, so each map only turns
    part of the way to it from the one before. Later checkpoints never change an earlier map.
    """
    if not len(tokens):
        raise InputError("A map needs at least one token.")
    maps: list[Floats] = []
    for weights in run:
        vectors = directions(weights)[np.asarray(tokens)]
        vectors = np.pad(vectors, [(0, 0), (0, max(0, 2 - vectors.shape[1]))])
        centred = vectors - vectors.mean(axis=0)
        spread = centred.T @ centred + 1e-9 * np.eye(vectors.shape[1])
        if not maps:
            axes = np.linalg.eigh(spread).eigenvectors[:, :-3:-1]
        # One step of power iteration, then the nearest pair of perpendicular axes, which neither spins nor flips.
        left, _, right = np.linalg.svd(spread @ axes, full_matrices=False)
        axes = left @ right
        maps.append(vectors @ axes)
    return maps
