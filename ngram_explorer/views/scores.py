"""A loss, opened up: baselines with intervals, one sentence token by token, the biggest surprises, the test score."""

import math

import pandas as pd
import streamlit as st

import lm
from lm.scoring import Event, perplexity
from lm.text.dataset import uniform_loss
from lm.text.encoded import Text
from lm.text.splitting import count_repeats
from ngram_explorer.figures.style import HELD_OUT, tint
from ngram_explorer.labels import from_log, loss_text, loss_unit, number, percent, phrase, visible
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.layout.shell import message
from ngram_explorer.live.content import Action, Content, Line, Reading, Span, plain
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import SMOOTHING, describe, smoothing_slider
from ngram_explorer.views.losses import baseline_models, baselines
from ngram_explorer.views.notes import conventions, fallback_note, impossible_event, interval_text, resampling_note
from ngram_explorer.views.passages import excerpt_line
from ngram_explorer.visit import Desk

_TERMS_WRITTEN = 12


def score_table(lab: Lab) -> pd.DataFrame:
    held_out, unknown = lab.held_out, percent(lab.held_out.unknown_rate)
    losses = [("Uniform", uniform_loss(lab.training), uniform_loss(held_out), "exact")]
    for name, each in baseline_models(lab).items():
        losses.append((name, each.loss(lab.training), each.loss(held_out), interval_text(lab, each.interval(held_out))))
    rows = [
        (name, lab.in_units(training), lab.in_units(loss), interval, perplexity(loss), unknown)
        for name, training, loss, interval in losses
    ]
    return pd.DataFrame(rows, columns=["Model", "Training", "Held-out", "95% interval", "Perplexity", "Unknown"])


def repeats(lab: Lab) -> int:
    return lab.cached("repeats", lambda: count_repeats(lab.held_out.documents, lab.training.documents))


def scores(lab: Lab) -> Content:
    return Content(f"Scores, in {loss_unit(lab.settings)}", table=score_table(lab))


def cautions(lab: Lab) -> Content:
    sentences = [resampling_note(lab.interval(lab.held_out))]
    sentences.append(
        f"{repeats(lab):,} of the {len(lab.held_out.documents):,} held-out documents also occur in training."
    )
    if lab.has_fixed_split:
        sentences.append("The lesson has no validation part, so these are its two-way figures: training and test.")
    actions = []
    if not lab.has_fixed_split and not lab.settings.held_out and (repeats(lab) or lab.settings.group_duplicates):
        grouped = lab.settings.group_duplicates
        actions = [
            Action("Let duplicates part" if grouped else "Keep duplicates together", {"group_duplicates": not grouped})
        ]
    return Content("How far to trust them", note=fallback_note(lab), lines=plain(*sentences), actions=actions)


def baselines_view(desk: Desk, tools: Tools) -> None:
    panel(
        desk,
        "baselines sliders / baselines scores / baselines cautions",
        columns="1fr 1fr",
        rows="auto minmax(0, 5fr) minmax(0, 4fr)",
        sliders=[smoothing_slider(desk.settings)],
        baselines=Cell(baselines, SMOOTHING),
        scores=Cell(scores, SMOOTHING),
        cautions=Cell(cautions),
    )


def sentence_events(lab: Lab) -> tuple[lm.Score, list[Event]]:
    documents = (lab.held_out if lab.can_evaluate else lab.training).documents
    example = next((each for each in documents[:200] if 15 < len(each) < 50), documents[0][:80])
    score = lab.model.score([lab.settings.sentence or example])
    return score, [score.event(index) for index in range(score.text.event_count)]


def _probability_name(lab: Lab, event: Event) -> str:
    given = f" | {phrase(event.context, lab.settings.unit)}" if event.context else ""
    return f"P({visible(event.token)}{given})"


