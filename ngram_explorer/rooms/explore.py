"""Explore: the phones get a link to the teacher's view. A link opens its texts, so an upload needs a yes first."""

from collections.abc import Sequence
from dataclasses import dataclass

from ngram_explorer.rooms.screen import Heading, Link, Screen, say, waiting
from ngram_explorer.storage import corpora
from ngram_explorer.storage.rooms import Room


@dataclass(frozen=True)
class Destination:
    title: str
    address: str  # relative to the app
    texts: Sequence[str]  # the keys of all that the address opens

    def unshared(self, room: Room) -> list[str]:
        shared = [room.corpus, *room.explored.get("shared", [])]
        return [key for key in dict.fromkeys(self.texts) if corpora.is_private(key) and key not in shared]

    def send(self, room: Room, sharing: bool = False) -> None:
        """Without `sharing`, a view of a text that was not shared before leaves the phones with the link they have."""
        unshared = self.unshared(room)
        explored = {"title": self.title, "address": self.address, "shared": room.explored.get("shared", []) + unshared}
        if (sharing or not unshared) and explored != room.explored:
            room.set_explored(explored)


def screen(room: Room, phone: str) -> Screen:
    if not room.explored:
        return waiting("Explore")
    return [
        Heading("Explore"),
        say("Open your teacher's view, and try it yourself. What you change there changes nothing for anyone else."),
        Link(f"Open {room.explored['title']}", room.explored["address"]),
        say("It opens in a new tab. Come back to this one for the next activity.", "quiet"),
    ]
