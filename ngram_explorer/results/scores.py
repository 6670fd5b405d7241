"""The table of scores that the Evaluate page shows and the report prints."""

from collections.abc import Iterable
from dataclasses import dataclass

from lm.scoring import perplexity, uniform_loss
from lm.uncertainty import Interval
from ngram_explorer.results.data import Part
from ngram_explorer.results.models import Fitted, NgramSpec

_ORDER_NAMES = {1: "Unigram", 2: "Bigram", 3: "Trigram"}


@dataclass(frozen=True)
class Contender:
    name: str
    fitted: Fitted
    is_current: bool = False
    is_uniform: bool = False  # then `fitted` only lends its data

    def loss(self, part: Part) -> float:
        return uniform_loss(self.fitted.data.parts[part]) if self.is_uniform else self.fitted.loss(part)

    def perplexity(self, part: Part) -> float:
        return perplexity(self.loss(part))

    def interval(self, part: Part) -> Interval | None:
        """None where the loss is exact."""
        return None if self.is_uniform else self.fitted.interval(part)


def baseline(current: Fitted, order: int) -> Fitted:
    """A counting model to hold the current one against: with its smoothing if it has one, or else add-one."""
    spec = current.spec if isinstance(current.spec, NgramSpec) else NgramSpec(order, value=1)
    return Fitted(current.data, spec.at_order(order))


def contenders(current: Fitted, baseline_orders: Iterable[int]) -> list[Contender]:
    """The uniform model, the baselines and the current model, simplest first."""
    models = {each.spec: each for each in [*(baseline(current, order) for order in baseline_orders), current]}
    named = [Contender(_name(each), each, each is current) for each in models.values()]
    return [Contender("Uniform", current, is_uniform=True), *named]


def _name(fitted: Fitted) -> str:
    if isinstance(spec := fitted.spec, NgramSpec):
        return _ORDER_NAMES.get(spec.order, f"Order {spec.order}")
    return spec.describe()
