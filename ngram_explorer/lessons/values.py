"""The numbers that a lesson may quote or ask for. Each is computed by `lm`, under the step's own settings."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lm.arrays import Floats
from lm.decoding import entropy, standard_errors, temper
from lm.errors import InputError, require_number
from lm.experiments import truth
from lm.ngram.diagnostics import contexts_seen, possible_contexts
from lm.ngram.explaining import Arithmetic, ladder
from lm.scoring import perplexity, surprisal
from ngram_explorer.results.experiment import Lab


def _step(lab: Lab, token: str, after: str) -> Arithmetic:
    context = lab.model.context(lab.vocabulary.history(after))
    return ladder(lab.model, context, lab.vocabulary.id_of(token))[0]


def _loss(lab: Lab, part: str = "held-out") -> float:
    return lab.loss({"training": lab.training, "held-out": lab.held_out}[part])


def _row(counts: list[float], alpha: float = 0, temperature: float = 1) -> Floats:
    for number in (*counts, temperature):
        require_number("Each count, and the temperature,", number, 0, np.inf)
    return temper(truth.fit(np.array(counts), alpha), temperature)


def _share(category: int, **row: Any) -> float:
    probabilities = _row(**row)
    require_number("category", category, 1, len(probabilities), whole=True)
    return float(probabilities[category - 1])


# Each takes the step's lab first. `order` may be given to any of them, to override the step's.
COMPUTATIONS: dict[str, Callable[..., float]] = {
    "count": lambda lab, token, after: _step(lab, token, after).count,
    "context total": lambda lab, after: _step(lab, lab.vocabulary[0], after).context_total,
    "probability": lambda lab, token, after: lab.model.probability(token, after),
    "log probability": lambda lab, sentence: lab.model.score([sentence]).log_probability,
    "sentence loss": lambda lab, sentence: lab.model.score([sentence]).loss,
    "loss": _loss,
    "perplexity": lambda lab, part="held-out": perplexity(_loss(lab, part)),
    "vocabulary size": lambda lab: lab.vocabulary.size,
    "training events": lambda lab: lab.training.event_count,
    "possible contexts": lambda lab, length, size=None: possible_contexts(size or lab.vocabulary.size, min(length, 40)),
    "contexts seen": lambda lab: contexts_seen(lab.training, lab.model.order - 1),
    "share": lambda lab, **row: _share(**row),
    "surprisal": lambda lab, **row: float(surprisal(np.array(_share(**row)))),
    "ratio": lambda lab, category, to, **row: _share(category, **row) / _share(to, **row),
    "entropy": lambda lab, **row: entropy(_row(**row)),
    "standard error": lambda lab, draws, **row: float(standard_errors(np.array(_share(**row)), draws)),
    "mean surprisal": lambda lab, seen, **row: float(
        surprisal(np.array([_share(each, **row) for each in seen])).mean()
    ),
}


def compute(lab: Lab, request: Mapping[str, Any]) -> float:
    arguments = dict(request)
    name = arguments.pop("compute")
    if "order" in arguments:
        lab = lab.using(order=arguments.pop("order"))
    try:
        return float(COMPUTATIONS[name](lab, **arguments))
    except (TypeError, KeyError, ValueError, ArithmeticError) as error:
        reason = error if isinstance(error, InputError) else "see the list of computations in docs/lessons.md"
        raise InputError(f"{name!r} cannot be computed from {dict(arguments)}: {reason}") from None
