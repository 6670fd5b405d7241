"""Running text for a panel: samples, and excerpts from the corpus."""

from collections.abc import Sequence

import lm
from lm.experiments.copying import Copy
from lm.text.encoded import Text
from lm.text.vocabulary import Marker
from ngram_explorer.labels import STOP_REASONS, running, shorten
from ngram_explorer.live.content import Line, Span
from ngram_explorer.results.experiment import Lab

_SEED_STRIDE = 1_000_003


def join(tokeniser: lm.Tokeniser, tokens: Sequence[str], *, continues: bool = False) -> str:
    text = tokeniser.join([running(token) for token in tokens])
    return tokeniser.gap_before(tokens[0]) + text if tokens and continues else text


def tokens_for(lab: Lab, characters: int) -> int:
    """About how many tokens fill so many characters."""
    return characters if lab.settings.unit == "char" else max(1, characters // 6)


def excerpt_line(text: Text, start: int, stop: int, characters: int = 26) -> Line:
    tokeniser = text.vocabulary.tokeniser
    excerpt = text.excerpt(start, stop, characters if tokeniser.unit == "char" else characters // 5)
    return [
        Span(f"#{excerpt.document + 1:,}", "tag", "The document's number in this part"),
        Span(join(tokeniser, excerpt.before)),
        Span(join(tokeniser, excerpt.focus, continues=bool(excerpt.before)), "focus"),
        Span(join(tokeniser, excerpt.after, continues=True)),
    ]


def draw(lab: Lab, number: int, max_tokens: int, picks: dict[int, int] | None = None) -> lm.Sample:
    """The numbered sample of the current seed. Each has its own draws, so a change in one leaves the rest alone."""
    return lab.generate(lab.settings.seed + number * _SEED_STRIDE, max_tokens, picks)


def fill(lab: Lab, characters: int, most: int) -> list[lm.Sample]:
    """One long sample or several short ones, whichever it takes to fill some room."""
    samples: list[lm.Sample] = []
    room = tokens_for(lab, characters)
    least = max(tokens_for(lab, characters // 12), min(tokens_for(lab, 30), room // 2))  # a stub would only be cut off
    while len(samples) < most and room > least:
        samples.append(draw(lab, len(samples), room))
        room -= max(len(samples[-1].ids) + tokens_for(lab, 14), tokens_for(lab, characters // most // 2))
    return samples


def source_tip(lab: Lab, copy: Copy) -> str:
    spans = excerpt_line(lab.training, copy.source, copy.source + copy.stop - copy.start)
    return f"Copied from training document {spans[0].text}: " + shorten("".join(span.text for span in spans[1:]), 300)


def sample_line(lab: Lab, sample: lm.Sample, copies: Sequence[Copy] = ()) -> Line:
    tokeniser, prompt = lab.tokeniser, lab.settings.prompt
    tokens = [token for token in sample.tokens if not (isinstance(token, Marker) and token == lm.EOS)]
    spans, done = [Span(prompt, "given")] if prompt else [], 0

    def stretch(stop: int) -> str:
        return join(tokeniser, tokens[done:stop], continues=bool(done or prompt))

    for copy in copies:
        if copy.start > done:
            spans.append(Span(stretch(copy.start)))
            done = copy.start
        spans.append(Span(stretch(copy.stop), "copied", source_tip(lab, copy)))
        done = copy.stop
    spans.append(Span(stretch(len(tokens))) if tokens or prompt else Span("(empty)", "faint"))
    return [*spans, Span(STOP_REASONS[sample.stop_reason], "tag")]
