"""The one SQLite file that holds what visitors bring: their texts, their rooms, and small notes."""

import functools
import json
import os
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import platformdirs

from lm.errors import InputError
from lm.reading import ReadOptions
from lm.reading.limits import MEGABYTE
from ngram_explorer.labels import megabytes
from ngram_explorer.storage.sources import File, GoneError, Source

FILE_NAME = "store.sqlite3"
_TEXTS_AND_NOTES = """
CREATE TABLE texts (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, weight INTEGER NOT NULL,
                    opened REAL NOT NULL);
CREATE INDEX texts_by_owner ON texts (owner);
CREATE TABLE files (text TEXT NOT NULL REFERENCES texts ON DELETE CASCADE, position INTEGER NOT NULL,
                    name TEXT NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, pasted INTEGER NOT NULL,
                    options TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (text, position));
CREATE TABLE notes (visitor TEXT NOT NULL, topic TEXT NOT NULL, value TEXT NOT NULL, opened REAL NOT NULL,
                    PRIMARY KEY (visitor, topic));
"""
_ROOMS = """
CREATE TABLE rooms (id TEXT PRIMARY KEY, owner TEXT NOT NULL UNIQUE, code TEXT NOT NULL UNIQUE,
                    invitation TEXT NOT NULL UNIQUE, is_locked INTEGER NOT NULL, activity TEXT NOT NULL,
                    explored TEXT NOT NULL, opened REAL NOT NULL);
CREATE TABLE phones (room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, visitor TEXT NOT NULL,
                     is_teachers INTEGER NOT NULL, PRIMARY KEY (room, visitor));
CREATE INDEX phones_by_visitor ON phones (visitor);
CREATE TABLE sentences (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
                        phone TEXT NOT NULL, receipt TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL,
                        UNIQUE (room, phone, receipt));
CREATE TABLE polls (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
                    activity TEXT NOT NULL, name TEXT NOT NULL, question TEXT NOT NULL, turn INTEGER NOT NULL,
                    is_revealed INTEGER NOT NULL, is_shown INTEGER NOT NULL, UNIQUE (room, activity, name));
CREATE TABLE votes (id INTEGER PRIMARY KEY AUTOINCREMENT, poll INTEGER NOT NULL REFERENCES polls ON DELETE CASCADE,
                    phone TEXT NOT NULL, answer TEXT NOT NULL, state TEXT NOT NULL, UNIQUE (poll, phone));
"""
_ADDED_BY_EACH_FORMAT = (_TEXTS_AND_NOTES, _ROOMS)
FORMAT = len(_ADDED_BY_EACH_FORMAT)
_HOUR, _DAY = 3600, 86_400
_LEAST_WEIGHT = 16 * 1024  # of a file, so that the limits also bound their number
_MOST_TEXTS = 200  # for each visitor
_NOTES_EACH, _NOTES_IN_ALL = 2 * MEGABYTE, 256 * MEGABYTE


@dataclass(frozen=True)
class Limits:
    in_all: int = 2048 * MEGABYTE
    each_visitor: int = 200 * MEGABYTE
    days: int = 90


