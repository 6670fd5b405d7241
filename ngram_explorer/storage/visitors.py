"""One person, known by the random id in their cookie: their texts, and what the app remembers for them."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ngram_explorer.storage import corpora, sentences
from ngram_explorer.storage.corpora import UPLOAD_PREFIX
from ngram_explorer.storage.rooms import Room
from ngram_explorer.storage.sources import Source
from ngram_explorer.storage.store import store

COOKIE = "ngram_visitor"
_ID = re.compile(r"[\w-]{32}", re.ASCII)


@dataclass(frozen=True)
class Visitor:
    id: str

    @classmethod
    def of(cls, cookies: Mapping[str, str]) -> "Visitor":
        """The cookie's owner, or somebody new."""
        known = cookies.get(COOKIE, "")
        return cls(known if _ID.fullmatch(known) else secrets.token_urlsafe(24))

    @property
    def room(self) -> Room | None:
        """The one that they have started."""
        return Room.owned_by(self.id)

    def keep(self, source: Source) -> str:
        """Store an upload, and return its key."""
        return UPLOAD_PREFIX + store().add_text(self.id, source)

    def texts(self) -> dict[str, Source]:
        return {UPLOAD_PREFIX + text_id: source for text_id, source in store().texts_of(self.id).items()}

    def delete(self, key: str) -> None:
        store().delete_text(self.id, key.removeprefix(UPLOAD_PREFIX))

    def corpus_titles(self, in_use: list[str]) -> dict[str, str]:
        """What there is to choose from: everyone's corpora, their own, and those that a link has shown them."""
        titles = corpora.catalogue()
        opened = [topic.removeprefix("text ") for topic in store().topics(self.id)]
        written = [room.corpus] if (room := self.room) and sentences.tally(room).approved else []
        for key in dict.fromkeys([*self.texts(), *written, *opened, *in_use]):
            if title := corpora.private_title(key):
                numbered = (f"{title} ({copy})" if copy > 1 else title for copy in range(1, len(titles) + 2))
                titles[key] = next(each for each in numbered if each not in titles.values())
        return titles | {key: "(no longer available)" for key in in_use if key not in titles}

    def recall(self, kind: str, subject: str) -> Any:
        """`kind` is "text", "looks" or "game", of a corpus; "lesson" or "homework", of a lesson; "pin" or "host"."""
        return store().note(self.id, f"{kind} {subject}")

    def remember(self, kind: str, subject: str, value: object) -> None:
        if self.recall(kind, subject) != value:
            store().set_note(self.id, f"{kind} {subject}", value)
