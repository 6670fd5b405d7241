"""One phone: which screen it is shown, and what its messages may do."""

from dataclasses import dataclass
from typing import TypeVar

from lm.errors import InputError
from ngram_explorer.rooms import desk, explore, guess, joining, predict, write
from ngram_explorer.rooms.limits import MESSAGES, one_line
from ngram_explorer.rooms.screen import Aside, Heading, Message, Screen, say, waiting
from ngram_explorer.storage import polls, sentences
from ngram_explorer.storage.rooms import LAST_ID, Activity, Role, Room

Value = TypeVar("Value", int, str)
_SCREENS = {
    Activity.JOIN: lambda room, phone: waiting("You are in"),
    Activity.WRITE: write.screen,
    Activity.GUESS: guess.screen,
    Activity.PREDICT: predict.screen,
    Activity.EXPLORE: explore.screen,
}
_VOTES = {Activity.GUESS: guess.vote, Activity.PREDICT: predict.vote}
_NOT_IN = "You are not in that room, or your teacher has deleted it."
UNREADABLE = "The server could not read that. Reload the page, and try again."


@dataclass(frozen=True)
class Phone:
    """Any browser on the join page. The room's owner is a pupil there too, unless they ask for the desk."""

    id: str  # its visitor's
    code: str = ""
    wants_desk: bool = False

    def place(self) -> tuple[Room, Role] | None:
        """None whether or not the room exists, so that asking is no way to try codes."""
        room = Room.with_code(self.code)
        if room and self.wants_desk and room.owner == self.id:
            return room, Role.TEACHER
        return (room, role) if room and (role := room.role_of(self.id)) else None

    def screen(self) -> Screen:
        place = self.place()
        if self.wants_desk and not (place and place[1] is Role.TEACHER):
            return [Heading("Teacher's desk"), say("It opens only in the browser that started a room, while it lasts.")]
        if not place:
            return joining.code_screen(self.id, _NOT_IN if self.code else "")
        room, role = place
        if role is Role.TEACHER:
            return desk.screen(room)
        number = joining.pairing_number(room, self.id)
        pairing = f"To approve from this phone, press Approve on your computer and type {number[:4]} {number[4:]}."
        return [*_SCREENS[room.activity](room, self.id), Aside("I am the teacher", pairing)]

    def enter(self, message: Message, address: str) -> Room:
        if invitation := _field(message, "invitation", ""):
            return joining.enter_by_invitation(invitation, self.id)
        return joining.enter_by_code(_field(message, "text", "") or _field(message, "code", ""), self.id, address)

    def send(self, message: Message) -> None:
        """What was typed for one activity still arrives after the teacher has moved on to another."""
        if not (place := self.place()):
            raise InputError(_NOT_IN)
        (room, role), action, text = place, _field(message, "do", ""), _field(message, "text", "")
        if role is Role.TEACHER and action in ("approve", "remove"):
            desk.decide(room, action, *(_field(message, name, 0) for name in ("first", "last", "poll")))
            return
        MESSAGES.spend(self.id)
        if action == "write":
            sentences.add(room, self.id, _field(message, "receipt", "")[:40], one_line(text))
        elif action != "vote":
            raise InputError("Only the teacher can do that.")
        elif poll := polls.with_id(room, _field(message, "poll", 0)):
            _VOTES[poll.activity](poll, self.id, text, _field(message, "key", ""))
        else:
            raise polls.too_late()


def _field(message: Message, name: str, default: Value) -> Value:
    value = message.get(name, default)
    if isinstance(value, str) and isinstance(default, str):
        return value.encode(errors="replace").decode()  # JSON can hold half of a character
    if isinstance(value, int) and isinstance(default, int) and 0 <= value <= LAST_ID:
        return value
    raise InputError(UNREADABLE)
