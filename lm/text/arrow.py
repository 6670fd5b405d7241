"""In and out of Arrow, by its buffers. `pa.array` and `to_numpy` import pandas, which takes longer than a book does."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from lm.arrays import Ints, edges_of


def utf8(texts: Iterable[str], end: bytes = b"") -> tuple[bytes, Ints]:
    """The texts one after another, each with `end` added, and the edges between them."""
    encoded = list(map(str.encode, texts))
    return end.join([*encoded, b""]), edges_of(np.fromiter(map(len, encoded), np.int64, len(encoded)) + len(end))


def strings(data: bytes, edges: Ints) -> pa.Array:
    """What lies between each edge and the next, without a copy."""
    return pa.LargeStringArray.from_buffers(
        len(edges) - 1, pa.py_buffer(edges.astype(np.int64, copy=False)), pa.py_buffer(data)
    )


def numbers(array: pa.Array) -> Ints:
    return np.from_dlpack(array) if len(array) else np.empty(0, dtype=np.int64)
