"""The table of scores that the Evaluate page shows and the report prints."""

from collections.abc import Iterable
from dataclasses import dataclass

from lm.scoring import perplexity, uniform_loss
from lm.uncertainty import Interval
from ngram_explorer.results.data import Part, count_up_to
from ngram_explorer.results.learned import MixtureSpec, kneser_ney
from ngram_explorer.results.models import Fitted, NgramSpec, tuned_or_usual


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
    """A counting model to hold the current one against: with its smoothing if it has one, or else tuned add-alpha."""
    data, spec = current.data, current.spec
    return Fitted(data, spec.at_order(order) if isinstance(spec, NgramSpec) else tuned_or_usual(data, order))


def contenders(current: Fitted, baseline_orders: Iterable[int]) -> list[Contender]:
    """The uniform model, the baselines and the current model. A learned one also meets its strongest rivals."""
    data, spec = current.data, current.spec
    if isinstance(spec, NgramSpec):
        count_up_to(data, spec.order)  # in one go, and refused before the baselines are scored
    names = {each.spec: each.spec.title for each in (baseline(current, order) for order in baseline_orders)}
    if not isinstance(spec, NgramSpec):
        names[kneser_ney(data, spec.context_length)] = "Kneser-Ney"
    if isinstance(spec, MixtureSpec):
        names[spec.network] = spec.network.title
    names[spec] = spec.title
    named = [Contender(name, Fitted(data, each), each == spec) for each, name in names.items()]
    return [Contender("Uniform", current, is_uniform=True), *named]
