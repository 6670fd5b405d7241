"""A tab's connection: the visit behind it, and what the browser has asked for and been told."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from lm.errors import InputError
from ngram_explorer.arrivals import Arrival, Role
from ngram_explorer.live import incoming
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state import links
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.sources import Source, check_upload
from ngram_explorer.views.captions import file_name
from ngram_explorer.views.view import View
from ngram_explorer.visit import Holder, Visit


def query_string(settings: Settings) -> str:
    query = links.to_query(settings)
    return f"?{urlencode(query)}" if query else ""


class Session:
    def __init__(self, visit: Visit) -> None:
        self.visit, self.id = visit, secrets.token_urlsafe(8)
        self.is_new = True  # until one run has ended; the browser may be older, and know better
        self.showing: tuple[Holder, View] | None = None  # the panel that messages are about
        self.link: Settings | None = None  # what Copy link gives
        self.arrival: Arrival | None = None  # an upload that waits for the visitor's answers
        self.uploads_taken = 0
        self.handled = 0
        self.pressed: deque[Callable[[], object]] = deque()  # buttons, which wait for values typed before them
        self.repeating: dict[str, Callable[[], object]] = {}  # buttons whose presses come as messages, by label
        self._downloads: deque[dict[str, str]] = deque(maxlen=8)
        self._lock = threading.Lock()  # a run that has been overtaken may still be at work

    def catch_up(self, posted: Mapping[str, Any] | None) -> None:
        """Do what the browser has asked for, once each and in order."""
        with self._lock:
            for message in posted["all"] if posted and posted.get("to") == self.id else []:
                if message["number"] > self.handled:
                    self.handled = message["number"]
                    with self.visit.noting_problems():
                        self._handle(message)
            while self.pressed:
                with self.visit.noting_problems():
                    self.pressed.popleft()()

    def _handle(self, message: Mapping[str, Any]) -> None:
        if "upload" in message:
            self.take_in(lambda: Source.upload(incoming.take(message["upload"])), Role(message["role"]))
        elif "unsent" in message:
            self.take_in(lambda: check_upload([(incoming.file_name(name), size) for name, size in message["unsent"]]))
        elif act := self.repeating.get(message.get("button", "")):
            act()
        elif self.showing and "changes" in message:
            holder, view = self.showing
            holder.change(message["changes"])
            if message["view"] == view.name and "press" in message:
                self._press(holder, view, *message["press"])
            if message["view"] == view.name and (cell := message.get("csv")):
                name = file_name(cell, view.caption(Experiment(holder.settings)))
                self.download(f"{view.name}/{cell}.csv", f"{name}.csv", holder.settings)

    def _press(self, holder: Holder, view: View, cell: str, label: str) -> None:
        experiment = Experiment(holder.settings, self.visit.visitor)
        cells = view.panel(experiment).cells
        for action in cells[cell].content(experiment).actions if cell in cells else ():
            if action.label == label and action.changes is not None:
                if action.looks_at_test:
                    experiment.looks.add_current()
                holder.change(action.changes)

    def take_in(self, fetch: Callable[[], Source | None], role: Role = Role.CORPUS) -> None:
        self.uploads_taken += 1
        self.arrival = None
        try:
            if source := fetch():
                self.arrival = Arrival(source, role)
        except InputError as error:
            raise InputError(f"{error} Nothing was changed.") from None
        if self.arrival and not self.arrival.doubtful:
            self.accept_arrival()

    def accept_arrival(self) -> None:
        arrival, self.arrival = self.arrival, None
        try:
            if arrival:
                arrival.accept(self.visit)
        except InputError as error:
            raise InputError(f"{error} Nothing was changed.") from None

    def download(self, path: str, name: str, settings: Settings) -> None:
        """Have the browser fetch a file. It is asked for here, after any value that was still being typed."""
        self._downloads.append(
            {"id": secrets.token_hex(4), "url": f"live/{path}{query_string(settings)}", "name": name}
        )

    def receipt(self) -> dict[str, object]:
        return {
            "session": self.id,
            "handled": self.handled,
            "address": query_string(self.visit.settings),
            "link": query_string(self.link or self.visit.settings),
            "downloads": list(self._downloads),
        }
