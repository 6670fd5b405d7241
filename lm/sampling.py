"""Generate text: ask for the next token's row, draw from it, append the token, and ask again."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from lm.text.vocabulary import Context, Vocabulary

ENDED, LENGTH_CAP, DEAD_END = "eos", "length cap", "dead end"

# For a context: the function from a uniform draw to the token that it lands on, or None if nothing can follow.
Sampler: TypeAlias = Callable[[Context], Callable[[float], int] | None]


@dataclass(frozen=True)
class Sample:
    text: str  # the prompt and its continuation, without markers
    stop_reason: str  # ENDED, LENGTH_CAP, or DEAD_END for a context with no followers
    tokens: tuple[str, ...]  # what was generated, <eos> included
    ids: tuple[int, ...]
    draws: tuple[float, ...]  # the uniform number behind each token
    history: tuple[int, ...]  # the ids before the first generated token
    gaps: tuple[str, ...] = field(default=(), repr=False)  # what `text` has before each token

    @property
    def length(self) -> int:
        """How many tokens were written, not counting <eos>."""
        return len(self.ids) - (self.stop_reason == ENDED)


class Writer:
    """A text that is being written. With one uniform draw per token, it changes only when the seed or the rows do."""

    def __init__(
        self,
        sampler: Sampler,
        context_length: int,
        vocab: Vocabulary,
        uniforms: Iterator[float],
        prompt: str,
        picks: Mapping[int, int],
    ) -> None:
        self._sampler, self._context_length, self._vocab, self._uniforms = sampler, context_length, vocab, uniforms
        self._prompt, self._picks = prompt, picks
        self._history = vocab.history(prompt)
        self._start = len(self._history)
        self.draws: list[float] = []

    def _draw_up_to(self, max_tokens: int) -> None:
        history, draws, seen, eos = self._history, self.draws, self._context_length, self._vocab.eos
        for step in range(len(draws), max_tokens):
            if step and history[-1] == eos:
                return
            land = self._sampler(tuple(history[-seen:]) if seen else ())
            if land is None:
                return
            uniform = next(self._uniforms)
            history.append(self._picks[step] if step in self._picks else land(uniform))
            draws.append(uniform)

    def write(self, max_tokens: int) -> Sample:
        """The text up to so many tokens. Asked for more later, it goes on from where it has got to."""
        self._draw_up_to(max_tokens)
        ids = tuple(self._history[self._start : self._start + max_tokens])
        tokens, tokeniser = tuple(map(self._vocab.__getitem__, ids)), self._vocab.tokeniser
        stop_reason = ENDED if ids[-1:] == (self._vocab.eos,) else DEAD_END if len(ids) < max_tokens else LENGTH_CAP
        shown = tokens[:-1] if stop_reason == ENDED else tokens
        gaps = tuple(tokeniser.gaps(shown, after=self._prompt))
        text = self._prompt + "".join(map(str.__add__, gaps, tokeniser.rules.written(shown)))
        draws, history = tuple(self.draws[:max_tokens]), tuple(self._history[: self._start])
        return Sample(text, stop_reason, tokens, ids, draws, history, gaps)
