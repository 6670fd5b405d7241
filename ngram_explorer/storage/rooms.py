"""A room in the store: whose it is, how phones find it, which have joined, and what they are shown."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from lm.errors import InputError
from ngram_explorer.storage import signals
from ngram_explorer.storage.store import store

ROOM_PREFIX = "room:"  # of its corpus's key
MOST_ROOMS, MOST_PHONES = 1000, 500
CODE_LENGTH = 6
_CODE_LETTERS = "BCDFHJLMNPQRSTVWXZ"  # no vowels, so that no code is a word or holds an O or an I
LAST_ID = 2**63 - 1  # the largest that SQLite holds
EVERYONE, TEACHER = "everyone", "teacher"  # whom a change concerns, unless it is one phone


class Activity(StrEnum):
    JOIN = "join"
    WRITE = "write"
    GUESS = "guess"
    PREDICT = "predict"
    EXPLORE = "explore"


class Approval(StrEnum):
    """Of what a pupil has typed. Only the teacher and the writer see it until it is approved."""

    WAITING = "waiting"
    APPROVED = "approved"
    REMOVED = "removed"


class Role(StrEnum):
    PUPIL = "pupil"
    TEACHER = "teacher"  # a phone that the room's owner has paired


@dataclass(frozen=True)
class Room:
    """As it was when it was looked up."""

    id: str  # unguessable, as it opens the corpus
    owner: str
    code: str  # short, to be typed
    invitation: str  # unguessable, for the QR code
    is_locked: bool
    activity: Activity
    explored: dict[str, Any]  # see rooms/explore.py

    @classmethod
    def start(cls, owner: str) -> "Room":
        """A visitor has one room, so starting twice gives the same one."""
        with store().transaction() as database:
            if room := cls.owned_by(owner):
                return room
            taken = {code for (code,) in database.execute("SELECT code FROM rooms")}
            if len(taken) >= MOST_ROOMS:
                raise InputError(f"This server has {MOST_ROOMS:,} rooms, which is its limit. Tell whoever runs it.")
            code = next(code for code in iter(_random_code, None) if code not in taken)
            room = cls(secrets.token_urlsafe(16), owner, code, secrets.token_hex(6), False, Activity.JOIN, {})
            row = [room.id, owner, code, room.invitation, False, room.activity, "{}", store().clock()]
            database.execute("INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        return room

    @classmethod
    def owned_by(cls, visitor: str) -> "Room | None":
        return cls._where("owner = ?", visitor)

    @classmethod
    def with_id(cls, room_id: str) -> "Room | None":
        return cls._where("id = ?", room_id)

    @classmethod
    def with_code(cls, code: str) -> "Room | None":
        return cls._where("code = ?", code)

    @classmethod
    def with_invitation(cls, invitation: str) -> "Room | None":
        return cls._where("invitation = ?", invitation)

    @classmethod
    def last_joined_by(cls, visitor: str) -> "Room | None":
        return cls._where("id = (SELECT room FROM phones WHERE visitor = ? ORDER BY rowid DESC)", visitor)

    @classmethod
    def _where(cls, condition: str, value: str) -> "Room | None":
        with store().transaction() as database:
            found = database.execute(f"SELECT * FROM rooms WHERE {condition}", [value]).fetchone()
        if not found:
            return None
        room_id, owner, code, invitation, is_locked, activity, explored, opened = found
        store().keep_longer("rooms", room_id, opened)
        return cls(room_id, owner, code, invitation, bool(is_locked), Activity(activity), json.loads(explored))

    @property
    def corpus(self) -> str:
        """The key of its approved sentences."""
        return ROOM_PREFIX + self.id

    @contextmanager
    def changing(self, *concerned: str) -> Iterator[sqlite3.Connection]:
        """A transaction. Once it is saved, the teacher hears of it, and so do the phones that it concerns."""
        try:
            with store().transaction() as database:
                yield database
        except sqlite3.IntegrityError:
            raise InputError("This room has been deleted.") from None
        self.tell(TEACHER, *concerned)

    def tell(self, *concerned: str) -> None:
        signals.send(*((self.code, each) for each in concerned))

    def _set(self, column: str, value: object, *concerned: str) -> None:
        with self.changing(*concerned) as database:
            database.execute(f"UPDATE rooms SET {column} = ? WHERE id = ?", [value, self.id])

    def choose(self, activity: Activity) -> None:
        self._set("activity", activity, EVERYONE)

    def lock(self, is_locked: bool) -> None:
        self._set("is_locked", is_locked)

    def set_explored(self, explored: dict[str, Any]) -> None:
        self._set("explored", json.dumps(explored), *([EVERYONE] if self.activity is Activity.EXPLORE else []))

    def delete(self) -> None:
        with self.changing(EVERYONE) as database:
            database.execute("DELETE FROM rooms WHERE id = ?", [self.id])

    def phones(self, role: Role = Role.PUPIL) -> list[str]:
        query = "SELECT visitor FROM phones WHERE room = ? AND is_teachers = ?"
        return [visitor for (visitor,) in select(query, self.id, role is Role.TEACHER)]

    def role_of(self, phone: str) -> Role | None:
        """None if it has not joined."""
        for (is_teachers,) in select("SELECT is_teachers FROM phones WHERE room = ? AND visitor = ?", self.id, phone):
            return Role.TEACHER if is_teachers else Role.PUPIL
        return None

    def set_role(self, phone: str, role: Role) -> None:
        with self.changing(phone) as database:
            values = [role is Role.TEACHER, self.id, phone]
            database.execute("UPDATE phones SET is_teachers = ? WHERE room = ? AND visitor = ?", values)

    def admit(self, phone: str) -> None:
        """A phone that has joined before always gets back in."""
        with self.changing() as database:
            if self.role_of(phone):
                return
            if self.is_locked:
                raise InputError("This room is locked. Ask your teacher to unlock it.")
            if len(self.phones()) >= MOST_PHONES:
                raise InputError(f"This room is full: it holds {MOST_PHONES} phones.")
            database.execute("INSERT INTO phones VALUES (?, ?, 0)", [self.id, phone])


def select(query: str, *values: object) -> list[Any]:
    with store().transaction() as database:
        return database.execute(query, values).fetchall()


def _random_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(CODE_LENGTH))
