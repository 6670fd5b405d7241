"""The sentences that go with a number: what was counted, its conventions, its interval, and why it is infinite."""

import math

from lm.experiments.ruler import Discard, discards
from lm.ngram.diagnostics import fallback_orders
from lm.text.encoded import Text
from lm.text.vocabulary import Vocabulary
from lm.uncertainty import ENOUGH_UNITS, Interval
from ngram_explorer.labels import log_text, log_unit, loss_text, percent, phrase, quantity, sentences, shorten, visible
from ngram_explorer.results.data import MOST_LEARNED_TOKENS, Data, Part
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.models import Fitted, NgramSpec
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.settings import Settings
from ngram_explorer.state.units import ALPHABETS
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Action

_MUCH_DROPPED = 0.2
_DISCARDED = {
    Discard.CASE: "capital letters",
    Discard.CHARACTERS: "the characters that it drops",
    Discard.UNKNOWN_WORDS: "spelling unknown words",
    Discard.SPACING: "spacing",
    Discard.ENDS: "the ends of documents",
}


@per_data
def counted_note(data: Data) -> str:
    """How much of the text stands behind a count."""
    corpus, counted = data.corpus, len(data.training.documents)
    if len(data.parts) == 1 or data.plan.rule is not Rule.RANDOM:
        is_one = data.is_stream or counted == 1
        return "All of the text is counted." if is_one else f"All {quantity(counted, corpus.noun)} are counted."
    if data.is_stream:
        share = data.training.token_count / sum(part.token_count for part in data.parts.values())
        return f"{share:.0%} of the text is counted, and the rest held out."
    return f"Counted: {counted:,} of {quantity(corpus.document_count, corpus.noun)}; the rest is held out."


def example_sentence(data: Data, shortest: int, longest: int) -> str:
    """For a box that is still empty. It is held out, if anything is."""
    documents = (data.held_out_text if data.can_evaluate else data.training).documents
    return next((each for each in documents[:200] if shortest < len(each) < longest), documents[0][:80])


def count_all(data: Data) -> list[Action]:
    is_split = data.plan.rule is Rule.RANDOM and len(data.parts) > 1
    return [Action("Count all of it", {"hold_out": "none"})] if is_split else []


@per_data
def _dropped_share(data: Data) -> float:
    some = [document[:1000] for document in data.training.documents[:500]]
    return 1 - sum(map(len, data.vocab.tokeniser.normalise(some))) / max(1, sum(map(len, some)))


def alphabet_note(experiment: Experiment, least: float = _MUCH_DROPPED) -> str:
    alphabet = ALPHABETS[experiment.settings.tokens.alphabet]
    if alphabet.characters is None or (share := _dropped_share(experiment.data)) <= least:
        return ""
    return f"“Keep: {alphabet.title}”, on the Corpus page, drops about {percent(share)} of this text's characters."


def unknown_note(vocab: Vocabulary, *typed: str) -> str:
    """What became of typed text that the vocabulary lacks."""
    if not any(typed):
        return ""
    tokens = dict.fromkeys(token for text in typed if text for token in vocab.tokeniser.tokens(text))
    unknown = [visible(token) for token, id_ in zip(tokens, vocab.ids(list(tokens)), strict=True) if id_ == vocab.unk]
    if lost := next((text for text in typed if text and not vocab.tokeniser.tokens(text)), None):
        return f"“{shorten(lost, 30)}” has no tokens under these settings."
    if not unknown:
        return ""
    listed = shorten(", ".join(f"“{token}”" for token in unknown), 60)
    if len(unknown) == 1:
        return f"{listed} is not in the vocabulary, so it is read as ⟨unk⟩."
    return f"{listed} are not in the vocabulary, so they are read as ⟨unk⟩."


def not_paid_for(text: Text) -> str:
    """What a model of this text throws away, as a list in words. Empty if it keeps everything."""
    *others, last = [_DISCARDED[each] for each in discards(text)] or [""]
    return f"{', '.join(others)} or {last}" if others else last


