"""How a phone gets into a room, and how the teacher's own phone becomes a desk."""

import hashlib
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from lm.errors import InputError
from ngram_explorer import network
from ngram_explorer.rooms.limits import WRONG_CODES, WRONG_CODES_AT_AN_ADDRESS
from ngram_explorer.rooms.screen import Box, Button, Buttons, Heading, Screen, say
from ngram_explorer.storage.rooms import CODE_LENGTH, Role, Room


def class_address(app_url: str, listening_on: str | None) -> str | None:
    """The app's address as phones can open it, given the teacher's. None if they cannot."""
    url = urlsplit(app_url)
    if not _is_this_computer(url.hostname or "localhost"):
        return app_url  # also behind a proxy, where the server itself listens on loopback
    if listening_on in (None, "", "0.0.0.0", "::"):
        listening_on = next((address.ip for address in network.addresses()), "localhost")
    if not listening_on or _is_this_computer(listening_on):
        return None
    host = f"[{listening_on}]" if ":" in listening_on else listening_on
    return url._replace(netloc=f"{host}:{url.port}" if url.port else host).geturl()


def _is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def code_screen(phone: str, notice: str = "") -> Screen:
    screen: Screen = [Heading("Join a room"), *([say(notice, "status")] if notice else [])]
    screen.append(Box("The code on the big screen", "Join", {"do": "enter"}, 20, "code"))
    if room := Room.last_joined_by(phone):
        screen.append(Buttons([Button(f"Back to room {room.code}", {"do": "enter", "code": room.code})], "choices"))
    return screen


def enter_by_code(typed: str, phone: str, address: str) -> Room:
    """Past a limit the right code is refused too, or the limit would stop no guessing. Members still get back in."""
    code = re.sub(r"[\W_]", "", typed).upper()
    if len(code) != CODE_LENGTH:
        raise InputError(f"A room's code is {CODE_LENGTH} letters. Look at the big screen.")
    room = Room.with_code(code)
    if room and room.role_of(phone):
        return room
    WRONG_CODES.require(phone)
    WRONG_CODES_AT_AN_ADDRESS.require(address)
    if not room:
        WRONG_CODES.spend(phone)
        WRONG_CODES_AT_AN_ADDRESS.spend(address)
        raise InputError(f"There is no room {code}. Check the code on the big screen.")
    room.admit(phone)
    return room


def enter_by_invitation(invitation: str, phone: str) -> Room:
    """It is too long to guess, so it needs no limit, and works whatever others at the same address have typed."""
    if not (room := Room.with_invitation(invitation)):
        raise InputError("That room is no longer on the server. Type the code that is on the big screen.")
    room.admit(phone)
    return room


def pairing_number(room: Room, phone: str) -> str:
    """The phone shows it and the room's owner types it. Seeing it typed is no use to any other phone."""
    digest = hashlib.sha256(f"{room.owner} {room.id} {phone}".encode()).digest()
    return f"{int.from_bytes(digest) % 10**8:08}"


def pair(room: Room, typed: str) -> None:
    number = re.sub(r"\D", "", typed)
    phones = [phone for role in Role for phone in room.phones(role) if pairing_number(room, phone) == number]
    if len(phones) != 1:
        raise InputError("No phone in this room shows that number. Join on your phone, and press “I am the teacher”.")
    room.set_role(phones[0], Role.TEACHER)


def unpair_all(room: Room) -> None:
    for phone in room.phones(Role.TEACHER):
        room.set_role(phone, Role.PUPIL)
