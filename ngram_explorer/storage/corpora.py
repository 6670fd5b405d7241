"""Find a text by its key: a built-in, a file that a teacher has dropped in, an upload, or a room's sentences."""

import functools
import os
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, SUFFIXES
from ngram_explorer.paths import DATA
from ngram_explorer.storage import sentences
from ngram_explorer.storage.rooms import ROOM_PREFIX, Room
from ngram_explorer.storage.sources import File, GoneError, Source
from ngram_explorer.storage.store import store

FILE_PREFIX, UPLOAD_PREFIX = "file:", "upload:"
BUILT_IN = {
    "stories": ("Short stories (model-written)", "stories.txt"),
    "names": ("First names (US)", "names.txt"),
    "lesson": ("The lesson's nine sentences", "lesson-training.txt"),
    "captain": ("A captain's journal (model-written)", "voice-captain.txt"),
    "cook": ("A home cook (model-written)", "voice-cook.txt"),
    "python": ("Python's reference text", ""),
}
AUTHOR_NAMES = {"stories": "Short stories", "captain": "A captain's journal", "cook": "A home cook"}
LENT: LRUCache[str, Source] = LRUCache(16)  # uploads, in a process that draws frames and has no store
_LESSON_TEST = "lesson-test.txt"
_NOT_CORPORA = {"README.md", _LESSON_TEST, *(name for _, name in BUILT_IN.values())}


def folders() -> list[Path]:
    """Where a teacher may put corpora, and lessons in a subfolder."""
    return [DATA, *(Path(name).expanduser() for name in [os.environ.get("NGRAM_CORPORA")] if name)]


def dropped_files() -> dict[str, Path]:
    found: dict[str, Path] = {}
    for folder in folders():
        with suppress(OSError), os.scandir(folder) as entries:
            others = _NOT_CORPORA if folder is DATA else ()
            names = [each.name for each in entries if each.name not in others and _is_text(each)]
            found |= {FILE_PREFIX + name: folder / name for name in sorted(names, key=os.path.normcase)}
    return found


def _is_text(entry: os.DirEntry[str]) -> bool:
    return entry.name[0] not in ".~" and entry.name.lower().endswith(SUFFIXES) and entry.is_file()


def catalogue() -> dict[str, str]:
    """The title of every corpus that is open to all visitors."""
    return {key: title for key, (title, _) in BUILT_IN.items()} | {k: p.name for k, p in dropped_files().items()}


def source(key: str) -> Source:
    if lent := LENT.get(key):
        return lent
    if key.startswith(UPLOAD_PREFIX):
        return store().open_text(key.removeprefix(UPLOAD_PREFIX))
    if key.startswith(ROOM_PREFIX):
        return sentences.corpus(key.removeprefix(ROOM_PREFIX))
    if key == "python":
        return _python_reference()
    if key in BUILT_IN:
        return _on_disk(BUILT_IN[key][0], DATA / BUILT_IN[key][1])
    if path := dropped_files().get(key):
        return _on_disk(path.name, path)
    raise GoneError(f"This link names a corpus, “{key.removeprefix(FILE_PREFIX)}”, that is not on this server.")


def is_private(key: str) -> bool:
    """Only those who are given its key can read it."""
    return key.startswith((UPLOAD_PREFIX, ROOM_PREFIX))


def private_title(key: str) -> str | None:
    """None if there is no such private text."""
    if key.startswith(ROOM_PREFIX):
        return sentences.TITLE if Room.with_id(key.removeprefix(ROOM_PREFIX)) else None
    return store().title_of(key.removeprefix(UPLOAD_PREFIX)) if is_private(key) else None


def exists(key: str) -> bool:
    return private_title(key) is not None if is_private(key) else key in catalogue()


def lesson_test_sentences() -> Source:
    return _on_disk(_LESSON_TEST, DATA / _LESSON_TEST)


def _on_disk(title: str, path: Path) -> Source:
    def load() -> bytes:
        try:
            with path.open("rb") as file:
                return file.read(MAX_TEXT_BYTES + 1)
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from None

    status = path.stat()
    return Source(title, (File(path.name, f"{path} {status.st_mtime_ns} {status.st_size}", status.st_size, load),))


@functools.cache
def _python_reference() -> Source:
    from pydoc_data.topics import topics

    # Some topics repeat others, and a repeated paragraph would leak from training into the held-out parts.
    paragraphs = dict.fromkeys(part for topic in topics.values() for part in topic.split("\n\n"))
    return Source(BUILT_IN["python"][0], (File.of("python-reference.txt", "\n\n".join(paragraphs).encode(), True),))
