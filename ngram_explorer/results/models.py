"""The model that some settings choose, and its scores. A new family of models is one more `ModelSpec`."""

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Hashable
from dataclasses import dataclass, replace

import lm
from lm.errors import InputError
from lm.memo import remembered
from lm.ngram.events import Events
from lm.ngram.model import DEFAULT_SMOOTHING
from lm.ngram.tuning import best_parameters
from lm.uncertainty import Interval
from ngram_explorer.results.data import Data, Part, count_up_to
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.methods import ALPHA, METHODS, Method
from ngram_explorer.state.settings import Settings
from ngram_explorer.state.sliders import Slider
from ngram_explorer.state.units import UNITS
from ngram_explorer.storage.cache import per_data


class ModelSpec(ABC):
    """A frozen value that says everything about a model but its data. Results are filed under it."""

    @abstractmethod
    def build(self, data: Data) -> lm.Model: ...

    @abstractmethod
    def describe(self) -> str: ...

    @property
    @abstractmethod
    def title(self) -> str:
        """A word or two, for a table's row."""

    @property
    @abstractmethod
    def context_length(self) -> int: ...

    @property
    def sliders(self) -> tuple[Slider, ...]:
        """Those that change this model during a drag."""
        return ()


@dataclass(frozen=True)
class NgramSpec(ModelSpec):
    order: int
    method_key: str = "add-alpha"
    value: float = 0  # of the method's parameter
    tuned: bool = False  # then `value` is not used

    @classmethod
    def of(cls, settings: Settings, data: Data | None, method_key: str | None = None) -> "NgramSpec":
        """At the settings' own method, or another. Without data, a parameter that is not set has its default."""
        model = settings.model
        key = method_key or model.method
        method = METHODS[key]
        tuned = model.tuned and key == model.method and method.tunes_beyond_slider
        if method.parameter is None or tuned:
            return cls(model.order, key, 0, tuned)
        value = settings[method.parameter.slider.setting]
        if value is None:
            value = readable_alpha(data, model.order) if data else method.parameter.default
        return cls(model.order, key, value)

    @property
    def title(self) -> str:
        return {1: "Unigram", 2: "Bigram", 3: "Trigram"}.get(self.order, f"Order {self.order}")

    @property
    def context_length(self) -> int:
        return self.order - 1

    @property
    def method(self) -> Method:
        return METHODS[self.method_key]

    @property
    def sliders(self) -> tuple[Slider, ...]:
        return (replace(self.method.slider, value=self.value),) if self.method.slider and not self.tuned else ()

    def at_order(self, order: int) -> "NgramSpec":
        return replace(self, order=order)

    def build(self, data: Data) -> lm.NgramModel:
        count_up_to(data, self.order)
        smoothing = tuned_smoothing(data, self.order, self.method_key) if self.tuned else self.method.at(self.value)
        return lm.NgramModel(data.counted, self.order, smoothing)

    def describe(self) -> str:
        return f"order {self.order}, {self.describe_smoothing()}"

    def describe_smoothing(self) -> str:
        if self.tuned:
            return f"{self.method.title}, tuned"
        slider = self.method.slider
        return f"{self.method.title}, {slider.setting} {self.value:g}" if slider else self.method.title


def counted_spec(settings: Settings, data: Data) -> NgramSpec:
    """With no validation part there is nothing to tune on, so the slider is back in charge."""
    return NgramSpec.of(settings if "validation" in data.parts else settings.changed({"tuned": False}), data)


def tuned_or_usual(data: Data, order: int, method_key: str = "add-alpha") -> NgramSpec:
    """Tuned, if there is a validation part."""
    if "validation" in data.parts:
        return NgramSpec(order, method_key, tuned=True)
    parameter = METHODS[method_key].parameter
    return NgramSpec(order, method_key, parameter.default if parameter else 0)


def events_for(data: Data, part: Part, order: int, method: Method) -> Events:
    return data.counted.events(data.parts[part], order, method.kind.adjusts_counts)


@per_data
def readable_alpha(data: Data, order: int) -> float:
    """The largest stop, up to the usual alpha, under which a draw seldom strays from what training has seen."""
    usual = DEFAULT_SMOOTHING.alpha
    if data.plan.rule is Rule.LESSON:  # its worked example has this one
        return usual
    count_up_to(data, order)
    stops = [stop for stop in ALPHA.stops if 0 < stop <= usual]
    most = UNITS[data.vocab.tokeniser.unit].unseen_shares[order > 2]
    return stops[max(0, bisect(stops, most, key=data.counted.events(data.training, order).unseen_mass) - 1)]


@per_data
def tuned_smoothing(data: Data, order: int, method_key: str) -> lm.Smoothing:
    start = METHODS[method_key].kind()
    return best_parameters(data.counted.events(data.validation, order, start.adjusts_counts), start)


class Fitted:
    """A model on its data."""

    def __init__(self, data: Data, spec: ModelSpec) -> None:
        self.data, self.spec = data, spec

    @property
    def cache_key(self) -> Hashable:
        return self.data.cache_key, self.spec

    @property
    @remembered
    def model(self) -> lm.Model:
        return self.spec.build(self.data)

    def score(self, part: Part) -> lm.Score:
        return self.model.score(self.data.parts[part])

    @per_data
    def loss(self, part: Part) -> float:
        return self.score(part).loss

    @per_data
    def interval(self, part: Part) -> Interval:
        return lm.loss_interval(self.score(part), self.data.groups_duplicates)

    @per_data
    def difference(self, other: "Fitted", part: Part) -> Interval:
        return lm.difference(self.score(part), other.score(part), self.data.groups_duplicates)

    # For the views that open a counting model up.

    @property
    def ngram_spec(self) -> NgramSpec:
        if not isinstance(self.spec, NgramSpec):
            raise InputError("This shows the insides of a counting model, and the chosen model has no counts.")
        return self.spec

    @property
    def ngram(self) -> lm.NgramModel:
        return self.model if isinstance(self.model, lm.NgramModel) else self.ngram_spec.build(self.data)

    def at_order(self, order: int) -> "Fitted":
        return Fitted(self.data, self.ngram_spec.at_order(order))
