"""Smoothing up close: one row before and after, and the ladder of contexts behind one probability."""

import inspect
import textwrap

import pandas as pd

import lm
from lm.ngram.explaining import SmoothedRow, ladder
from lm.ngram.posterior import dirichlet_intervals
from lm.ngram.recurrence import blend
from lm.ngram.transitions import Context, illustrative_tokens, rare_context
from ngram_explorer.figures.bars import Series, bars, steady_top
from ngram_explorer.figures.style import MODEL, TRAINING
from ngram_explorer.labels import context_label, number, percent, token_labels
from ngram_explorer.layout import controls
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Content, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.methods import SMOOTHING, smoothing_slider
from ngram_explorer.views.notes import fallback_note
from ngram_explorer.views.selection import chosen_token, typed_context
from ngram_explorer.views.table import value_name
from ngram_explorer.visit import Desk


def sparse_context(lab: Lab) -> Context:
    """The typed or chosen context, or else a rare one, where smoothing has work to do."""
    if lab.settings.find_rows or lab.settings.context:
        return typed_context(lab)
    return lab.cached(("sparse context", lab.settings.order), lambda: rare_context(lab.training, lab.settings.order))


def row_table(lab: Lab) -> tuple[SmoothedRow, pd.DataFrame]:
    context, alpha = sparse_context(lab), lab.settings.alpha
    row = SmoothedRow.of_context(lab.model, context)
    tokens = lab.cached(("illustrative", context), lambda: illustrative_tokens(lab.model, context, seen=8, unseen=3))
    columns = {
        "Token": token_labels(lab.vocabulary, tokens),
        "Count": row.counts[tokens],
        "Before": row.before[tokens],
        "After": row.after[tokens],
        "Reconstituted count": row.reconstituted[tokens],
    }
    if lab.settings.method == "add-alpha" and alpha:
        columns["Posterior 2.5%"], columns["97.5%"] = dirichlet_intervals(
            row.counts[tokens], row.total, len(row.counts), alpha
        )
    return row, pd.DataFrame(columns)


def before_and_after(lab: Lab) -> Content:
    row, table = lab.once(row_table)
    low, high = (table[name].to_numpy() if name in table else None for name in ("Posterior 2.5%", "97.5%"))
    series = [
        Series("before", table["Before"].to_numpy(), TRAINING),
        Series("after", table["After"].to_numpy(), MODEL, low, high),
    ]
    readings = [Reading("Before", "", TRAINING), Reading("After", "", MODEL)]
    readings.append(Reading(f"Given to {row.unseen_count:,} unseen tokens", percent(row.unseen_mass)))
    note = (
        f"{percent(row.data_weight)} of the row is its own discounted counts, and "
        f"{percent(1 - row.data_weight)} comes from the shorter context."
    )
    if not lab.smoothing.sums_to_one:
        readings[-1], note = Reading("The scores sum to", number(row.after.sum(), 4)), "They are not probabilities."
    elif not lab.smoothing.interpolates:
        note = (
            f"After = {row.data_weight:.3f} × before + {1 - row.data_weight:.3f} × uniform: "
            "the weights are C / (C + αV) and αV / (C + αV)."
        )
        note += " Whiskers are 95% Dirichlet posterior intervals." * (low is not None)
        note = note if row.after.any() else "Nothing ever followed this context, and maximum likelihood has no answer."
    title = (
        f"The row for “{context_label(lab.vocabulary, sparse_context(lab))}”, "
        f"seen {row.total:,} {'time' if row.total == 1 else 'times'}"
    )
    return Content(
        title,
        note,
        readings,
        bars(table["Token"].tolist(), series, value_name(lab).capitalize(), steady_top(row.counts)),
    )


def row_numbers(lab: Lab) -> Content:
    note = "A reconstituted count is the smoothed probability times the row's total: what smoothing pretends it saw."
    return Content("The numbers", note, table=lab.once(row_table)[1])


def _context_box(desk: Desk) -> None:
    controls.text(desk, "find_rows", "After this text", width=220)


def row_view(desk: Desk, tools: Tools) -> None:
    with tools:
        _context_box(desk)
    panel(
        desk,
        "sliders numbers / row numbers",
        columns="1fr 1fr",
        sliders=[smoothing_slider(desk.settings)],
        row=Cell(before_and_after, SMOOTHING),
        numbers=Cell(row_numbers, SMOOTHING),
    )


def rungs(lab: Lab) -> Content:
    vocabulary, context = lab.vocabulary, typed_context(lab)
    typed = vocabulary.encode(lab.settings.find_columns)
    token = typed[0] if typed else chosen_token(lab, context)
    if token >= vocabulary.size:
        raise lm.InputError(f"“{lab.settings.find_columns}” is outside the closed vocabulary, so it has probability 0.")
    steps = ladder(lab.model, context, token)
    rows: list[tuple[object, ...]] = [
        (
            context_label(vocabulary, s.context) + " *" * s.adjusted,
            s.count,
            s.context_total,
            s.followers,
            s.kept,
            s.reserved,
            s.lower,
            s.total,
            s.probability,
        )
        for s in steps
    ]
    rows.append((f"uniform, 1 / {vocabulary.size:,}", *[None] * 7, steps[-1].lower))
    table = pd.DataFrame(
        rows, columns=["Context", "c", "C", "T", "kept", "reserved", "lower", "total", value_name(lab)]
    )
    notes = ["c is the count, C the context's total and T its distinct followers."]
    notes += ["Each line is (kept + reserved × lower) / total, and “lower” is the result of the line below."]
    notes += ["* Counts of distinct preceding tokens."] * any(step.adjusted for step in steps)
    notes += ["A context with C = 0 passes straight to the line below."] * any(
        not step.context_total for step in steps[:-1]
    )
    title = (
        f"“{token_labels(vocabulary, [token])[0]}” after “{context_label(vocabulary, context)}”: "
        f"{number(steps[0].probability, 4)}"
    )
    return Content(title, " ".join([*notes, kneser_ney_parameters(lab)]), table=table)


def kneser_ney_parameters(lab: Lab) -> str:
    smoothing, model = lab.smoothing, lab.model
    if not isinstance(smoothing, lm.KneserNey):
        return ""
    parts = []
    for order in range(model.order, 0, -1):
        discounts, strength = smoothing.parameters(order, model.evidence.spectrum(order))
        parts.append(
            f"order {order}: {', '.join(f'{each:.2f}' for each in discounts)}"
            + f", strength {strength:.2f}" * bool(strength)
        )
    return f"The discounts for counts of 1, 2 and more are, at {'; '.join(parts)}. {fallback_note(lab)}"


def source_code(lab: Lab) -> Content:
    code = "\n".join(textwrap.dedent(inspect.getsource(function)) for function in (type(lab.smoothing).terms, blend))
    return Content("The lines of lm that computed this", lines=[[Span(code, "code")]])


def ladder_view(desk: Desk, tools: Tools) -> None:
    with tools:
        _context_box(desk)
        controls.text(desk, "find_columns", "This token", width=160)
    panel(
        desk,
        "ladder sliders / ladder code",
        columns="11fr 9fr",
        sliders=[smoothing_slider(desk.settings)],
        ladder=Cell(rungs, SMOOTHING),
        code=Cell(source_code),
    )
