"""The questions that a room has been asked, and each phone's one vote on each."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from lm.errors import InputError
from ngram_explorer.storage.rooms import EVERYONE, LAST_ID, Activity, Approval, Room, select

MOST_KEPT = 100  # for each activity; those asked longest ago go first


class Answer(NamedTuple):
    """All the votes for one text."""

    id: int  # of the first
    text: str
    state: str  # an Approval
    votes: int


@dataclass(frozen=True)
class Poll:
    room: Room
    id: int
    activity: Activity
    name: str
    question: dict[str, Any]  # with its truth, so it is never sent as it is
    is_revealed: bool  # the truth is out, and voting is over
    is_shown: bool  # the answers so far are on the projector

    def reveal(self) -> None:
        with self.room.changing(EVERYONE) as database:
            database.execute("UPDATE polls SET is_revealed = 1 WHERE id = ?", [self.id])

    def show(self, is_shown: bool) -> None:
        with self.room.changing() as database:
            database.execute("UPDATE polls SET is_shown = ? WHERE id = ?", [is_shown, self.id])

    def vote(self, phone: str, answer: str, needs_approval: bool) -> None:
        """It replaces the phone's earlier vote. What the teacher decided about the same text holds for it too."""
        with self.room.changing(phone) as database:
            if self.vote_of(phone) == answer:
                return
            if not select("SELECT 1 FROM polls WHERE id = ? AND NOT is_revealed", self.id):
                raise too_late()
            decided = select("SELECT state FROM votes WHERE poll = ? AND answer = ? LIMIT 1", self.id, answer)
            state = decided[0][0] if decided else Approval.WAITING if needs_approval else Approval.APPROVED
            database.execute("REPLACE INTO votes VALUES (NULL, ?, ?, ?, ?)", [self.id, phone, answer, state])

    def vote_of(self, phone: str) -> str | None:
        found = select("SELECT answer FROM votes WHERE poll = ? AND phone = ?", self.id, phone)
        return found[0][0] if found else None

    def answers(self) -> list[Answer]:
        """Oldest first."""
        query = "SELECT min(id), answer, state, count(*) FROM votes WHERE poll = ? GROUP BY answer ORDER BY 1"
        return list(map(Answer._make, select(query, self.id)))

    def counts(self, state: Approval | None = None) -> Counter[str]:
        return Counter({each.text: each.votes for each in self.answers() if state in (None, each.state)})

    def approve(self, first: int = 0, last: int = LAST_ID) -> None:
        """The answers that are waiting, from one id to another."""
        self._decide(Approval.APPROVED, "state = 'waiting' AND id BETWEEN ? AND ?", first, last)

    def remove(self, answer_id: int) -> None:
        """Its votes still count, but its text is not shown."""
        self._decide(Approval.REMOVED, "id = ?", answer_id)

    def _decide(self, state: Approval, condition: str, *values: int) -> None:
        chosen = f"SELECT answer FROM votes WHERE poll = ? AND {condition}"
        with self.room.changing() as database:
            query = f"UPDATE votes SET state = ? WHERE poll = ? AND answer IN ({chosen})"
            database.execute(query, [state, self.id, self.id, *values])


def too_late() -> InputError:
    return InputError("That came too late to count: the question is closed.")


def ask(room: Room, activity: Activity, name: str, question: dict[str, Any], is_revealed: bool = False) -> None:
    """It becomes the activity's current question. One that was asked before under this name has its votes again."""
    mine, key = "room = ? AND activity = ?", [room.id, activity]
    with room.changing(EVERYONE) as database:
        (turn,) = database.execute(f"SELECT coalesce(max(turn), 0) + 1 FROM polls WHERE {mine}", key).fetchone()
        database.execute(
            "INSERT INTO polls VALUES (NULL, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT (room, activity, name) "
            "DO UPDATE SET turn = excluded.turn, is_revealed = excluded.is_revealed, is_shown = 0",
            [*key, name, json.dumps(question), turn, is_revealed],
        )
        oldest = f"SELECT id FROM polls WHERE {mine} ORDER BY turn DESC LIMIT -1 OFFSET {MOST_KEPT}"
        database.execute(f"DELETE FROM polls WHERE id IN ({oldest})", key)


def forget(room: Room, activity: Activity, name_start: str = "") -> None:
    """Delete questions, with their votes."""
    with room.changing(EVERYONE) as database:
        query = "DELETE FROM polls WHERE room = ? AND activity = ? AND substr(name, 1, ?) = ?"
        database.execute(query, [room.id, activity, len(name_start), name_start])


def asked(room: Room, activity: Activity) -> list[Poll]:
    """In the order of asking."""
    return _where(room, "activity = ? ORDER BY turn", activity)


def current(room: Room, activity: Activity | None = None) -> Poll | None:
    """The last to be asked in an activity, which by default is the one that the phones show."""
    return next(iter(_where(room, "activity = ? ORDER BY turn DESC LIMIT 1", activity or room.activity)), None)


def is_kept(room: Room, name: str) -> bool:
    return bool(_where(room, "name = ?", name))


def with_id(room: Room, poll_id: int) -> Poll | None:
    return next(iter(_where(room, "id = ?", poll_id)), None)


def _where(room: Room, condition: str, value: object) -> list[Poll]:
    rows = select(f"SELECT * FROM polls WHERE room = ? AND {condition}", room.id, value)
    return [
        Poll(room, poll_id, Activity(activity), name, json.loads(question), bool(is_revealed), bool(is_shown))
        for poll_id, _, activity, name, question, _, is_revealed, is_shown in rows
    ]
