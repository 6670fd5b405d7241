"""From a tally to a transformer, in bits per character of the same held-out text."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

import lm
from lm.errors import InputError
from lm.sampling import LENGTH_CAP
from lm.seeds import numbered_seed
from lm.uncertainty import Interval
from ngram_explorer.figures.bars import ranking
from ngram_explorer.figures.style import DRAW, MODEL, NEUTRAL, TRAINING
from ngram_explorer.labels import ending_of, number, quantity, running, sentences
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.inference import NotYetError
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.results.scoreboard import Board, Entrant, size_of
from ngram_explorer.results.transformer import HOW_TO_ADD, transformer
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.storage.pretrained import installed
from ngram_explorer.views import captions, rival
from ngram_explorer.views.content import Content, Line, Passage, Span
from ngram_explorer.views.controls import More, WholeNumber
from ngram_explorer.views.drawing import PROMPT
from ngram_explorer.views.evaluation import with_held_out
from ngram_explorer.views.notes import not_paid_for, resampling_note
from ngram_explorer.views.passages import new_sample, tokens_for
from ngram_explorer.views.view import THE_DRAW, THE_MODEL, Cell, Panel, View, until

YOURS = "Your model"
_SAMPLE_CHARACTERS = 48


@dataclass(frozen=True)
class Row:
    name: str
    colour: str = TRAINING
    interval: Interval | None = None  # None: it has no score, or none yet
    size: str = ""
    time: str = ""
    remark: str = ""  # why it has no place in the ranking
    waiting: NotYetError | None = None
    write: Callable[[], tuple[lm.Sample, NotYetError | None]] | None = None


def _rounded(count: int) -> str:
    return f"{number(count / 1e6)} million" if count >= 1e6 else f"{count:,}"


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"trained in {number(seconds, 2)} s" if seconds >= 0.01 else "trained in under 0.01 s"


class Standings:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self.board = experiment, Board(experiment.settings)
        rows = [self._tried(name, self._entered, *each) for name, each in self.board.entrants().items()]
        rows += [self._tried("Transformer", self._transformer)] if installed() else []
        rows.append(self._tried(YOURS, self._yours))
        self.rows = sorted(rows, key=lambda row: row.interval.estimate if row.interval and not row.remark else math.inf)
        self.waiting = next((row.waiting for row in rows if row.waiting), None)

    @staticmethod
    def _tried(name: str, make: Callable[..., Row], *arguments: object) -> Row:
        try:
            return make(name, *arguments)
        except (StillTrainingError, NotYetError) as waiting:
            return Row(name, remark=str(waiting), waiting=NotYetError(str(waiting), 0.5))
        except InputError as error:
            return Row(name, remark=str(error))

    def _writing(self, model: lm.Model, data: Data) -> Callable[[], tuple[lm.Sample, None]]:
        experiment, tokens = self._experiment, tokens_for(data, _SAMPLE_CHARACTERS)
        seed, prompt = numbered_seed(experiment.settings.draw.seed, 0), experiment.settings.draw.prompt
        return lambda: (model.writer(seed, experiment.decoding, prompt, {}).write(tokens), None)

    def _entered(self, name: str, data: Data, enter: Callable[[], Entrant]) -> Row:
        entrant = enter()
        is_counted = isinstance(entrant.model, lm.NgramModel)
        colour = TRAINING if is_counted else MODEL if entrant.size else NEUTRAL
        interval, write = self.board.interval(self.board.bits(data, entrant)), self._writing(entrant.model, data)
        return Row(name, colour, interval, _rounded(entrant.size), _seconds(entrant.seconds), write=write)

    def _transformer(self, name: str) -> Row:
        experiment, found = self._experiment, transformer()
        interval, size = self.board.interval(self.board.transformer_bits(found)), _rounded(found.model.parameter_count)
        write = (lambda: experiment.transformer_writes(_SAMPLE_CHARACTERS // 4, {})) if experiment.may_prompt else None
        return Row(name, DRAW, interval, size, "trained elsewhere", write=write)

    def _yours(self, name: str) -> Row:
        fitted = self._experiment.fitted
        unpaid, write = not_paid_for(self.board.text_for(fitted.data)), self._writing(fitted.model, fitted.data)
        remark = f"Not ranked: it does not pay for {unpaid}." if unpaid else ""
        interval = self.board.interval(self.board.fitted_bits(fitted))
        return Row(name, NEUTRAL, interval, _rounded(size_of(fitted.model)), remark=remark, write=write)


def extent_note(board: Board) -> str:
    ruler = board.ruler
    extent = f"{quantity(int(ruler.lengths.sum()), 'character')} in {quantity(len(ruler.documents), 'document')}"
    return (
        f"Scored on a random sample of the held-out text: {extent}."
        if ruler.is_sample
        else f"Scored on all the held-out text: {extent}."
    )


def chart(experiment: Experiment) -> Content:
    standings = experiment.once(Standings)
    ranked = [(row, row.interval) for row in standings.rows if row.interval and not row.remark]
    few = next((interval for _, interval in ranked if interval.too_few), None)
    to_come = ", ".join(row.name for row in standings.rows if row.waiting)
    note = sentences(
        f"Still to come: {to_come}." if to_come else "",
        extent_note(standings.board),
        "Each model also pays for saying where a document ends.",
        resampling_note(few) if few else "Whiskers are 95% intervals.",
        "Those tuned on this text have a small head start." if "validation" in standings.board.data.parts else "",
    )
    drawn = ranking(
        [(row.name, row.colour, interval.estimate, interval.low, interval.high) for row, interval in ranked]
    )
    content = Content("Bits per character: fewer is better", note, figure=drawn, data=lambda: _numbers(standings))
    return until(standings.waiting, content)


def _numbers(standings: Standings) -> pd.DataFrame:
    columns = ["model", "bits per character", "low", "high", "size", "training time", "remark"]
    scored = [(row, row.interval) for row in standings.rows if row.interval]
    rows = [(row.name, each.estimate, each.low, each.high, row.size, row.time, row.remark) for row, each in scored]
    return pd.DataFrame(rows, columns=columns)


def _bits_text(row: Row) -> str:
    if not row.interval:
        return ""
    estimate, low, high = row.interval.estimate, row.interval.low, row.interval.high
    text = "∞" if math.isinf(estimate) else f"{estimate:.2f}"
    return text if low is None or high is None else f"{text} ({low:.2f} to {high:.2f})"


def details(experiment: Experiment) -> Content:
    standings, prompt = experiment.once(Standings), experiment.settings.draw.prompt
    lines: list[Line] = []
    waiting, texts = standings.waiting, []
    for row in standings.rows:
        facts = [_bits_text(row), f"size {row.size}" if row.size else "", row.time, row.remark]
        lines.append([Span(row.name, "given small"), Span("  " + " · ".join(filter(None, facts)), "faint small")])
        if row.write:
            sample, writing = row.write()
            waiting, written = writing or waiting, "".join(running(sample.text[len(prompt) :]))
            cut_off = "…" if sample.stop_reason == LENGTH_CAP else ""
            lines.append(Passage([Span(ending_of(prompt, 20), "faint"), Span(written + cut_off or "(empty)")]))
            texts.append((row.name, sample.text))
    about = HOW_TO_ADD
    if installed():
        about = (
            f"The transformer is {transformer().title}. {rival.UNFILTERED}"
            if experiment.may_prompt
            else f"{rival.CLOSED} {rival.HAS_READ_MORE}"
        )
    content = Content(
        "What each one writes",
        f"Size is the counts or parameters that it keeps. {about}",
        lines=lines,
        actions=[new_sample(experiment)],
        data=lambda: pd.DataFrame(texts, columns=["model", "text"]),
    )
    return until(waiting, content)


def _caption(experiment: Experiment) -> list[str]:
    yours = ", ".join(captions.model_caption(experiment))
    return [yours, f"{experiment.settings.tokens.merges} merges", *captions.draw_caption(experiment.settings)]


SCOREBOARD = View(
    "scoreboard",
    "Scoreboard",
    lambda experiment: with_held_out(
        experiment,
        Panel(
            "chart board / sliders board",
            {"chart": Cell(chart, THE_MODEL), "board": Cell(details, THE_DRAW)},
            [TEMPERATURE, *experiment.fitted.spec.sliders],
            columns="9fr 11fr",
            rows="minmax(0, 1fr) auto",
        ),
    ),
    lambda experiment: [
        replace(PROMPT, width=220),
        More([WholeNumber("merges", "Merges"), WholeNumber("seed", "Seed")]),
    ],
    owns=("learning",),
    caption=_caption,
)