class Store:
    """When it is full it refuses. Nothing is dropped but by its owner, or by going unopened for `limits.days`."""

    def __init__(self, folder: Path | None, limits: Limits, clock: Callable[[], float] = time.time) -> None:
        """With no folder, nothing is written to disk."""
        self.is_on_disk, self.limits, self.clock = folder is not None, limits, clock
        self._lock, self._tidied, self._is_in_transaction = threading.RLock(), 0.0, False
        try:
            if folder:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / FILE_NAME).touch(mode=0o600)
            path = folder / FILE_NAME if folder else ":memory:"
            self._database = sqlite3.connect(path, timeout=30, check_same_thread=False)
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"The store in {folder} cannot be opened: {error}. Set NGRAM_STORE to another folder, or to memory."
            ) from None
        self.tidy()

    def _prepare(self) -> None:
        (found,) = self._database.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise sqlite3.DatabaseError("it was written by a later release")
        for pragma in ("auto_vacuum = FULL", "secure_delete = ON", "foreign_keys = ON", "temp_store = MEMORY"):
            self._database.execute(f"PRAGMA {pragma}")
        (page,) = self._database.execute("PRAGMA page_size").fetchone()
        self._database.execute(f"PRAGMA max_page_count = {(self.limits.in_all + _NOTES_IN_ALL) // page}")
        if missing := "".join(_ADDED_BY_EACH_FORMAT[found:]):
            self._database.executescript(f"BEGIN IMMEDIATE; {missing} PRAGMA user_version = {FORMAT}; COMMIT;")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """No other thread uses the store meanwhile. One inside another is saved with it, or not at all."""
        with self._lock:
            if self.clock() - self._tidied > _HOUR:
                self.tidy()
            is_outermost, self._is_in_transaction = not self._is_in_transaction, True
            try:
                with self._database if is_outermost else nullcontext():
                    yield self._database
            except sqlite3.OperationalError as error:
                raise InputError(f"The server could not save this: {error}. Tell whoever runs it.") from None
            finally:
                self._is_in_transaction = not is_outermost

    def tidy(self) -> None:
        """Delete what has gone unopened for too long."""
        self._tidied = self.clock()
        with self.transaction() as database:
            for table in ("texts", "notes", "rooms"):
                database.execute(f"DELETE FROM {table} WHERE opened < ?", [self._tidied - self.limits.days * _DAY])

    def keep_longer(self, table: str, row_id: str, opened: float) -> None:
        """A text or a room has been opened, and is now kept for another `limits.days`."""
        if self.clock() - opened > _HOUR:
            with self.transaction() as database:
                database.execute(f"UPDATE {table} SET opened = ? WHERE id = ?", [self.clock(), row_id])

    def add_text(self, owner: str, source: Source) -> str:
        """The text's unguessable id. The same files, read in the same way, keep the id that they have."""
        weight = sum(max(_LEAST_WEIGHT, file.size) for file in source.files)
        with self.transaction() as database:
            own = self.texts_of(owner)
            for text_id, earlier in own.items():
                if earlier == source:
                    return text_id
            self._require_room(owner, weight, len(own))
            text_id = secrets.token_urlsafe(16)
            row = [text_id, owner, source.title, weight, self.clock()]
            database.execute("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", row)
            for position, file in enumerate(source.files):
                options = json.dumps(asdict(file.options))
                row = [text_id, position, file.name, file.version, file.size, file.pasted, options, file.load()]
                database.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        return text_id

    def _require_room(self, owner: str, weight: int, texts_owned: int) -> None:
        in_all, own = self._database.execute(
            "SELECT total(weight), total(weight * (owner = ?)) FROM texts", [owner]
        ).fetchone()
        if own + weight > self.limits.each_visitor or texts_owned >= _MOST_TEXTS:
            raise InputError(
                f"You can keep {_MOST_TEXTS} texts and {megabytes(self.limits.each_visitor)} in all, and this would "
                "be more. Delete one of your texts on the Corpus page."
            )
        if in_all + weight > self.limits.in_all:
            raise InputError(
                "The server is holding as much text as it can. Delete one of your texts on the Corpus page, "
                "or ask whoever runs it for more room."
            )

    def open_text(self, text_id: str) -> Source:
        """The text, which is now kept for another `limits.days`."""
        with self.transaction() as database:
            found = database.execute("SELECT title, opened FROM texts WHERE id = ?", [text_id]).fetchone()
            if not found:
                raise self._gone()
            self.keep_longer("texts", text_id, found[1])
            return self._source(text_id, found[0])

    def title_of(self, text_id: str) -> str | None:
        with self.transaction() as database:
            found = database.execute("SELECT title FROM texts WHERE id = ?", [text_id]).fetchone()
        return found[0] if found else None

    def texts_of(self, owner: str) -> dict[str, Source]:
        """Oldest first. Listing a text does not count as opening it."""
        with self._lock:
            rows = self._database.execute("SELECT id, title FROM texts WHERE owner = ? ORDER BY rowid", [owner])
            return {text_id: self._source(text_id, title) for text_id, title in rows.fetchall()}

    def _source(self, text_id: str, title: str) -> Source:
        rows = self._database.execute(
            "SELECT position, name, digest, size, pasted, options FROM files WHERE text = ? ORDER BY position",
            [text_id],
        )
        files = (
            File(name, digest, size, functools.partial(self._bytes, text_id, at), bool(pasted), _options(options))
            for at, name, digest, size, pasted, options in rows
        )
        return Source(title, tuple(files))

    def _bytes(self, text_id: str, position: int) -> bytes:
        with self.transaction() as database:
            found = database.execute("SELECT data FROM files WHERE text = ? AND position = ?", [text_id, position])
            for (data,) in found.fetchall():
                return data
        raise self._gone()

    def _gone(self) -> GoneError:
        if self.is_on_disk:
            cause = f"Its owner deleted it, or it went unopened for {self.limits.days} days."
        else:
            cause = "Its owner deleted it, or the server, which keeps texts in memory only, was restarted."
        return GoneError(
            f"The text behind this link is no longer on the server. {cause} Upload it again, or choose another corpus."
        )

    def delete_text(self, owner: str, text_id: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM texts WHERE id = ? AND owner = ?", [text_id, owner])

    def note(self, visitor: str, topic: str) -> Any:
        """What was last noted, or None."""
        with self.transaction() as database:
            where, key = "WHERE visitor = ? AND topic = ?", [visitor, topic]
            found = database.execute(f"SELECT value, opened FROM notes {where}", key).fetchone()
            if found and self.clock() - found[1] > _HOUR:
                database.execute(f"UPDATE notes SET opened = ? {where}", [self.clock(), *key])
        return json.loads(found[0]) if found else None

    def topics(self, visitor: str) -> list[str]:
        with self.transaction() as database:
            return [topic for (topic,) in database.execute("SELECT topic FROM notes WHERE visitor = ?", [visitor])]

    def set_note(self, visitor: str, topic: str, value: object) -> None:
        written = json.dumps(value)
        with self.transaction() as database:
            (others,) = database.execute(
                "SELECT total(length(topic) + length(value)) FROM notes WHERE visitor = ? AND topic != ?",
                [visitor, topic],
            ).fetchone()
            if others + len(written) > _NOTES_EACH:
                raise InputError("The server cannot remember any more for this browser. Use a private window.")
            database.execute("REPLACE INTO notes VALUES (?, ?, ?, ?)", [visitor, topic, written, self.clock()])


def _options(written: str) -> ReadOptions:
    return ReadOptions(**json.loads(written))


@functools.cache
def store() -> Store:
    """The store that the environment names. docs/hosting.md lists the settings."""
    place = os.environ.get("NGRAM_STORE") or platformdirs.user_data_dir("ngram-explorer", appauthor=False)
    in_memory = place == "memory"
    limits = Limits(
        int(os.environ.get("NGRAM_UPLOADS_MB", 512 if in_memory else Limits.in_all // MEGABYTE)) * MEGABYTE,
        int(os.environ.get("NGRAM_VISITOR_MB", Limits.each_visitor // MEGABYTE)) * MEGABYTE,
        int(os.environ.get("NGRAM_KEEP_DAYS", Limits.days)),
    )
    return Store(None if in_memory else Path(place).expanduser(), limits)
