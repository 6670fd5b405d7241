"""A text before it is read: one or several files, whose bytes are fetched only if they are not already counted."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, ReadOptions
from ngram_explorer.labels import megabytes

MOST_FILES = 200


class GoneError(InputError):
    """A link names a text that this server does not have."""


@dataclass(frozen=True)
class File:
    name: str
    version: str  # equal for equal contents, and new when a file is edited
    size: int
    load: Callable[[], bytes] = field(compare=False)
    pasted: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)  # what was chosen when it was uploaded

    @property
    def cache_key(self) -> Hashable:
        return self.name, self.version, self.pasted

    @classmethod
    def of(cls, name: str, data: bytes, pasted: bool = False) -> "File":
        return cls(name, hashlib.sha256(data).hexdigest(), len(data), lambda: data, pasted)


@dataclass(frozen=True)
class Source:
    title: str
    files: tuple[File, ...]

    @property
    def cache_key(self) -> Hashable:
        return tuple((file.cache_key, file.options) for file in self.files)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @classmethod
    def upload(cls, files: Sequence[tuple[str, bytes]], pasted: bool = False) -> "Source":
        check_upload([(name, len(data)) for name, data in files])
        title = files[0][0] if len(files) == 1 else f"{files[0][0]} and {len(files) - 1} more"
        return cls(title, tuple(File.of(name, data, pasted) for name, data in files))


def check_upload(sizes: Sequence[tuple[str, int]]) -> None:
    """Refuse all the files if any is beyond a limit, so that none is dropped from among them."""
    limit = megabytes(MAX_TEXT_BYTES)
    if not 1 <= len(sizes) <= MOST_FILES:
        raise InputError(f"That is {len(sizes):,} files. Upload from 1 to {MOST_FILES} at once.")
    for name, size in sizes:
        if size > MAX_TEXT_BYTES:
            raise InputError(f"{name} is {megabytes(size)}, which is over the limit of {limit}. Upload a part of it.")
    if sum(size for _, size in sizes) > MAX_TEXT_BYTES:
        raise InputError(f"That is more than {limit} in all, which is the limit. Choose fewer or shorter texts.")
