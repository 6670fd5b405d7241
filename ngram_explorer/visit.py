"""One open tab: its visitor, its page, and the settings that its address shows. Nothing here knows of Streamlit."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from lm.errors import InputError
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state import links
from ngram_explorer.state.changes import OWN_TO_A_TEXT, apply
from ngram_explorer.state.fields import written
from ngram_explorer.state.settings import DATA_GROUPS, DEFAULTS, Changes, Settings, names_in, starting_settings
from ngram_explorer.state.versions import view_today
from ngram_explorer.storage import corpora
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.view import Panel, View

# The room chooses what its page shows. This only says which settings belong in that page's address.
_PAGES = PAGES | {"Room": (View("room", "Room", lambda experiment: Panel("", {}), owns=("selection", "learning")),)}


class Holder(Protocol):
    """Whatever controls and panels show and change: a visit, a lesson's step, or an upload that is being checked."""

    @property
    def settings(self) -> Settings: ...

    def change(self, changes: Changes) -> None:
        """A bad value raises InputError and changes nothing."""


class Visit:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor, self.page = visitor, ""
        self.problem = ""  # why the last action was refused
        self._all = DEFAULTS  # with the settings of views that are not open, for when they are again
        self._tabs: dict[str, str] = {}

    @property
    def view(self) -> View | None:
        """None on the Lessons page."""
        return _view_on(self.page, self._all.display.view)

    @property
    def settings(self) -> Settings:
        """All that the page may draw from, and exactly what its address holds."""
        return self._all.only(self._own_groups)

    @property
    def _own_groups(self) -> tuple[str, ...]:
        return self.view.owns if self.view else ("place",)

    @property
    def experiment(self) -> Experiment:
        return Experiment(self.settings, self.visitor)

    @property
    def has_pin(self) -> bool:
        return bool(self._all.pin.pinned)

    def pin(self) -> None:
        self.change({"pinned": links.as_pin(self._all)})

    def choose_view(self, page: str, name: str) -> None:
        """For when that page is next opened."""
        self._tabs[page] = name
        if page == self.page:
            self.change({"view": name})

    def open(self, page: str, address: Mapping[str, str]) -> None:
        """The first address gives everything. Later, Back brings a page's view along, but not an old experiment."""
        if page == self.page:
            return
        is_first, self.page = not self.page, page
        named = address.get("view", "") if address else self._tabs.get(page, "")
        view = _view_on(page, view_today(named))
        linked = links.from_query(address, "" if not view else named if view.name == view_today(named) else view.name)
        self._all = (linked if is_first else self._all).changed({"view": view.name if view else ""})
        if address:
            self._all = replace(self._all, **{group: getattr(linked, group) for group in self._own_groups})
        self._settle()

    def change(self, changes: Changes) -> None:
        before = self._all
        after = apply(before, changes)
        if after.texts.corpus != before.texts.corpus:
            after = after.changed({**self._as_it_was_left(after.texts.corpus), **changes})
        with self.noting_problems():
            self._remember(before, after)
        self._all = after
        self._settle()

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problem = str(error)

    def _settle(self) -> None:
        views = _PAGES.get(self.page, ())
        self._tabs[self.page] = self.view.name if self.view and self.view is not views[0] else ""
        self._all = self._all.changed({"view": self._tabs[self.page]})
        if not self._all.pin.pinned:
            self._all = self._all.changed({"pinned": self.visitor.recall("pin", "") or ""})
        if "guessing" in self._own_groups and self._all.guessing == DEFAULTS.guessing:
            game = self.visitor.recall("game", self._all.texts.corpus)
            if game and game["data"] == _data_of(self._all):
                self._all = self._all.changed(links.parsed(game["place"]))

    def _as_it_was_left(self, corpus: str) -> Changes:
        own = links.parsed(self.visitor.recall("text", corpus) or {})
        if own.get("held_out") and not corpora.exists(str(own["held_out"])):
            return {name: value for name, value in own.items() if name not in ("held_out", *names_in("held_reading"))}
        return own

    def _remember(self, before: Settings, after: Settings) -> None:
        if before.pin != after.pin:
            self.visitor.remember("pin", "", after.pin.pinned)
        is_same_text = before.texts.corpus == after.texts.corpus
        if not is_same_text or _own_to_the_text(before) != _own_to_the_text(after):
            for each in [after] if is_same_text else [before, after]:
                self.visitor.remember("text", each.texts.corpus, _own_to_the_text(each))
        if before.guessing != after.guessing and _data_of(before) == _data_of(after):
            place = written(after.values(names_in("guessing")))
            self.visitor.remember("game", after.texts.corpus, {"data": _data_of(after), "place": place})

    def texts_in_use(self) -> list[str]:
        settings = self.settings
        authors = settings.attribution.keys if "attribution" in self._own_groups else []
        sides = [settings, links.from_pin(settings.pin.pinned)] if settings.pin.pinned else [settings]
        texts = [key for side in sides for key in (side.texts.corpus, side.texts.held_out)]
        return [key for key in (*texts, *authors) if key]

    def let_go_of_missing_texts(self) -> None:
        texts, authors = self._all.texts, self._all.attribution.keys
        if not corpora.exists(texts.corpus):
            self.change({"corpus": DEFAULTS.texts.corpus})
        elif texts.held_out and not corpora.exists(texts.held_out):
            self.change({"held_out": ""})
        if not all(map(corpora.exists, authors)):
            self.change({"authors": "|".join(filter(corpora.exists, authors)) or DEFAULTS.attribution.authors})

    def delete_text(self, key: str) -> None:
        self.visitor.delete(key)
        self.let_go_of_missing_texts()


def _view_on(page: str, name: str) -> View | None:
    views = _PAGES.get(page, ())
    return next((view for view in views if view.name == name), views[0] if views else None)


def _own_to_the_text(settings: Settings) -> dict[str, str]:
    differences = settings.differences(starting_settings(settings.texts.corpus))
    return written({name: differences[name] for name in OWN_TO_A_TEXT if name in differences})


def _data_of(settings: Settings) -> dict[str, str]:
    differences = settings.differences(DEFAULTS)
    return written({name: differences[name] for name in names_in(*DATA_GROUPS) if name in differences})
