"""What learning buys: an answer where counting has no row, from a model that grows slowly with its context."""

from dataclasses import replace

import pandas as pd

from lm.arrays import largest
from lm.errors import InputError
from lm.neural.recipe import parameter_count
from lm.neural.unseen import unseen_contexts
from lm.text.vocabulary import Context
from ngram_explorer.figures.bars import Series, ranked_bars
from ngram_explorer.figures.curves import powers_of_ten, whole_axis
from ngram_explorer.figures.style import MODEL, NEUTRAL, TRAINING
from ngram_explorer.labels import context_label, number, sentences, token_labels, visible
from ngram_explorer.results.data import Data
from ngram_explorer.results.learned import kneser_ney
from ngram_explorer.state.settings import limits
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Action, Content, Readout
from ngram_explorer.views.film import Moment
from ngram_explorer.views.losses import as_table
from ngram_explorer.views.network import FILM, recipe_controls
from ngram_explorer.views.notes import unknown_note
from ngram_explorer.views.selection import AFTER_BOX
from ngram_explorer.views.view import Panel, View


@per_data
def _examples(data: Data, length: int) -> list[tuple[Context, int]]:
    """Held-out contexts that training never had, with what came next. The network has no say in the choice."""
    text = data.held_out_text
    positions = unseen_contexts(data.training, text, length).tolist()[: int(limits("example")[1]) + 1]
    return [(text.context_at(position, length), int(text.ids[position])) for position in positions]


def unseen(now: Moment) -> Content:
    data, model, settings = now.data, now.experiment.model, now.experiment.settings
    vocab, after, truth, actions = data.vocab, settings.query.after, None, []
    if after:
        context = model.context_after(after)
    elif examples := _examples(data, model.context_length):
        at = settings.film.example % len(examples)
        context, truth = examples[at]
        actions = [Action("Another", {"example": (at + 1) % len(examples)})]
    else:
        raise InputError("Training had every held-out context of this length. Choose a longer one, or type your own.")
    row, counted = model.row(context), kneser_ney(data, model.context_length).build(data)
    tokens = largest(row, 8).tolist()
    if truth is not None and truth not in tokens:
        tokens[-1] = truth
    labels, total = token_labels(vocab, tokens), int(data.counted.totals([context])[0])
    series = [Series("network", row[tokens], MODEL), Series("Kneser-Ney", counted.row(context)[tokens], NEUTRAL)]
    return Content(
        f"After “{context_label(vocab, context)}”",
        sentences(
            unknown_note(vocab, after),
            "Training had this context, so counting has a row for it."
            if total
            else "Counting has no row for this, and Kneser-Ney must forget its start. The network reads all of it.",
            "" if truth is None else f"In the held-out text, “{visible(vocab[truth])}” came next.",
        ),
        [Readout("Times in training", f"{total:,}"), Readout("Network", "", MODEL), Readout("Kneser-Ney", "", NEUTRAL)],
        ranked_bars(
            labels, series, next(top for top in (0.25, 0.5, 1.01) if top >= max(max(s.values) for s in series))
        ),
        actions=actions,
        data=lambda: as_table("token", labels, series),
    )


def sizes(now: Moment) -> Content:
    size, lengths, at = now.data.vocab.size, range(1, int(limits("memory")[1]) + 1), now.recipe.context - 1
    series = [
        Series("table cells", [float(size) ** (length + 1) for length in lengths], TRAINING),
        Series("parameters", [parameter_count(replace(now.recipe, context=each), size) for each in lengths], MODEL),
    ]
    cells, parameters = (number(each.values[at]) for each in series)
    return Content(
        "How big each model is",
        f"One more token of context multiplies the table by V = {size:,}, though nearly all its cells are empty. "
        f"It adds {now.recipe.embedding * now.recipe.hidden:,} numbers to the network.",
        [Readout(f"Cells at context {at + 1}", cells, TRAINING), Readout("Network's parameters", parameters, MODEL)],
        powers_of_ten(lengths, series, whole_axis("Context, in tokens", 1, lengths[-1]), "Numbers (log scale)"),
        data=lambda: pd.DataFrame({"context": lengths} | {each.name: each.values for each in series}),
    )


BEYOND = View(
    "beyond",
    "Beyond counting",
    lambda experiment: Panel(
        "sliders sliders status / unseen sizes sizes",
        FILM.cells({"unseen": unseen, "sizes": sizes}),
        [FILM.slider(experiment)],
        columns="50fr 15fr 35fr",
    ),
    lambda experiment: [AFTER_BOX, *recipe_controls(experiment)],
    owns=("learning", "film", "query"),
    caption=FILM.caption,
)
