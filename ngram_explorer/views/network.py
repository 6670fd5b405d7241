"""A network in training: its losses against the counting models', what it writes, and which tokens it finds alike."""

import math
from dataclasses import replace

import pandas as pd

from lm.arrays import largest
from lm.mixture import Mixture
from lm.neural.embeddings import embedding_maps, neighbours
from lm.neural.examples import sampled_events
from lm.neural.training import sampled_loss
from ngram_explorer.figures.scatter import token_map
from ngram_explorer.figures.style import HELD_OUT, MODEL, NEUTRAL, TRAINING, title
from ngram_explorer.labels import loss_text, percent, sentences, token_labels, visible
from ngram_explorer.results.data import Data, learnable_data_for
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.learned import MixtureSpec, kneser_ney, recipe_for
from ngram_explorer.results.models import Fitted, tuned_or_usual
from ngram_explorer.state.groups import AUTOMATIC, Learning
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import LOSS_SWITCH, Content, Passage, Readout, Span
from ngram_explorer.views.controls import Control, More, Select, WholeNumber
from ngram_explorer.views.film import Film, Moment
from ngram_explorer.views.losses import as_table, loss_curves, loss_series
from ngram_explorer.views.passages import fill, new_sample, sample_line
from ngram_explorer.views.selection import parsed, spelled
from ngram_explorer.views.view import Panel, View

FILM = Film(is_table=False)
_MAPPED = 50  # of the commonest tokens
_OFFERS: dict[str, tuple[str, tuple[float, ...]]] = {
    "memory": ("Context", tuple(range(1, 10))),
    "steps": ("Steps", (100, 300, 1000, 3000, 10_000, 30_000)),
    "weight_decay": ("Weight decay", (0.0, 0.01, 0.1, 0.3, 1.0, 3.0)),
    "learning_rate": ("Learning rate", (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 1.0, 10.0)),
    "embedding": ("Embedding size", (2, 4, 8, 16, 32, 64)),
    "hidden": ("Hidden units", (4, 16, 64, 128, 256, 512)),
}


def recipe_controls(experiment: Experiment) -> list[Control]:
    learning, data = experiment.settings.learning, learnable_data_for(experiment.settings)

    def select(setting: str) -> Select:
        label, offered = _OFFERS[setting]
        left_open: Learning = replace(learning, **{setting: AUTOMATIC})  # type: ignore[arg-type]
        usual = getattr(recipe_for(left_open, data, False), "context" if setting == "memory" else setting)
        return Select(setting, label, {AUTOMATIC: f"Auto: {usual:,g}"} | {each: f"{each:,g}" for each in offered}, 150)

    first, *others = map(select, _OFFERS)
    return [first, More([*others, WholeNumber("training_seed", "Training seed", 150)])]


@per_data
def _sampled_loss(fitted: Fitted) -> float:
    return sampled_loss(fitted.model, fitted.data.held_out_text)


def _rivals(now: Moment) -> dict[str, Fitted]:
    """The mixture joins them when training has ended."""
    data = now.data
    specs = {"unigram": tuned_or_usual(data, 1), "bigram": tuned_or_usual(data, 2)}
    rivals = {name: Fitted(data, spec) for name, spec in specs.items()}
    rivals["Kneser-Ney"] = Fitted(data, kneser_ney(data, now.recipe.context))
    if now.checkpoint.step == now.recipe.steps and "validation" in data.parts:
        rivals["mixture"] = Fitted(data, MixtureSpec(now.spec))
    return rivals if data.can_evaluate else {}


def _loss_note(now: Moment, rivals: dict[str, Fitted]) -> str:
    if not rivals:
        return sentences("No text is held out, so it may only be learning this one by heart.", _sampling_note(now.data))
    data, notes = now.data, ["The flat lines are held-out losses."]
    if "validation" in data.parts:
        notes = ["The flat lines are held-out losses, tuned on that same text."]
    if "mixture" in rivals and isinstance(mixture := rivals["mixture"].model, Mixture):
        loss = loss_text(_sampled_loss(rivals["mixture"]), now.experiment.settings)
        notes.append(f"The mixture is {percent(mixture.weight)} network, and has {loss}.")
    return sentences(*notes, _sampling_note(data))


@per_data
def _sampling_note(data: Data) -> str:
    if data.can_evaluate and (scored := len(sampled_events(data.held_out_text))) < data.held_out_text.event_count:
        return f"All losses are over a fixed sample of {scored:,} events."
    scored = len(sampled_events(data.training))
    return f"Training loss is over {scored:,} sampled events." if scored < data.training.event_count else ""


