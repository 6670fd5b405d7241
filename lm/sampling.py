"""Generate text: ask for the next token's row, draw from it, append the token, and ask again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lm.arrays import Floats
from lm.decoding import land
from lm.text.vocabulary import Vocabulary

ENDED, LENGTH_CAP, DEAD_END = "eos", "length cap", "dead end"


@dataclass(frozen=True)
class Sample:
    text: str  # the prompt and its continuation, without markers
    stop_reason: str  # ENDED, LENGTH_CAP, or DEAD_END for a context with no followers
    tokens: tuple[str, ...]  # what was generated, <eos> included
    ids: tuple[int, ...]
    draws: tuple[float, ...]  # the uniform number behind each token
    history: tuple[int, ...]  # the ids before the first generated token

    @property
    def length(self) -> int:
        """How many tokens were written, not counting <eos>."""
        return len(self.ids) - (self.stop_reason == ENDED)


class Writer:
    """A text that is being written. With one uniform draw per token, it changes only when the seed or the rows do."""

    def __init__(
        self,
        cumulative_row: Callable[[Sequence[int]], Floats],
        vocab: Vocabulary,
        random: np.random.Generator,
        prompt: str,
        picks: Mapping[int, int],
    ) -> None:
        self._cumulative_row, self._vocab, self._random = cumulative_row, vocab, random
        self._prompt, self._picks = prompt, picks
        self._history = vocab.history(prompt)
        self._start = len(self._history)
        self.draws: list[float] = []
        self._stop_reason = ""

    def _step(self) -> None:
        cumulative = self._cumulative_row(self._history)
        if cumulative[-1] == 0:
            self._stop_reason = DEAD_END
            return
        uniform = self._random.random()
        self._history.append(self._picks.get(len(self.draws), int(land(cumulative, uniform))))
        self.draws.append(uniform)
        if self._history[-1] == self._vocab.eos:
            self._stop_reason = ENDED

    def write(self, max_tokens: int) -> Sample:
        """The text up to so many tokens. Asked for more later, it goes on from where it has got to."""
        while len(self.draws) < max_tokens and not self._stop_reason:
            self._step()
        ids = tuple(self._history[self._start : self._start + max_tokens])
        tokens = tuple(self._vocab[token] for token in ids)
        stop_reason = ENDED if ids[-1:] == (self._vocab.eos,) else DEAD_END if len(ids) < max_tokens else LENGTH_CAP
        written = self._vocab.tokeniser.join(tokens[:-1] if stop_reason == ENDED else tokens, after=self._prompt)
        draws, history = tuple(self.draws[:max_tokens]), tuple(self._history[: self._start])
        return Sample(self._prompt + written, stop_reason, tokens, ids, draws, history)
