"""A loss, opened up: one sentence token by token, and the held-out text's biggest surprises."""

import math
from collections.abc import Callable
from functools import partial

import pandas as pd

import lm
from lm.scoring import Event, in_bits
from lm.text.vocabulary import Vocabulary
from ngram_explorer.figures.style import HELD_OUT, tint
from ngram_explorer.labels import from_log, log_text, log_unit, number, percent, phrase, quantity, sentences, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted
from ngram_explorer.results.transformer import transformer
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions, rival
from ngram_explorer.views.content import LOSS_SWITCH, Content, Line, Passage, Readout, Span
from ngram_explorer.views.controls import TextBox
from ngram_explorer.views.notes import conventions, example_sentence, not_paid_for, unknown_note
from ngram_explorer.views.passages import excerpt
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

SENTENCE_BOX = TextBox("sentence", "Your sentence", placeholder="Type any sentence and press Enter")
_TERMS_WRITTEN = 12
_DARKEST_SIDE_BY_SIDE = 12  # nats


def _sentence(experiment: Experiment) -> str:
    return experiment.settings.sentence.sentence or example_sentence(experiment.data, 15, 50)


def _scored_by(model: lm.Model, sentence: str) -> tuple[lm.Score, list[Event]]:
    score = model.score([sentence])
    return score, [score.event(index) for index in range(score.text.event_count)]


def _scored_sentence(experiment: Experiment) -> tuple[lm.Score, list[Event]]:
    return _scored_by(experiment.model, _sentence(experiment))


def _event_name(vocab: Vocabulary, event: Event) -> str:
    token = visible(event.token)
    name = f"P({token} | {phrase(event.context, vocab)})" if event.context else f"P({token})"
    return name if event.known else f"{name} (unknown)"


def _chips(events: list[Event], darkest: float, name: Callable[[Event], str]) -> Line:
    return Passage(
        Span(
            visible(event.token),
            "chip large",
            f"{name(event)} = {number(event.probability)}",
            tint=tint(HELD_OUT, 0.8 * min(1, event.loss / darkest)),
        )
        for event in events
    )


def coloured_sentence(experiment: Experiment) -> Content:
    (score, events), vocab, settings = experiment.once(_scored_sentence), experiment.data.vocab, experiment.settings
    chips = _chips(events, max(1.0, 1.5 * math.log(vocab.size)), partial(_event_name, vocab))
    factors = [number(event.probability) for event in events[:_TERMS_WRITTEN]]
    logs = [f"({log_text(-event.loss, settings)})" for event in events[:_TERMS_WRITTEN]]
    if len(events) > _TERMS_WRITTEN:
        factors, logs = [*factors, f"… ({len(events) - _TERMS_WRITTEN} more)"], [*logs, "…"]
    lines: list[Line] = [
        chips,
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
        rival.why_absent(experiment, writes=False),
    )
    return Content("Stronger colour, bigger surprise", note, lines=lines, switch=LOSS_SWITCH)


def sentence_table(experiment: Experiment) -> Content:
    rows = [
        (_event_name(experiment.data.vocab, event), event.probability, experiment.in_log_units(event.loss))
        for event in experiment.once(_scored_sentence)[1]
    ]
    return Content("Every event", table=pd.DataFrame(rows, columns=["Event", "Probability", "Surprisal"]))


def _side_by_side(title: str, score: lm.Score, events: list[Event], note: str) -> Content:
    """In bits, and on one scale of colour, as the two cut the sentence differently."""
    bits = [in_bits(event.loss) for event in events]
    readouts = [Readout("Bits in all", number(sum(bits))), Readout("per character", number(score.bits_per_character))]
    readouts.append(Readout("Loss, in nats per token", number(score.loss, 4)))
    chips = _chips(events, _DARKEST_SIDE_BY_SIDE, lambda event: f"{number(in_bits(event.loss))} bits: P")
    table = {"token": [visible(event.token) for event in events], "bits": bits}
    return Content(title, note, readouts, lines=[chips], data=lambda: pd.DataFrame(table))


def beside_transformer(experiment: Experiment) -> Content:
    score, events = experiment.once(_scored_sentence)
    # Unlike the scoreboard, this view adds nothing for saying which character an <unk> was.
    unpaid = not_paid_for(score.text) or ("spelling unknown characters" if score.text.unknown_count else "")
    note = sentences(
        "Stronger colour, bigger surprise.",
        unknown_note(experiment.data.vocab, _sentence(experiment)),
        f"It does not pay for {unpaid}, so its bits do not compare with the transformer's." if unpaid else "",
    )
    return _side_by_side("Your model", score, events, note)


def by_transformer(experiment: Experiment) -> Content:
    sentence = _sentence(experiment)
    transformer().require_short(sentence)
    scored = _scored_by(transformer().model.for_documents([sentence]), sentence)
    return _side_by_side(rival.title(), *scored, f"{rival.HAS_READ_MORE} Its ⟨eos⟩ is the end of the line.")


def _sentence_panel(experiment: Experiment) -> Panel:
    sliders = experiment.fitted.spec.sliders
    if rival.is_beside(experiment, writes=False):
        cells = {"sentence": Cell(beside_transformer, THE_MODEL), "its_sentence": Cell(by_transformer)}
        return Panel("sliders / sentence / its_sentence", cells, sliders, rows="auto minmax(0, 1fr) minmax(0, 1fr)")
    cells = {"sentence": Cell(coloured_sentence, THE_MODEL), "events": Cell(sentence_table, THE_MODEL)}
    return Panel("sentence sliders / sentence events", cells, sliders, columns="3fr 2fr")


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
    _sentence_panel,
    lambda experiment: [SENTENCE_BOX, *rival.controls(experiment)],
    owns=("sentence", "learning", "rival"),
    caption=lambda experiment: [*captions.model_caption(experiment), *rival.caption(experiment, writes=False)],
)
SURPRISES = View(
    "surprises",
    "Surprises",
    lambda experiment: Panel(
        "surprises / sliders",
        {"surprises": Cell(surprises, THE_MODEL, THE_WRITING)},
        experiment.fitted.spec.sliders,
        rows="minmax(0, 1fr) auto",
    ),
    owns=("learning",),
    caption=captions.model_caption,
)
