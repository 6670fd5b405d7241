"""The ladder of ever shorter contexts behind one probability."""

import inspect
import textwrap
from collections.abc import Callable

import pandas as pd

import lm
from lm import plain
from lm.ngram.explaining import explain
from lm.ngram.recurrence import blend
from ngram_explorer.labels import context_label, number, sentences, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.views.content import Content, Span
from ngram_explorer.views.controls import TextBox
from ngram_explorer.views.notes import counted_note, fallback_note, unknown_note, value_name
from ngram_explorer.views.selection import AFTER_BOX, chosen_token, typed_context
from ngram_explorer.views.view import THE_MODEL, Cell, Panel, View


def _discounts_note(model: lm.NgramModel) -> str:
    if not isinstance(model.smoothing, lm.KneserNey):
        return ""
    by_order = []
    for order in range(model.order, 0, -1):
        discounts, strength = model.smoothing.parameters(order, model.lookup.count_of_counts(order))
        listed = ", ".join(f"{each:.2f}" for each in discounts)
        by_order.append(f"order {order}: {listed}, strength {strength:.2f}" if strength else f"order {order}: {listed}")
    return f"The discounts for counts of 1, 2 and more are, at {'; '.join(by_order)}."


def ladder(experiment: Experiment) -> Content:
    model, query, context = experiment.fitted.ngram, experiment.settings.query, typed_context(experiment)
    vocab, typed = model.vocab, model.vocab.encode(query.next_token)
    token = typed[0] if typed else chosen_token(experiment, context)
    if token >= vocab.size:
        raise lm.InputError(f"“{query.next_token}” is outside the closed vocabulary, so it has probability 0.")
    by_order = explain(model, context, token)
    rows: list[tuple[object, ...]] = []
    for each in by_order:
        label = context_label(vocab, each.context)
        counts = (each.count, each.context_total, each.followers)
        terms = (each.kept, each.reserved, each.lower, each.total)
        rows.append((f"{label} *" if each.adjusted else label, *counts, *terms, each.probability))
    rows.append((f"uniform, 1 / {vocab.size:,}", *[None] * 7, by_order[-1].lower))
    columns = ["Context", "c", "C", "T", "kept", "reserved", "lower", "total", value_name(experiment)]
    passes_down = any(not each.context_total for each in by_order[:-1])
    note = sentences(
        f"Only the first of the {len(typed)} tokens that you typed is shown." if len(typed) > 1 else "",
        unknown_note(vocab, query.after, query.next_token),
        "c is the count, C the context's total and T its distinct followers.",
        "Each line is (kept + reserved × lower) / total, and “lower” is the result of the line below.",
        "* Counts of distinct preceding tokens." if any(each.adjusted for each in by_order) else "",
        "A context with C = 0 passes straight to the line below." if passes_down else "",
        _discounts_note(model),
        fallback_note(experiment.fitted),
        counted_note(experiment.data),
    )
    title = f"“{visible(vocab[token])}” after “{context_label(vocab, context)}”: {number(by_order[0].probability, 4)}"
    return Content(title, note, table=pd.DataFrame(rows, columns=columns))


def source_code(experiment: Experiment) -> Content:
    kind = experiment.fitted.ngram_spec.method.kind
    functions: list[Callable[..., object]] = [plain.probability] if kind is lm.AddAlpha else [kind.terms, blend]
    code = "\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    return Content("The same in Python", f"From {functions[0].__module__}.", lines=[[Span(code, "code")]])


LADDER = View(
    "ladder",
    "The ladder",
    lambda experiment: Panel(
        "ladder sliders / ladder code",
        {"ladder": Cell(ladder, THE_MODEL), "code": Cell(source_code)},
        experiment.fitted.spec.sliders,
        columns="11fr 9fr",
    ),
    lambda experiment: [AFTER_BOX, TextBox("next_token", "This token", 160)],
    owns=("selection", "query"),
)
