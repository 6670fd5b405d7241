"""Every kind of model, trained on one text and measured with one ruler."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import lm
from lm.arrays import Floats
from lm.errors import InputError
from lm.experiments.ruler import Ruler, Uniform
from lm.neural.recipe import Recipe
from lm.ngram.counted import CountedText
from lm.ngram.diagnostics import stored_counts
from lm.text.encoded import Text
from lm.uncertainty import Interval
from ngram_explorer.results import runs
from ngram_explorer.results.data import Data, data_for, learnable_data_for
from ngram_explorer.results.learned import LearnedSpec
from ngram_explorer.results.models import Fitted
from ngram_explorer.results.transformer import Transformer
from ngram_explorer.state.groups import Learning, Tokenising
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.cache import per_data
from ngram_explorer.storage.pretrained import installed

_MOST_BYTES, _MOST_BYTES_FOR_A_TRANSFORMER = 100_000, 10_000  # of held-out text
_LARGE_TEXT = 6_000_000  # characters; above it, high orders take gigabytes


@dataclass(frozen=True, eq=False)
class Entrant:
    model: lm.Model
    size: int  # the counts or parameters that it keeps
    seconds: float | None  # of training; None: not measured


def size_of(model: lm.Model) -> int:
    if isinstance(model, lm.Mixture):
        return size_of(model.first) + size_of(model.second)
    return stored_counts(model) if isinstance(model, lm.NgramModel) else getattr(model, "parameter_count", 0)


@per_data
def _ruler(data: Data, most_bytes: int) -> Ruler:
    return Ruler(data.held_out_text.documents, data.vocab.tokeniser, most_bytes)


@per_data
def _encoded(data: Data, ruler: Ruler) -> Text:
    return Text(ruler.documents, data.vocab)


@per_data
def _counted(data: Data, order: int, start: lm.Smoothing) -> Entrant:
    """Counted afresh, so that its time does not depend on what other pages have counted."""
    started = time.perf_counter()
    model = lm.NgramModel(CountedText(data.training), order, start)
    if "validation" in data.parts:
        model = lm.tune(model, data.validation)
    return Entrant(model, size_of(model), data.tokenising_seconds + time.perf_counter() - started)


@per_data
def _network(data: Data, recipe: Recipe) -> Entrant:
    model = LearnedSpec(recipe, recipe.steps).build(data)
    return Entrant(model, size_of(model), data.tokenising_seconds + runs.follow(data, recipe).checkpoints[-1].seconds)


@per_data
def _mixture(data: Data, recipe: Recipe) -> Entrant:
    if "validation" not in data.parts:
        raise InputError("It needs a validation part.")
    network, counted = _network(data, recipe), _counted(data, recipe.context + 1, lm.KneserNey())
    started = time.perf_counter()
    model = lm.mix(counted.model, network.model, _ruler(data, _MOST_BYTES).documents)
    seconds = sum(each.seconds or 0 for each in (network, counted)) - data.tokenising_seconds
    return Entrant(model, size_of(model), seconds + time.perf_counter() - started)


@per_data
def _uniform(data: Data) -> Entrant:
    return Entrant(Uniform(data.vocab, 0), 0, None)


@per_data
def _bits(data: Data, ruler: Ruler, entrant: Entrant) -> Floats:
    return ruler.bits(entrant.model, _encoded(data, ruler))


@per_data
def _fitted_bits(fitted: Fitted, ruler: Ruler) -> Floats:
    return ruler.bits(fitted.model, _encoded(fitted.data, ruler))


@per_data
def _transformer_bits(data: Data, ruler: Ruler, transformer: Transformer) -> Floats:
    return transformer.bits(ruler)


class Board:
    """The settings choose the text, its split and the number of merges. Every other choice is the board's own."""

    def __init__(self, settings: Settings) -> None:
        self._settings = replace(settings, tokens=Tokenising("char"), learning=Learning())
        self._merges = settings.tokens.merges
        self.data = data_for(self._settings)
        self.ruler = _ruler(self.data, _MOST_BYTES_FOR_A_TRANSFORMER if installed() else _MOST_BYTES)

    def entrants(self) -> dict[str, tuple[Data, Callable[[], Entrant]]]:
        """By name. Asking for one that is still being trained raises StillTrainingError."""
        data, learnable = self.data, learnable_data_for(self._settings)
        subwords = data_for(self._settings.changed({"unit": "subword", "merges": self._merges}))
        is_large = data.training.token_count > _LARGE_TEXT
        recipe = Recipe.for_text(learnable.training, context=4 if is_large else None)
        return {
            "Uniform": (data, lambda: _uniform(data)),
            "Unigram": (data, lambda: _counted(data, 1, lm.AddAlpha())),
            "Bigram": (data, lambda: _counted(data, 2, lm.AddAlpha())),
            "Kneser-Ney, characters": (data, lambda: _counted(data, recipe.context + 1, lm.KneserNey())),
            "Kneser-Ney, subwords": (subwords, lambda: _counted(subwords, 3 if is_large else 5, lm.KneserNey())),
            "Network": (learnable, lambda: _network(learnable, recipe)),
            "Network + counts": (learnable, lambda: _mixture(learnable, recipe)),
        }

    def bits(self, data: Data, entrant: Entrant) -> Floats:
        return _bits(data, self.ruler, entrant)

    def fitted_bits(self, fitted: Fitted) -> Floats:
        return _fitted_bits(fitted, self.ruler)

    def transformer_bits(self, transformer: Transformer) -> Floats:
        return _transformer_bits(self.data, self.ruler, transformer)

    def interval(self, bits: Floats) -> Interval:
        return self.ruler.per_character(bits, self.data.groups_duplicates)

    def text_for(self, data: Data) -> Text:
        return _encoded(data, self.ruler)
