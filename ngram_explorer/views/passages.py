"""Running text for a panel: samples, and excerpts from the corpus."""

from collections.abc import Sequence
from itertools import pairwise

import lm
from lm.experiments.copying import Copy, CopyFinder
from lm.memo import Recent
from lm.sampling import DEAD_END, LENGTH_CAP
from lm.seeds import numbered_seed
from ngram_explorer.labels import STOP_REASONS, running, shorten
from ngram_explorer.results.data import Data, Part
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import next_seed
from ngram_explorer.state.units import UNITS
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.content import Action, Line, Passage, Span

_SAMPLES: Recent[lm.Sample] = Recent(2000)


@per_data
def copy_finder(data: Data) -> CopyFinder:
    return CopyFinder(data.training)


def stretches(
    tokeniser: lm.Tokeniser, tokens: Sequence[str], cuts: Sequence[int], gaps: Sequence[str] = ()
) -> list[str]:
    """The tokens as running text, cut before each of some indices. A space at a cut goes with an even stretch."""
    gaps = gaps or tokeniser.gaps(tokens)
    pieces = list(map(str.__add__, gaps, running(tokeniser.rules.written(tokens))))
    texts: list[str] = []
    for start, stop in pairwise([0, *cuts, len(tokens)]):
        text = "".join(pieces[start:stop])
        if len(texts) % 2 and start < stop:
            texts[-1], text = texts[-1] + gaps[start], text[len(gaps[start]) :]
        texts.append(text)
    return texts


def sample_stretches(tokeniser: lm.Tokeniser, sample: lm.Sample, cuts: Sequence[int] = ()) -> list[str]:
    return stretches(tokeniser, sample.tokens[: sample.length], cuts, sample.gaps)


def tokens_for(data: Data, characters: int) -> int:
    """About how many tokens fill so many characters."""
    return max(1, characters // UNITS[data.vocab.tokeniser.unit].width)


def excerpt(data: Data, part: Part, start: int, stop: int, characters: int = 30) -> list[str]:
    """The text before, at and after some positions."""
    found = data.parts[part].excerpt(start, stop, tokens_for(data, characters))
    cuts = [len(found.before), len(found.before) + len(found.focus)]
    return stretches(data.vocab.tokeniser, [*found.before, *found.focus, *found.after], cuts)


def excerpt_line(data: Data, start: int, stop: int, characters: int = 30) -> Line:
    before, focus, after = excerpt(data, "training", start, stop, characters)
    return Passage([Span(data.place("training", start), "tag"), Span(before), Span(focus, "focus"), Span(after)])


def numbered_sample(
    experiment: Experiment, number: int, max_tokens: int, picks: dict[int, int] | None = None
) -> lm.Sample:
    """Kept for a while: a slider's release draws its last frame again, and a class starts from one seed."""
    draw = experiment.settings.draw
    key = (experiment.fitted.cache_key, draw, number, max_tokens, tuple((picks or {}).items()))
    return _SAMPLES.get(key, lambda: experiment.generate(numbered_seed(draw.seed, number), max_tokens, picks))


def fill(experiment: Experiment, characters: int, most: int) -> list[lm.Sample]:
    """One long sample or several short ones, whichever it takes to fill some room."""
    data, room = experiment.data, tokens_for(experiment.data, characters)
    samples: list[lm.Sample] = []
    least = max(tokens_for(data, characters // 12), min(tokens_for(data, 30), room // 2))  # a stub would be cut off
    while len(samples) < most and room > least:
        samples.append(numbered_sample(experiment, len(samples), room))
        room -= max(len(samples[-1].ids) + tokens_for(data, 18), tokens_for(data, characters // most // 2))
    return samples


def new_sample(experiment: Experiment, label: str = "New sample") -> Action:
    return Action(label, {"seed": next_seed(experiment.settings.draw.seed)})


def ending(sample: lm.Sample) -> list[Span]:
    """Nothing, if the sample came to its own end."""
    if sample.stop_reason == DEAD_END:
        return [Span(STOP_REASONS[DEAD_END], "tag")]
    return [Span("…", "faint", "It was cut off here.")] if sample.stop_reason == LENGTH_CAP else []


def written_line(tokeniser: lm.Tokeniser, sample: lm.Sample, prompt: str) -> Line:
    (text,) = sample_stretches(tokeniser, sample)
    return Passage([Span(prompt, "given"), Span(text) if prompt or text else Span("(empty)", "faint"), *ending(sample)])


@per_data
def _source_tip(data: Data, start: int, length: int) -> str:
    source = "".join(excerpt(data, "training", start, start + length))
    return f"Copied from {data.place('training', start)}: {shorten(source, 300)}"


def sample_line(experiment: Experiment, sample: lm.Sample, copies: Sequence[Copy] = (), says_why: bool = False) -> Line:
    """Each copied stretch is marked on its own, in turns of two colours, as neighbours have different sources."""
    data, prompt = experiment.data, experiment.settings.draw.prompt
    cuts = [0]
    for copy in copies:
        cuts += [max(cuts[-1], copy.start), copy.stop]
    texts = sample_stretches(data.vocab.tokeniser, sample, cuts[1:])
    spans = [Span(prompt, "given"), Span(texts[0])]
    for at, copy in enumerate(copies):
        style = "copied second" if at % 2 else "copied"
        tip = _source_tip(data, copy.source, copy.stop - copy.start)
        spans += [Span(texts[2 * at + 1], style, tip), Span(texts[2 * at + 2])]
    written = [span for span in spans if span.text] or [Span("(empty)", "faint")]
    return Passage([*written, *([Span(STOP_REASONS[sample.stop_reason], "tag")] if says_why else ending(sample))])
