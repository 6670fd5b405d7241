"""Counting, one pair at a time."""

import lm
from lm.errors import InputError
from lm.ngram.transitions import pair_positions, tally_so_far
from lm.text.encoded import Text
from lm.text.vocabulary import Vocabulary
from ngram_explorer.figures.heatmap import transition_heatmap
from ngram_explorer.labels import token_labels
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.settings import limits
from ngram_explorer.state.sliders import Slider
from ngram_explorer.state.units import UNITS
from ngram_explorer.views.content import Content, Line, Passage, Span
from ngram_explorer.views.controls import TextBox
from ngram_explorer.views.view import Cell, Panel, View

_LETTERS_EXAMPLE, _WORDS_EXAMPLE = "the cat sat on the mat", "the cat saw the dog and the cat saw the bird"


class Tally:
    """The typed text, or else the lesson's sentences or an example, counted up to one pair."""

    def __init__(self, experiment: Experiment) -> None:
        data, settings = experiment.data, experiment.settings
        tokeniser = lm.Tokeniser(settings.tokens.unit, settings.tokens.lowercase)
        self.is_example = False
        if settings.walk.walk:
            documents = [settings.walk.walk]
        elif data.plan.rule is Rule.LESSON and not tokeniser.rules.keeps_spaces:
            documents = data.training.documents
        else:
            documents, self.is_example = [_LETTERS_EXAMPLE if tokeniser.by_characters else _WORDS_EXAMPLE], True
        if tokeniser.unit == "subword":  # the corpus's own, but only those that occur
            types = sorted(set(data.vocab.tokeniser.tokens(documents[0])))
            self.text = Text(documents, Vocabulary(types, data.vocab.tokeniser, settings.tokens.markers, unknown=False))
        else:
            self.text = Text.for_training(documents, tokeniser, settings.tokens.markers, unknown=False)
        self.seconds = pair_positions(self.text).tolist()[: int(limits("walked")[1])]
        if not self.seconds:
            raise InputError("Type at least two tokens, to make a pair.")
        self.pairs = min(settings.walk.walked, len(self.seconds))
        self.latest = self.seconds[self.pairs - 1] if self.pairs else None
        self.counts = tally_so_far(self.text, self.pairs)


def _style(position: int, latest: int | None) -> str:
    if latest in (position, position + 1):
        return "chip large focus"
    return "chip large faint" if position > (latest or 0) else "chip large"


def text_so_far(experiment: Experiment) -> Content:
    tally = experiment.once(Tally)
    text, vocab = tally.text, tally.text.vocab
    lines: list[Line] = []
    if tally.latest is not None:
        pair = text.ids[tally.latest - 1 : tally.latest + 1]
        (first, second), count = token_labels(vocab, pair), tally.counts[tuple(pair)]
        lines.append([Span(f"“{second}” follows “{first}”: add one to that cell, making {count}.", "given")])
    for start, stop in zip(text.edges.tolist(), text.edges[1:].tolist(), strict=False):
        shown = range(start + (not vocab.markers), stop)
        labels = token_labels(vocab, text.ids[shown.start : stop])
        lines.append(Passage(Span(label, _style(at, tally.latest)) for at, label in zip(shown, labels, strict=True)))
    note = "This is an example, not your corpus." if tally.is_example else ""
    if tally.pairs == len(tally.seconds):
        note = "That was the last pair. The table is the finished model."
    return Content(f"Pair {tally.pairs} of {len(tally.seconds)}", note, lines=lines)


def table_so_far(experiment: Experiment) -> Content:
    tally = experiment.once(Tally)
    text, vocab, latest = tally.text, tally.text.vocab, tally.latest
    rows = [vocab.bos] * vocab.markers + list(range(len(vocab.types)))
    most = max(3, int(tally_so_far(text, len(tally.seconds)).max()))
    selected = (None, None) if latest is None else (rows.index(text.ids[latest - 1]), int(text.ids[latest]))
    labels, counts = (token_labels(vocab, ids) for ids in (rows, range(vocab.size))), tally.counts[rows, : vocab.size]
    drawn = transition_heatmap(
        next(labels), next(labels), counts, None, "count", most=most, most_numbered=24, selected=selected
    )
    return Content("The bigram counts so far", figure=drawn)


def _panel(experiment: Experiment) -> Panel:
    stops = tuple(range(len(experiment.once(Tally).seconds) + 1))
    return Panel(
        "sliders tally / text tally",
        {"text": Cell(text_so_far, {"walked"}), "tally": Cell(table_so_far, {"walked"})},
        [Slider("walked", "Pairs counted", stops, "", playable=True)],
        columns="2fr 3fr",
    )


WALK = View(
    "walk",
    "Step by step",
    _panel,
    lambda experiment: [
        TextBox("walk", "Your own short text", 420, "Type a few words to count instead of the example")
    ],
    owns=("walk",),
    caption=lambda each: [f"counting by {UNITS[each.settings.tokens.unit].title.lower()}"],
)
