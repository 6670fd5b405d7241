"""Every choice behind a loss, as the report records it."""

import pandas as pd

from lm.errors import InputError
from ngram_explorer.labels import sentences
from ngram_explorer.results.corpus import Corpus
from ngram_explorer.results.data import Part
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import NgramSpec
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.units import ALPHABETS, UNITS
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content
from ngram_explorer.views.corpus import reading_summary
from ngram_explorer.views.notes import cut_off_note, fallback_note
from ngram_explorer.views.view import Cell, Panel, View


def _files(corpus: Corpus) -> str:
    return "\n".join(
        f"{name}: {reading_summary(each)}" for name, each in zip(corpus.names, corpus.readings, strict=True)
    )


def _split(experiment: Experiment) -> str:
    data, seed = experiment.data, experiment.settings.split.split_seed
    if data.plan.rule is Rule.LESSON:
        rule = "The lesson fixes the split."
    elif data.plan.rule is Rule.SUPPLIED:
        rule = "A separate text is the validation part."
    elif len(data.parts) == 1:
        rule = "All of the text is counted, and none is held out."
    elif data.is_stream:
        rule = f"Blocks were dealt at random with seed {seed}, before counting."
    else:
        rule = f"Documents were dealt at random with seed {seed}, before counting."
    sizes = (f"{name} {len(part.documents):,} ({part.token_count:,} tokens)" for name, part in data.parts.items())
    together = "Duplicates were kept together." if data.groups_duplicates else ""
    return sentences(rule, together, f"Documents or blocks: {'; '.join(sizes)}.")


def _vocabulary(experiment: Experiment) -> str:
    tokens = experiment.data.tokens
    if tokens.unit == "subword":
        unknown = f"It has every byte and up to {experiment.data.tokens.merges:,} merges, so no text is unknown."
    elif not tokens.unknown:
        unknown = "It is closed: an unseen token has infinite loss."
    elif tokens.min_count > 1:
        unknown = f"Unseen tokens, and those seen under {tokens.min_count} times, are ⟨unk⟩."
    else:
        unknown = "Unseen tokens are ⟨unk⟩."
    return sentences(
        f"V = {experiment.data.vocab.size:,}, from the training part alone.", unknown, cut_off_note(experiment.data)
    )


def checklist(experiment: Experiment) -> list[tuple[str, str]]:
    data, tokens, fitted = experiment.data, experiment.settings.tokens, experiment.fitted
    tokeniser = sentences(
        UNITS[tokens.unit].description,
        "Text is lowercased." if tokens.lowercase else "Case is kept.",
        f"Only {ALPHABETS[tokens.alphabet].title} are kept." if ALPHABETS[tokens.alphabet].characters else "",
    )
    events = "every token and each document's ⟨eos⟩" if tokens.markers else "every token, with no markers"
    model = f"The model is {fitted.spec.describe()}."
    if isinstance(fitted.spec, NgramSpec):
        model = f"The model has {fitted.spec.describe()}."
    return [
        ("Corpus", _files(data.corpus)),
        *([("Held-out text", _files(data.companion))] if data.companion and data.plan.rule is Rule.SUPPLIED else []),
        ("Tokeniser", tokeniser),
        ("Split", _split(experiment)),
        ("Vocabulary", _vocabulary(experiment)),
        ("Model", sentences(model, fallback_note(fitted))),
        ("Score", f"The mean of −ln P over {events}, pooled, in nats. Perplexity is e to that power."),
    ]


def reported_parts(experiment: Experiment) -> list[Part]:
    """The test part is among them only once it has been looked at."""
    data = experiment.data
    shows_test = data.plan.rule is Rule.LESSON or experiment.looks.includes_current
    return [name for name in data.parts if name != "test" or shows_test]


def _preview(experiment: Experiment) -> Content:
    hides_test = len(reported_parts(experiment)) < len(experiment.data.parts)
    note = sentences(
        "It also holds the losses with their intervals, charts, and samples with their stop reasons.",
        "The test score is left out until you ask for it on the Evaluate page." if hides_test else "",
    )
    table = pd.DataFrame(checklist(experiment), columns=["Choice", "What was done"])
    return Content("What the report will say", note, table=table)


def _panel(experiment: Experiment) -> Panel:
    if isinstance(experiment.fitted.spec, NgramSpec) and not experiment.model.sums_to_one:
        raise InputError("Stupid backoff has no loss to report. Choose another smoothing method.")
    return Panel("checklist", {"checklist": Cell(_preview)}, height=360)


REPORT = View("report", "Report", _panel, owns=("learning",), caption=captions.model_caption)
