"""Where corpora come from: built-ins, files that a teacher has dropped in, and uploads."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, SUFFIXES, Reading, ReadOptions, read_bytes, read_documents, read_text
from ngram_explorer.paths import DATA
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.cache import CACHE
from ngram_explorer.storage.uploads import SHELF, UPLOAD_PREFIX, GoneError, Upload

FILE_PREFIX = "file:"
BUILT_IN = {
    "stories": ("Short stories (model-written)", "stories.txt"),
    "names": ("First names (US)", "names.txt"),
    "lesson": ("The lesson's nine sentences", "lesson-training.txt"),
    "captain": ("A captain's journal (model-written)", "voice-captain.txt"),
    "cook": ("A home cook (model-written)", "voice-cook.txt"),
    "python": ("Python's reference text", ""),
}
LESSON_TEST = "lesson-test.txt"
_NOT_CORPORA = {"README.md", LESSON_TEST, *(name for _, name in BUILT_IN.values())}


@dataclass(frozen=True)
class Source:
    title: str
    version: Hashable  # equal for equal contents, and new when a file is edited
    load: Callable[[], Upload]


@dataclass(frozen=True)
class Corpus:
    readings: dict[str, Reading]  # by file name
    documents: list[str]


def folders() -> list[Path]:
    """Where a teacher may put corpora, and lessons in a subfolder."""
    return [DATA, *(Path(name).expanduser() for name in [os.environ.get("NGRAM_CORPORA")] if name)]


def dropped_files() -> dict[str, Path]:
    return {
        FILE_PREFIX + path.name: path
        for folder in folders()
        for path in sorted(folder.glob("[!.~]*"))
        if not (folder is DATA and path.name in _NOT_CORPORA) and path.suffix.lower() in SUFFIXES and path.is_file()
    }


def catalogue() -> dict[str, str]:
    """The title of every corpus that is open to all visitors."""
    return {key: title for key, (title, _) in BUILT_IN.items()} | {k: p.name for k, p in dropped_files().items()}


def source(key: str) -> Source:
    if key.startswith(UPLOAD_PREFIX):
        return uploaded(SHELF.get(key))
    if key == "python":
        return Source(BUILT_IN[key][0], key, _python_reference)
    if key in BUILT_IN:
        return _on_disk(BUILT_IN[key][0], DATA / BUILT_IN[key][1])
    if path := dropped_files().get(key):
        return _on_disk(path.name, path)
    raise GoneError(f"This link names a corpus, “{key.removeprefix(FILE_PREFIX)}”, that is not on this server.")


def uploaded(upload: Upload) -> Source:
    return Source(upload.title, upload.digest, lambda: upload)


def _on_disk(title: str, path: Path) -> Source:
    def load() -> Upload:
        try:
            with path.open("rb") as file:
                return Upload.of([(path.name, file.read(MAX_TEXT_BYTES + 1))])
        except OSError as error:
            raise InputError(f"{path.name} cannot be opened: {error.strerror}.") from None

    status = path.stat()
    return Source(title, (str(path), status.st_mtime_ns, status.st_size), load)


def _python_reference() -> Upload:
    from pydoc_data.topics import topics

    # Some topics repeat others, and a repeated paragraph would leak from training into the held-out parts.
    paragraphs = dict.fromkeys(part for topic in topics.values() for part in topic.split("\n\n"))
    return Upload.of([("python-reference.txt", "\n\n".join(paragraphs).encode())], pasted=True)


def lesson_test_sentences() -> list[str]:
    return read_documents(DATA / LESSON_TEST, by="line")


def read_options(settings: Settings) -> ReadOptions:
    by, encoding, separator = (
        None if value == "auto" else value for value in (settings.cut, settings.encoding, settings.separator)
    )
    header_row = None if settings.header_row < 0 else settings.header_row
    column, sheet = settings.column or None, settings.sheet or None
    return ReadOptions(by, encoding, column, separator, sheet, header_row, settings.join_lines, settings.keep_gutenberg)


def read(origin: Source, options: ReadOptions) -> Corpus:
    return CACHE.get(("corpus", origin.version, options), lambda: _read(origin.load(), options))


def _read(upload: Upload, options: ReadOptions) -> Corpus:
    readings: dict[str, Reading] = {}
    length = 0
    for number, (name, data) in enumerate(upload.files, start=1):
        try:
            reading = read_text(data.decode(), options) if upload.pasted else read_bytes(data, name, options)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        readings[f"{name} ({number})" if name in readings else name] = reading
        length += sum(map(len, reading.documents))
        if length > MAX_TEXT_BYTES:
            raise InputError("These files hold more than 50 MB of text in all, which is the limit.")
    if length < 2:
        raise InputError(f"{upload.title}: one character is too short to count a single pair.")
    return Corpus(readings, [document for reading in readings.values() for document in reading.documents])
