"""The ladder of ever shorter contexts behind one probability."""

import inspect
import textwrap
from collections.abc import Callable

import pandas as pd

import lm
from lm import plain
from lm.ngram.explaining import Arithmetic, components, explain
from lm.ngram.recurrence import blend
from lm.text.vocabulary import Context
from ngram_explorer.labels import context_label, number, sentences, subscript, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, Span
from ngram_explorer.views.controls import TextBox, Toggle
from ngram_explorer.views.notes import counted_note, fallback_note, unknown_note, value_name
from ngram_explorer.views.selection import AFTER_BOX, chosen_token, typed_context
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_TEXTBOOK = {0: "/ V", 1: "P(wₙ)", 2: "P(wₙ | wₙ₋₁)", 3: "P(wₙ | wₙ₋₂ wₙ₋₁)"}


def _discounts_note(model: lm.NgramModel) -> str:
    if not isinstance(model.smoothing, lm.KneserNey):
        return ""
    by_order = []
    for order in range(model.order, 0, -1):
        discounts, strength = model.smoothing.parameters(order, model.lookup.count_of_counts(order))
        listed = ", ".join(f"{each:.2f}" for each in discounts)
        by_order.append(f"order {order}: {listed}, strength {strength:.2f}" if strength else f"order {order}: {listed}")
    return f"The discounts for counts of 1, 2 and more are, at {'; '.join(by_order)}."


def _working(experiment: Experiment) -> tuple[Context, int, list[Arithmetic]]:
    model, typed, context = experiment.fitted.ngram, experiment.settings.query.next_token, typed_context(experiment)
    token = next(iter(model.vocab.encode(typed)), None)
    token = chosen_token(experiment, context) if token is None else token
    if token >= model.vocab.size:
        raise lm.InputError(f"“{typed}” is outside the closed vocabulary, so it has probability 0.")
    return context, token, explain(model, context, token)


def as_a_mixture(experiment: Experiment) -> Content:
    model, (context, token, by_order) = experiment.fitted.ngram, experiment.once(_working)
    if not model.sums_to_one:
        raise lm.InputError("Stupid backoff uses one order at a time, so it has no weights.")
    vocab, rows, terms = model.vocab, [], []
    for each in components(by_order):
        weight, given = f"λ{subscript(each.order)}", context[len(context) - each.order + 1 :]
        name = f"P({visible(vocab[token])} | {context_label(vocab, given)})" if given else f"P({visible(vocab[token])})"
        rows.append(
            (weight, each.weight, name if each.order else "1 / V", each.probability, each.weight * each.probability)
        )
        terms.append(f"{weight} {_TEXTBOOK.get(each.order, f'P(wₙ | wₙ₋{subscript(each.order - 1)} … wₙ₋₁)')}")
    own = "Each P is one order's own estimate: c / C, or for a discounting method what is left of it."
    return Content(
        "The same as a weighted sum",
        sentences("The weights add up to 1, and λ₀ keeps a little for tokens that were never seen at all.", own),
        lines=[[Span(f"P̂ = {' + '.join(terms)} = "), Span(number(by_order[0].probability, 4), "given")]],
        table=pd.DataFrame(rows, columns=["", "Weight", "Of", "Its value", "Product"]),
    )


def ladder(experiment: Experiment) -> Content:
    model, query = experiment.fitted.ngram, experiment.settings.query
    vocab, typed, (context, token, by_order) = (
        model.vocab,
        model.vocab.encode(query.next_token),
        experiment.once(_working),
    )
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


def _panel(experiment: Experiment) -> Panel:
    beside = (
        ("code", Cell(source_code))
        if experiment.settings.details.code
        else ("mixture", Cell(as_a_mixture, THE_MODEL, THE_WRITING))
    )
    cells = dict([("ladder", Cell(ladder, THE_MODEL, THE_WRITING)), beside])
    return Panel(f"ladder sliders / ladder {beside[0]}", cells, experiment.fitted.spec.sliders, columns="11fr 9fr")


LADDER = View(
    "ladder",
    "The ladder",
    _panel,
    lambda experiment: [AFTER_BOX, TextBox("next_token", "This token", 130), Toggle("code", "Code")],
    owns=("selection", "query", "details"),
    caption=captions.model_caption,
)
