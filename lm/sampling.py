"""Generate text: ask for the next token's row, draw from it, append the token, and ask again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lm.decoding import Decoding, land

if TYPE_CHECKING:
    from lm.ngram.model import Model

ENDED, LENGTH_CAP, DEAD_END = "eos", "length cap", "dead end"


@dataclass(frozen=True)
class Sample:
    text: str  # the prompt and its continuation, without markers
    stop_reason: str  # ENDED, LENGTH_CAP, or DEAD_END for a context with no followers
    tokens: tuple[str, ...]  # what was generated, <eos> included
    ids: tuple[int, ...]
    draws: tuple[float, ...]  # the uniform number behind each token
    history: tuple[int, ...]  # the ids before the first generated token


def sample(
    model: "Model",
    decoding: Decoding,
    random: np.random.Generator,
    max_tokens: int,
    prompt: str,
    picks: Mapping[int, int],
) -> Sample:
    """One uniform draw per token, so with a fixed seed the text changes only when the rows do."""
    vocabulary = model.training.vocabulary
    history = vocabulary.history(prompt)
    chain = model.evidence.chain(history)
    ids: list[int] = []
    draws: list[float] = []
    stop_reason = LENGTH_CAP
    while len(ids) < max_tokens:
        cumulative = model.cumulative_row(chain, decoding)
        if cumulative[-1] == 0:
            stop_reason = DEAD_END
            break
        draws.append(random.random())
        ids.append(picks.get(len(ids), int(land(cumulative, draws[-1]))))
        if ids[-1] == vocabulary.eos:
            stop_reason = ENDED
            break
        chain = model.evidence.advance(chain, ids[-1])

    tokens = tuple(vocabulary[token] for token in ids)
    written = tokens[:-1] if stop_reason == ENDED else tokens
    needs_gap = written and prompt and not prompt[-1].isspace()
    gap = vocabulary.tokeniser.gap_before(written[0]) if needs_gap else ""
    text = prompt + gap + vocabulary.tokeniser.join(written)
    return Sample(text, stop_reason, tokens, tuple(ids), tuple(draws), tuple(history))
