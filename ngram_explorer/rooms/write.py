"""Write: the phones send sentences, and the projector shows the model of those that are approved."""

from dataclasses import replace

from ngram_explorer.labels import quantity
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms.limits import LONGEST_TEXT
from ngram_explorer.rooms.screen import Box, Heading, Item, Screen
from ngram_explorer.state.changes import OWN_TO_A_TEXT
from ngram_explorer.state.settings import DEFAULTS, Changes, Settings, names_in
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.storage import sentences
from ngram_explorer.storage.rooms import Approval, Room
from ngram_explorer.views.content import Content, Passage, Span
from ngram_explorer.views.playground import generated_text, rows_heatmap
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, Cell, Panel, View
from ngram_explorer.visit import Visit

_NEWEST = 40
_NOTES: dict[str, str] = {Approval.WAITING: "Waiting for your teacher", Approval.APPROVED: "✓ In the corpus"}


def screen(room: Room, phone: str) -> Screen:
    """A phone is shown its own sentences only."""
    box = Box("Your teacher sees it first, with no name.", "Send", {"do": "write"}, LONGEST_TEXT, "prose")
    own = [
        Item(each.text, _NOTES.get(each.state, "Your teacher left this one out"))
        for each in reversed(sentences.sent_by(room, phone))
    ]
    return [Heading("Write a sentence"), box, *own]


class ClassCorpus:
    """Holds the teacher's settings, but on all of the room's sentences. Their own corpus stays loaded."""

    def __init__(self, visit: Visit, room: Room) -> None:
        self._visit, self._room = visit, room

    @property
    def settings(self) -> Settings:
        own = self._visit.settings
        for_another_text = DEFAULTS.values([*OWN_TO_A_TEXT, *names_in("learning")])
        return own.changed(for_another_text | {"corpus": self._room.corpus, "hold_out": "none"})

    def change(self, changes: Changes) -> None:
        self._visit.change(changes)


def _written(experiment: Experiment) -> Content:
    documents = experiment.data.corpus.documents
    lines = [Passage([Span(text)]) for text in documents[: -_NEWEST - 1 : -1]]
    note = f"These are the newest {_NEWEST}." if len(documents) > _NEWEST else ""
    return Content(f"What it has read: {quantity(len(documents), 'sentence')}", note, lines=lines)


def _generated(experiment: Experiment) -> Content:
    return replace(generated_text(experiment), note="")


VIEW = View(
    "room-write",
    "Write",
    lambda experiment: Panel(
        "sliders sliders sliders / written heatmap text",
        {"written": Cell(_written), "heatmap": Cell(rows_heatmap, THE_MODEL), "text": Cell(_generated, THE_DRAW)},
        [TEMPERATURE, *experiment.fitted.spec.sliders],
        columns="28fr 36fr 36fr",
    ),
    owns=("selection",),
)