def cut_off_note(data: Data) -> str:
    if not data.is_cut:
        return ""
    if data.tokens.unit == "subword":
        return f"To keep V to {MOST_LEARNED_TOKENS:,}, every model here has only {data.tokens.merges:,} merges."
    return (
        f"To keep V under {MOST_LEARNED_TOKENS:,}, tokens seen under {data.tokens.min_count} times are ⟨unk⟩ "
        "for every model here."
    )


def conventions(data: Data) -> str:
    text = data.held_out_text
    extent = f"{quantity(text.event_count, 'event')}, {percent(text.unknown_rate)} unknown tokens"
    if data.plan.rule is Rule.LESSON:
        return f"Held-out is the lesson's test sentences: {extent}."
    if data.plan.rule is Rule.SUPPLIED:
        return f"Held-out is your held-out text: {extent}."
    return sentences(f"Held-out is the validation part: {extent}.", cut_off_note(data))


@per_data
def impossible_event(fitted: Fitted, part: Part) -> str:
    """Why a loss is infinite."""
    score, vocab = fitted.score(part), fitted.data.vocab
    event = score.first_impossible
    assert event is not None
    token = visible(event.token)
    if not event.known and not vocab.unknown:
        cause = f"∞: “{token}” is outside the closed vocabulary, so it has probability 0."
    elif event.context:
        cause = f"∞: “{token}” never followed “{phrase(event.context, vocab)}” in training, so it has probability 0."
    else:
        cause = f"∞: “{token}” never occurred in training, so it has probability 0."
    return sentences(cause, f"In all, {score.impossible_count:,} events do." if score.impossible_count > 1 else "")


def score_warning(fitted: Fitted) -> str:
    data, spec = fitted.data, fitted.spec
    loss = fitted.loss(data.held_out)
    if math.isinf(loss):
        return impossible_event(fitted, data.held_out)
    is_add_alpha = isinstance(spec, NgramSpec) and spec.method_key == "add-alpha"
    if is_add_alpha and loss > fitted.at_order(1).loss(data.held_out):
        return (
            "On held-out text, which it has not read, this is more surprised than a model with no memory: the unigram."
        )
    return ""


def interval_text(settings: Settings, interval: Interval | None, decimals: int = 3, of_difference: bool = False) -> str:
    if interval is None:
        return "exact"
    if interval.low is None or interval.high is None:
        return "none"
    write = log_text if of_difference else loss_text
    return f"{write(interval.low, settings, decimals)} to {write(interval.high, settings, decimals)}"


def resampling_note(interval: Interval) -> str:
    if interval.units == 1:
        return "The held-out text is in one piece, so there is nothing to resample for an interval."
    if interval.too_few:
        return (
            f"Warning: only {interval.units} held-out {interval.unit}. "
            f"With under {ENOUGH_UNITS}, an interval is itself unreliable."
        )
    return f"Intervals resample the {interval.units:,} held-out {interval.unit}."


def judgement(settings: Settings, difference: Interval, first: str, second: str) -> str:
    """A plain sentence on the first model's loss minus the second's."""
    better = first if difference.estimate < 0 else second
    if math.isinf(difference.estimate):
        return f"{better} is better: the other gives some held-out event probability 0."
    if difference.estimate == 0:
        return "The two have the same held-out loss."
    gap = f"{log_text(abs(difference.estimate), settings, 4)} {log_unit(settings)} per token"
    if difference.could_be_zero:
        return f"{better} is lower by {gap}, but that could be chance."
    if difference.too_few:
        return f"{better} is lower by {gap}, but there are too few {difference.unit} to rule out chance."
    return f"{better} is lower by {gap}, which is unlikely to be chance."


def fallback_note(fitted: Fitted) -> str:
    orders = fallback_orders(fitted.ngram) if isinstance(fitted.spec, NgramSpec) else []
    if not orders:
        return ""
    listed = ", ".join(map(str, orders))
    return f"At order {listed} the counts cannot estimate Kneser-Ney's discounts, so 0.5, 1 and 1.5 are used."


def value_name(experiment: Experiment) -> str:
    return "probability" if experiment.model.sums_to_one else "score"