def losses(now: Moment) -> Content:
    experiment, steps, rivals = now.experiment, now.run.steps, _rivals(now)
    levels = {name: _sampled_loss(each) for name, each in rivals.items()}
    curves = {"training": ([each.training_loss for each in now.so_far], TRAINING)}
    if rivals:
        curves["held-out"] = ([each.held_out_loss or 0.0 for each in now.so_far], HELD_OUT)
    to_come = [math.nan] * (len(steps) - len(now.so_far))
    series = [
        loss_series(
            experiment, name, [level] * len(steps), *((MODEL, "dash") if name == "mixture" else (NEUTRAL, "dot"))
        )
        for name, level in levels.items()
    ]
    series += [loss_series(experiment, name, nats + to_come, colour) for name, (nats, colour) in curves.items()]
    marks = [loss_series(experiment, name, nats[-1:], colour) for name, (nats, colour) in curves.items()]

    # The axis holds still, unless a loss leaves the room that is kept for it.
    seen = [loss for nats, _ in curves.values() for loss in nats if math.isfinite(loss)]
    floor = 0.6 * levels["Kneser-Ney"] if math.isfinite(levels.get("Kneser-Ney", math.inf)) else 0
    span = min(floor, *seen), max([*seen, *filter(math.isfinite, levels.values())])
    ticks = sorted({round(share * (len(steps) - 1) / 4) for share in range(5)})
    axis = {
        "title": title("Training step (early ones spread out)"),
        "showgrid": False,
        "range": [-2.5, len(steps) + 1.5],
    }
    drawn = loss_curves(
        experiment,
        range(len(steps)),
        series,
        axis | {"tickvals": ticks, "ticktext": [f"{steps[at]:,}" for at in ticks]},
        current=(len(now.so_far) - 1, marks),
        span=(experiment.in_units(span[0]), experiment.in_units(span[1])),
        named=list(levels),
        x_labels=[f"step {step:,}" for step in steps],
    )
    readouts = [
        Readout(name.capitalize(), loss_text(nats[-1], experiment.settings), colour)
        for name, (nats, colour) in curves.items()
    ]
    if rivals:
        readouts.append(Readout("Kneser-Ney", loss_text(levels["Kneser-Ney"], experiment.settings)))
    return Content(
        "Loss: lower is better",
        _loss_note(now, rivals),
        readouts,
        drawn,
        switch=LOSS_SWITCH,
        data=lambda: as_table("step", steps, series)[: len(now.so_far)],
    )


def samples(now: Moment) -> Content:
    experiment = now.experiment.using(temperature=1.0, top_k=0, top_p=1.0, prompt="")  # none has a control here
    return Content(
        "What it writes",
        "Every step gets the same random draws.",
        lines=[sample_line(experiment, sample) for sample in fill(experiment, 360, most=6)],
        actions=[new_sample(experiment)],
    )


@per_data
def _common_tokens(data: Data) -> list[int]:
    return largest(data.training.frequencies[: len(data.vocab.types)], 6 * _MAPPED).tolist()


def embeddings(now: Moment) -> Content:
    vocab, common = now.data.vocab, _common_tokens(now.data)
    tokens = common[:_MAPPED]
    clicked = parsed(vocab, now.experiment.settings.selection.token)
    usual = next((token for token in tokens if vocab[token].isalpha()), tokens[0])
    chosen = clicked[0] if len(clicked) == 1 and clicked[0] < vocab.size else usual
    nearest = neighbours(now.checkpoint.weights, chosen, 5, among=common)
    points = embedding_maps((each.weights for each in now.so_far), tokens)[-1]
    labels = token_labels(vocab, tokens)

    def chip(token: int, style: str, tip: str) -> Span:
        return Span(visible(vocab[token]), style, tip, {"token": spelled(vocab, [token])})

    line = Passage([Span("Nearest to", "tag"), chip(chosen, "chip focus", "")])
    line += [chip(token, "chip", f"cosine {cosine:.2f}") for token, cosine in nearest]
    return Content(
        "Which tokens it finds alike",
        f"The map flattens {now.recipe.embedding} numbers a token to two, so the nearest may not look it.",
        figure=token_map(labels, points, [token == chosen for token in tokens], [t in dict(nearest) for t in tokens]),
        lines=[line],
        clicks={"point": [{"token": spelled(vocab, [token])} for token in tokens]},
        hint="Click a token.",
        data=lambda: pd.DataFrame({"token": labels, "x": points[:, 0], "y": points[:, 1]}),
    )


NETWORK = View(
    "network",
    "A network learns",
    lambda experiment: Panel(
        "sliders sliders status / losses samples map",
        FILM.cells({"losses": losses, "samples": samples, "map": embeddings}),
        [FILM.slider(experiment)],
        columns="39fr 26fr 35fr",
    ),
    recipe_controls,
    owns=("learning", "film", "selection"),
    caption=FILM.caption,
)
