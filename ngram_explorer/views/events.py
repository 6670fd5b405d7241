"""A loss, opened up: one sentence token by token, and the held-out text's biggest surprises."""

import math

import pandas as pd

import lm
from lm.scoring import Event
from lm.text.vocabulary import Vocabulary
from ngram_explorer.figures.style import HELD_OUT, tint
from ngram_explorer.labels import from_log, log_text, log_unit, number, percent, phrase, quantity, sentences, visible
from ngram_explorer.results.data import per_data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted
from ngram_explorer.views import captions
from ngram_explorer.views.content import LOSS_SWITCH, Content, Line, Passage, Span
from ngram_explorer.views.controls import TextBox
from ngram_explorer.views.notes import conventions, unknown_note
from ngram_explorer.views.passages import excerpt
from ngram_explorer.views.view import THE_MODEL, Cell, Panel, View

_TERMS_WRITTEN = 12


def _scored_sentence(experiment: Experiment) -> tuple[lm.Score, list[Event]]:
    data = experiment.data
    documents = (data.held_out_text if data.can_evaluate else data.training).documents
    example = next((each for each in documents[:200] if 15 < len(each) < 50), documents[0][:80])
    score = experiment.model.score([experiment.settings.sentence.sentence or example])
    return score, [score.event(index) for index in range(score.text.event_count)]


def _event_name(vocab: Vocabulary, event: Event) -> str:
    token = visible(event.token)
    name = f"P({token} | {phrase(event.context, vocab)})" if event.context else f"P({token})"
    return name if event.known else f"{name} (unknown)"


def coloured_sentence(experiment: Experiment) -> Content:
    (score, events), vocab, settings = experiment.once(_scored_sentence), experiment.data.vocab, experiment.settings
    darkest = max(1.0, 1.5 * math.log(vocab.size))
    chips = [
        Span(
            visible(event.token),
            "chip large",
            f"{_event_name(vocab, event)} = {number(event.probability)}",
            tint=tint(HELD_OUT, 0.8 * min(1, event.loss / darkest)),
        )
        for event in events
    ]
    factors = [number(event.probability) for event in events[:_TERMS_WRITTEN]]
    logs = [f"({log_text(-event.loss, settings)})" for event in events[:_TERMS_WRITTEN]]
    if len(events) > _TERMS_WRITTEN:
        factors, logs = [*factors, f"… ({len(events) - _TERMS_WRITTEN} more)"], [*logs, "…"]
    lines: list[Line] = [
        Passage(chips),
        [Span("Product", "tag"), Span(f"{' × '.join(factors)} = "), Span(from_log(score.log_probability), "given")],
        [
            Span("Sum of logs", "tag"),
            Span(f"{' + '.join(logs)} = "),
            Span(log_text(score.log_probability, settings, 4), "given"),
        ],
        [
            Span("Loss", "tag"),
            Span(f"{log_text(abs(score.log_probability), settings, 4)} / {quantity(len(events), 'event')} = "),
            Span(f"{log_text(score.loss, settings)} {log_unit(settings)} per token", "given"),
            Span(
                f", a perplexity of {number(score.perplexity, 4)}" if settings.display.loss_in == "perplexity" else ""
            ),
        ],
    ]
    note = sentences(
        unknown_note(vocab, settings.sentence.sentence) or f"{percent(score.unknown_rate)} of the tokens are unknown.",
        "A probable sentence need not be a true one.",
    )
    return Content("Stronger colour, bigger surprise", note, lines=lines, switch=LOSS_SWITCH)


def sentence_table(experiment: Experiment) -> Content:
    rows = [
        (_event_name(experiment.data.vocab, event), event.probability, experiment.in_log_units(event.loss))
        for event in experiment.once(_scored_sentence)[1]
    ]
    return Content("Every event", table=pd.DataFrame(rows, columns=["Event", "Probability", "Surprisal"]))


@per_data
def _most_surprising(fitted: Fitted) -> list[Event]:
    return fitted.score(fitted.data.held_out).most_surprising(30)


def surprises(experiment: Experiment) -> Content:
    data, rows = experiment.data, []
    for event in _most_surprising(experiment.fitted):
        before, focus, after = excerpt(data, data.held_out, event.position, event.position + 1)
        where = f"{before}【{focus.strip() or '␣'}】{after}"
        rows.append((_event_name(data.vocab, event), event.probability, experiment.in_log_units(event.loss), where))
    table = pd.DataFrame(rows, columns=["Event", "Probability", "Surprisal", "Where"])
    return Content("The most surprising held-out events", conventions(data), table=table, switch=LOSS_SWITCH)


SENTENCE = View(
    "sentence",
    "One sentence",
    lambda experiment: Panel(
        "sentence sliders / sentence events",
        {"sentence": Cell(coloured_sentence, THE_MODEL), "events": Cell(sentence_table, THE_MODEL)},
        experiment.fitted.spec.sliders,
        columns="3fr 2fr",
    ),
    lambda experiment: [TextBox("sentence", "Your sentence", placeholder="Type any sentence and press Enter")],
    owns=("sentence", "learning"),
    caption=captions.model_caption,
)
SURPRISES = View(
    "surprises",
    "Surprises",
    lambda experiment: Panel(
        "surprises / sliders",
        {"surprises": Cell(surprises, THE_MODEL)},
        experiment.fitted.spec.sliders,
        rows="minmax(0, 1fr) auto",
    ),
    owns=("learning",),
    caption=captions.model_caption,
)