def coloured_sentence(lab: Lab) -> Content:
    score, events = lab.once(sentence_events)
    darkest = max(1.0, 1.5 * math.log(lab.vocabulary.size))
    chips = [
        Span(
            visible(e.token),
            "chip large",
            f"{_probability_name(lab, e)} = {number(e.probability)}",
            None,
            tint(HELD_OUT, 0.8 * min(1, e.loss / darkest)),
        )
        for e in events
    ]
    first, more = events[:_TERMS_WRITTEN], len(events) - _TERMS_WRITTEN
    product = " × ".join(number(event.probability) for event in first) + f" × … ({more} more)" * (more > 0)
    logs = " + ".join(f"({loss_text(-event.loss, lab.settings)})" for event in first) + " + …" * (more > 0)
    total, loss = loss_text(score.log_probability, lab.settings, 4), loss_text(score.loss, lab.settings)
    lines: list[Line] = [
        chips,
        [Span("Product", "tag"), Span(f"{product} = "), Span(from_log(score.log_probability), "given")],
        [Span("Sum of logs", "tag"), Span(f"{logs} = "), Span(total, "given")],
        [
            Span("Loss", "tag"),
            Span(f"{total.lstrip('−')} / {len(events)} events = "),
            Span(f"{loss} {loss_unit(lab.settings)}", "given"),
        ],
    ]
    note = f"{percent(score.unknown_rate)} unknown tokens. A probable sentence need not be a true one."
    return Content("Stronger colour, bigger surprise", note, lines=lines)


def sentence_table(lab: Lab) -> Content:
    rows = [
        (_probability_name(lab, event) + " (unknown)" * (not event.known), event.probability, lab.in_units(event.loss))
        for event in lab.once(sentence_events)[1]
    ]
    return Content("Every event", table=pd.DataFrame(rows, columns=["Event", "Probability", "Surprisal"]))


def sentence_view(desk: Desk, tools: Tools) -> None:
    with tools:
        controls.text(desk, "sentence", "Your sentence", placeholder="Type any sentence and press Enter")
    panel(
        desk,
        "sentence sliders / sentence events",
        columns="3fr 2fr",
        sliders=[smoothing_slider(desk.settings)],
        sentence=Cell(coloured_sentence, SMOOTHING),
        events=Cell(sentence_table, SMOOTHING),
    )


def surprises(lab: Lab) -> Content:
    events = lab.cached(("surprises", lab.model_key), lambda: lab.score(lab.held_out).most_surprising(30))
    rows = []
    for event in events:
        _, before, focus, after = (
            span.text for span in excerpt_line(lab.held_out, event.position, event.position + 1, 30)
        )
        name = _probability_name(lab, event) + " (unknown)" * (not event.known)
        rows.append((name, event.probability, lab.in_units(event.loss), f"{before}【{focus.strip() or '␣'}】{after}"))
    table = pd.DataFrame(rows, columns=["Event", "Probability", "Surprisal", "Where"])
    return Content("The most surprising held-out events", conventions(lab), table=table)


def surprises_view(desk: Desk, tools: Tools) -> None:
    sliders = [smoothing_slider(desk.settings)]
    panel(desk, "sliders / surprises", columns="1fr", sliders=sliders, surprises=Cell(surprises, SMOOTHING))


def test_score(lab: Lab, test: Text) -> Content:
    loss, interval, settings = lab.loss(test), lab.interval(test), lab.settings
    readings = [
        Reading("Test loss", f"{loss_text(loss, settings)} {loss_unit(settings)}", HELD_OUT),
        Reading("95% interval", interval_text(lab, interval)),
        Reading("Perplexity", number(perplexity(loss), 4)),
        Reading("Unknown tokens", percent(test.unknown_rate)),
    ]
    remark = impossible_event(lab, test) if math.isinf(loss) else resampling_note(interval)
    return Content(f"Test score for {describe(settings)}", readings=readings, lines=plain(remark))


def test_view(desk: Desk, tools: Tools) -> None:
    lab = desk.lab()
    test, looks = lab.dataset.test, desk.settings.looks
    if test is None:
        message("There is no test part. Set one aside under Split on the Corpus page.")
        return
    if lab.has_fixed_split:
        message(
            "The lesson has no validation part. "
            "Its test sentences are the held-out text on every page, so they are not hidden."
        )
    else:
        spoiled = " The more you try, the more the best of them flatters the model." * (looks > 1)
        message(f"Settings looked at on the test part: {looks}.{spoiled} Choose on validation first, then look once.")
    if lab.has_fixed_split or desk.has_seen_test():
        panel(desk, "test", columns="1fr", height=130, test=Cell(lambda lab: test_score(lab, test)))
    else:
        st.button(
            f"Show the test score for {describe(desk.settings)}",
            type="primary",
            on_click=desk.look_at_test,
            disabled=not lab.smoothing.sums_to_one,
        )
