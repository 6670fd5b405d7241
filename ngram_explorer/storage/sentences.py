"""The sentences that a room's phones have sent, and the corpus that the approved ones make."""

from dataclasses import replace
from typing import NamedTuple

from lm.errors import InputError
from lm.reading import ReadOptions
from ngram_explorer.storage.rooms import LAST_ID, Approval, Room, select
from ngram_explorer.storage.sources import File, GoneError, Source

TITLE, FILE_NAME = "The class's sentences", "class-sentences.txt"
MOST_IN_A_ROOM, MOST_FROM_A_PHONE, MOST_WAITING_FROM_A_PHONE = 3000, 100, 10


class Sentence(NamedTuple):
    id: int
    text: str
    state: str  # an Approval


class Tally(NamedTuple):
    waiting: int
    approved: int
    removed: int


def tally(room: Room) -> Tally:
    counts = dict(select("SELECT state, count(*) FROM sentences WHERE room = ? GROUP BY state", room.id))
    return Tally(*(counts.get(state, 0) for state in Approval))


def having(room: Room, state: Approval) -> list[Sentence]:
    """Oldest first."""
    return _where("room = ? AND state = ?", room.id, state)


def sent_by(room: Room, phone: str) -> list[Sentence]:
    return _where("room = ? AND phone = ?", room.id, phone)


def _where(condition: str, *values: object) -> list[Sentence]:
    rows = select(f"SELECT id, text, state FROM sentences WHERE {condition} ORDER BY id", *values)
    return list(map(Sentence._make, rows))


def add(room: Room, phone: str, receipt: str, text: str) -> None:
    """A phone that heard no reply sends again with the same receipt, and that adds nothing."""
    with room.changing(phone) as database:
        if _where("room = ? AND phone = ? AND receipt = ?", room.id, phone, receipt):
            return
        own, in_all = sent_by(room, phone), tally(room)
        if sum(each.state == Approval.WAITING for each in own) >= MOST_WAITING_FROM_A_PHONE:
            raise InputError(f"{MOST_WAITING_FROM_A_PHONE} of your sentences are waiting. Let your teacher catch up.")
        if len(own) >= MOST_FROM_A_PHONE:
            raise InputError(f"You have sent {MOST_FROM_A_PHONE} sentences, which is the limit for one phone.")
        if in_all.waiting + in_all.approved >= MOST_IN_A_ROOM:
            raise InputError(f"This room has {MOST_IN_A_ROOM:,} sentences, which is its limit.")
        row = [room.id, phone, receipt, text, Approval.WAITING]
        database.execute("INSERT INTO sentences VALUES (NULL, ?, ?, ?, ?, ?)", row)


def approve(room: Room, first: int = 0, last: int = LAST_ID) -> None:
    """Those that are waiting, from one id to another."""
    _update(room, "state = 'approved'", "state = 'waiting' AND id BETWEEN ? AND ?", first, last)


def remove(room: Room, sentence_id: int) -> None:
    """Its text is erased. The row stays, so that sending it again does not bring it back."""
    _update(room, "state = 'removed', text = ''", "id = ?", sentence_id)


def _update(room: Room, change: str, condition: str, *values: int) -> None:
    where, given = f"WHERE room = ? AND {condition}", [room.id, *values]
    with room.changing() as database:
        writers = [phone for (phone,) in database.execute(f"SELECT DISTINCT phone FROM sentences {where}", given)]
        database.execute(f"UPDATE sentences SET {change} {where}", given)
    room.tell(*writers)


def as_file(room: Room) -> bytes:
    return "".join(f"{each.text}\n" for each in having(room, Approval.APPROVED)).encode()


def corpus(room_id: str) -> Source:
    if not (room := Room.with_id(room_id)):
        raise GoneError("The room whose sentences this link names is no longer on the server. Choose another corpus.")
    if not (data := as_file(room)):
        raise InputError("The class has no approved sentence yet. Approve one, or choose another corpus.")
    line_by_line = ReadOptions(by="line", keep_gutenberg=True)
    return Source(TITLE, (replace(File.of(FILE_NAME, data, pasted=True), options=line_by_line),))
