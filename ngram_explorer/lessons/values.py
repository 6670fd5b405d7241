"""The numbers that a lesson may quote or ask for. Each is computed by `lm`, under the step's own settings."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lm.arrays import Floats
from lm.decoding import entropy, temper
from lm.errors import InputError, require_number
from lm.experiments.monte_carlo import standard_errors
from lm.experiments.truth import estimate
from lm.ngram.count_of_counts import CountClass
from lm.ngram.diagnostics import contexts_seen, possible_contexts
from lm.ngram.explaining import Arithmetic, explain
from lm.scoring import perplexity, surprisal
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.views.good_turing import classes_of


class ArgumentError(InputError):
    """`argument` is the one at fault, if that is known."""

    def __init__(self, message: str, argument: str = "") -> None:
        super().__init__(message)
        self.argument = argument


def _arithmetic(experiment: Experiment, token: str, after: str) -> Arithmetic:
    model = experiment.fitted.ngram
    return explain(model, model.context_after(after), model.vocab.id_of(token))[0]


def _loss(experiment: Experiment, part: str = "held-out") -> float:
    if part not in ("training", "held-out"):
        raise ArgumentError('part must be "training" or "held-out".', "part")
    return experiment.fitted.loss("training" if part == "training" else experiment.data.held_out)


def _row(counts: list[float], alpha: float = 0, temperature: float = 1) -> Floats:
    for number in (*counts, temperature):
        require_number("Each count, and the temperature,", number, 0, np.inf)
    return temper(estimate(np.array(counts), alpha), temperature)


def _share(row: Floats, category: int) -> float:
    require_number("category", category, 1, len(row), whole=True)
    return float(row[category - 1])


def _count_class(experiment: Experiment, count: int) -> CountClass:
    classes = classes_of(experiment.data, experiment.settings.model.order)
    require_number("count", count, 0, len(classes) - 1, whole=True)
    return classes[count]


def _possible_contexts(experiment: Experiment, length: int, size: int | None = None) -> float:
    require_number("length", length, 0, np.inf)
    return possible_contexts(size or experiment.data.vocab.size, min(length, 40))


# Each takes the step's experiment, or a row that is made from the arguments of `_row`.
_OF_THE_MODEL: dict[str, Callable[..., float]] = {
    "count": lambda each, token, after: _arithmetic(each, token, after).count,
    "context total": lambda each, after: _arithmetic(each, each.data.vocab[0], after).context_total,
    "probability": lambda each, token, after: each.model.probability(token, after),
    "log probability": lambda each, sentence: each.model.score([sentence]).log_probability,
    "sentence loss": lambda each, sentence: each.model.score([sentence]).loss,
    "loss": _loss,
    "perplexity": lambda each, part="held-out": perplexity(_loss(each, part)),
    "vocabulary size": lambda each: each.data.vocab.size,
    "training events": lambda each: each.data.training.event_count,
    "possible contexts": _possible_contexts,
    "unknown rate": lambda each: 100 * each.data.held_out_text.unknown_rate,
    "impossible events": lambda each: each.fitted.score(each.data.held_out).impossible_count,
    "held-out events": lambda each: each.data.held_out_text.event_count,
    "count of counts": lambda each, count: _count_class(each, count).members,
    "good-turing": lambda each, count: _count_class(each, count).good_turing or 0,
    "held-out count": lambda each, count: _count_class(each, count).held_out or 0,
    "contexts seen": lambda each: contexts_seen(each.data.counted, each.model.context_length),
}
_OF_A_ROW: dict[str, Callable[..., float]] = {
    "share": _share,
    "surprisal": lambda row, category: float(surprisal(np.array(_share(row, category)))),
    "ratio": lambda row, category, to: _share(row, category) / _share(row, to),
    "entropy": lambda row: entropy(row),
    "standard error": lambda row, category, draws: float(standard_errors(np.array(_share(row, category)), draws)),
    "mean surprisal": lambda row, seen: float(surprisal(np.array([_share(row, each) for each in seen])).mean()),
}
COMPUTATIONS = _OF_THE_MODEL | _OF_A_ROW


def _check_arguments(name: str, given: Mapping[str, Any]) -> None:
    _, *wanted = inspect.signature(COMPUTATIONS[name]).parameters.values()
    wanted += inspect.signature(_row).parameters.values() if name in _OF_A_ROW else []
    known = [*(each.name for each in wanted), "order"]
    for argument in given.keys() - known:
        raise ArgumentError(f"{name!r} takes no {argument!r}. It takes: {', '.join(known)}.", argument)
    for each in wanted:
        if each.default is each.empty and each.name not in given:
            raise ArgumentError(f"{name!r} needs {each.name}.")


def compute(experiment: Experiment, request: Mapping[str, Any]) -> float:
    """`order` may be given to any computation, to override the step's."""
    arguments = dict(request)
    name = arguments.pop("compute")
    _check_arguments(name, arguments)
    if experiment.settings.learning.family != "counts":
        raise InputError('Values are computed from counting models, so this step needs family = "counts".')
    if "order" in arguments:
        try:
            experiment = experiment.using(order=arguments.pop("order"))
        except InputError as error:
            raise ArgumentError(str(error), "order") from None
    try:
        if name in _OF_THE_MODEL:
            return float(COMPUTATIONS[name](experiment, **arguments))
        row = _row(**{key: arguments.pop(key) for key in inspect.signature(_row).parameters if key in arguments})
        return float(COMPUTATIONS[name](row, **arguments))
    except InputError:
        raise
    except (TypeError, ValueError, ArithmeticError):
        raise InputError(f"{name!r} cannot be computed from these arguments. See docs/lessons.md.") from None
