"""Uploaded and pasted text, held in memory under unguessable ids. Nothing is written to disk."""

import hashlib
import os
import secrets
import threading
import weakref
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES
from ngram_explorer.storage.cache import MEGABYTE

UPLOAD_PREFIX = "upload:"
MOST_FILES = 200
_LEAST_WEIGHT = 16 * 1024


class GoneError(InputError):
    """A link names a text that this server does not have."""


@dataclass(frozen=True)
class Upload:
    files: tuple[tuple[str, bytes], ...]  # name and contents
    digest: str  # equal uploads share their counts through this
    pasted: bool = False

    @classmethod
    def of(cls, files: Sequence[tuple[str, bytes]], pasted: bool = False) -> "Upload":
        if len(files) > MOST_FILES:
            raise InputError(f"That is {len(files)} files. Upload at most {MOST_FILES} at once.")
        if sum(len(data) for _, data in files) > MAX_TEXT_BYTES:
            raise InputError("That is more than 50 MB in all, which is the limit. Choose fewer or shorter texts.")
        fingerprints = [(name, hashlib.sha256(data).digest()) for name, data in files]
        return cls(tuple(files), hashlib.sha256(repr((pasted, fingerprints)).encode()).hexdigest(), pasted)

    @property
    def title(self) -> str:
        return self.files[0][0] + (f" and {len(self.files) - 1} more" if len(self.files) > 1 else "")

    @property
    def weight(self) -> int:
        return max(_LEAST_WEIGHT, sum(len(data) for _, data in self.files))


class Shelf:
    """When it is full, the oldest uploads that nobody is using make room. If they cannot, the new one is refused."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._uploads: OrderedDict[str, Upload] = OrderedDict()
        self._in_use: weakref.WeakKeyDictionary[object, set[str]] = weakref.WeakKeyDictionary()
        self._lock = threading.Lock()

    def add(self, upload: Upload, visitor: object) -> str:
        with self._lock:
            used = set().union(*self._in_use.values())
            spare = [key for key in self._uploads if key not in used]
            if upload.weight + self._weight(used) > self.budget:
                raise InputError("The server is holding as much text as it can. Try a shorter text, or try later.")
            excess = upload.weight + self._weight(self._uploads) - self.budget
            while excess > 0:
                excess -= self._uploads.pop(spare.pop(0)).weight
            key = UPLOAD_PREFIX + secrets.token_urlsafe(16)
            self._uploads[key] = upload
            self._in_use.setdefault(visitor, set()).add(key)
            return key

    def use(self, visitor: object, keys: Iterable[str]) -> None:
        """Protect these uploads, and no others, for as long as the visitor object lives."""
        with self._lock:
            self._in_use[visitor] = self._uploads.keys() & keys
            for key in self._in_use[visitor]:
                self._uploads.move_to_end(key)

    def get(self, key: str) -> Upload:
        upload = self._uploads.get(key)
        if upload is None:
            raise GoneError(
                "The text behind this link is no longer on the server. Uploads are kept in memory only, so a restart "
                "loses them. Upload it again, or choose another corpus."
            )
        return upload

    def _weight(self, keys: Iterable[str]) -> int:
        return sum(self._uploads[key].weight for key in keys)


SHELF = Shelf(int(os.environ.get("NGRAM_UPLOADS_MB", "512")) * MEGABYTE)
