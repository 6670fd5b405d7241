"""The sentences that go with a number: its conventions, its interval, and why it is infinite."""

import math

from lm.ngram.diagnostics import fallback_orders
from lm.text.encoded import Text
from lm.uncertainty import ENOUGH_UNITS, Interval
from ngram_explorer.labels import loss_text, loss_unit, percent, phrase, visible
from ngram_explorer.results.experiment import Lab


def held_out_name(lab: Lab) -> str:
    return (
        "the lesson's test sentences"
        if lab.has_fixed_split
        else "your held-out text"
        if lab.settings.held_out
        else "the validation part"
    )


def conventions(lab: Lab) -> str:
    return (
        f"Held-out is {held_out_name(lab)}: "
        f"{lab.held_out.event_count:,} events, {percent(lab.held_out.unknown_rate)} unknown tokens."
    )


def impossible_event(lab: Lab, part: Text) -> str:
    """Why a loss is infinite."""

    def explain() -> str:
        score = lab.score(part)
        event = score.first_impossible
        assert event is not None
        others = f", like {score.impossible_count - 1:,} more" * (score.impossible_count > 1)
        if not event.known and not lab.vocabulary.unknown:
            return f"∞: “{visible(event.token)}” is outside the closed vocabulary, so it has probability 0{others}."
        after = f"followed “{phrase(event.context, lab.settings.unit)}”" if event.context else "occurred"
        return f"∞: “{visible(event.token)}” never {after} in training, so it has probability 0{others}."

    return lab.cached(("impossible", id(part), lab.model_key), explain)


def score_note(lab: Lab) -> str:
    loss = lab.loss(lab.held_out)
    if math.isinf(loss):
        return impossible_event(lab, lab.held_out)
    if lab.settings.method == "add-alpha" and lab.settings.order > 1 and loss > lab.using(order=1).loss(lab.held_out):
        return (
            "Worse than the unigram: try another alpha. "
            f"{percent(lab.held_out.unknown_rate)} of held-out tokens are unknown."
        )
    return conventions(lab)


def interval_text(lab: Lab, interval: Interval, decimals: int = 3) -> str:
    if interval.low is None or interval.high is None:
        return "none"
    return f"{loss_text(interval.low, lab.settings, decimals)} to {loss_text(interval.high, lab.settings, decimals)}"


def resampling_note(interval: Interval) -> str:
    if interval.too_few:
        return (
            f"Warning: only {interval.units} held-out {interval.unit}. "
            f"With under {ENOUGH_UNITS}, an interval is itself unreliable."
        )
    return f"Intervals resample the {interval.units:,} held-out {interval.unit}."


def judgement(lab: Lab, difference: Interval, first: str, second: str) -> str:
    """A plain sentence on the first model's loss minus the second's."""
    better = first if difference.estimate < 0 else second
    if math.isinf(difference.estimate):
        return f"{better} is better: the other gives some held-out event probability 0."
    if difference.estimate == 0:
        return "The two have the same held-out loss."
    gap = f"{better} is lower by {loss_text(abs(difference.estimate), lab.settings, 4)} {loss_unit(lab.settings)}"
    if difference.could_be_zero:
        return f"{gap}, but that could be chance."
    if difference.too_few:
        return f"{gap}, but there are too few {difference.unit} to rule out chance."
    return f"{gap}, which is unlikely to be chance."


def fallback_note(lab: Lab) -> str:
    orders = ", ".join(map(str, fallback_orders(lab.model)))
    return f"At order {orders} the counts cannot estimate Kneser-Ney's discounts, so 0.5, 1 and 1.5 are used." * bool(
        orders
    )
