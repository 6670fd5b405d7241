"""The idea that sets Kneser-Ney apart: how many contexts a token follows, not how often."""

import pandas as pd

from lm.ngram.diagnostics import Versatility, versatility
from ngram_explorer.labels import context_label, percent
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Content, plain
from ngram_explorer.views.notes import counted_note
from ngram_explorer.views.view import THE_MODEL, THE_WRITING, Cell, Panel, View

_SHOWN = 8


@per_data
def _examples(data: Data) -> tuple[list[Versatility], list[Versatility]]:
    """Those that follow the fewest tokens for their count, and those that follow the most."""
    vocab = data.vocab
    found = versatility(data.counted, 3 if vocab.tokeniser.by_characters else 1)  # one letter follows nearly all
    half = len(found) // 2

    # Words that merely open sentences also have few preceders. Those tied to other letters make the point better.
    def has_signs(each: Versatility) -> bool:
        return not all(vocab[token].isalpha() for token in (each.usual_preceder, *each.gram))

    return sorted(found[:half], key=has_signs)[:_SHOWN], found[half:][::-1][:_SHOWN]


def _side(data: Data, found: list[Versatility], title: str, remark: str) -> Content:
    rows = [
        (
            context_label(data.vocab, each.gram),
            each.count,
            each.preceders,
            f"{context_label(data.vocab, [each.usual_preceder])} ({percent(each.usual_count / each.count)})",
            each.share_of_counts,
            each.share_of_contexts,
        )
        for each in found
    ]
    columns = ["Text", "Count", "Contexts", "Most often after", "Share by count", "Share by contexts"]
    return Content(title, counted_note(data), lines=plain(remark), table=pd.DataFrame(rows, columns=columns))


def narrow(experiment: Experiment) -> Content:
    remark = (
        "These are frequent only after a few particular tokens. After a new context they are a poor "
        "guess, so Kneser-Ney falls back on their share of contexts, not of the count."
    )
    return _side(experiment.data, _examples(experiment.data)[0], "Few contexts for their count", remark)


def broad(experiment: Experiment) -> Content:
    remark = (
        "These turn up after almost anything, so they are a good guess after a context that the model has never met. "
        "The contrast is clearest when the unit is words."
    )
    return _side(experiment.data, _examples(experiment.data)[1], "Many contexts for their count", remark)


KNESER_NEY = View(
    "kneser-ney",
    "Why Kneser-Ney",
    lambda experiment: Panel(
        "narrow broad",
        {
            "narrow": Cell(narrow, ignores=THE_WRITING | THE_MODEL),
            "broad": Cell(broad, ignores=THE_WRITING | THE_MODEL),
        },
        columns="1fr 1fr",
    ),
    caption=captions.data_caption,
)
