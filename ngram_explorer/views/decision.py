"""A sample so far, and the one decision in it that is being looked at."""

from collections.abc import Callable

import lm
from lm.arrays import largest
from lm.sampling import DEAD_END, LENGTH_CAP
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.inference import NotYetError
from ngram_explorer.results.transformer import Writing, transformer
from ngram_explorer.state.settings import Changes, limits
from ngram_explorer.views import picks
from ngram_explorer.views.passages import numbered_sample
from ngram_explorer.views.selection import common_followers

LAST_STEP = int(limits("step")[1])
_MOST_BY_A_TRANSFORMER = 120  # tokens


class Decision:
    def __init__(
        self,
        experiment: Experiment,
        model: lm.Model,
        write: Callable[[int, dict[int, int]], Writing],
        most_tokens: int,
        picks_setting: str,
    ) -> None:
        state, self.vocab, self._picks_setting = experiment.settings.stepping, model.vocab, picks_setting
        wanted = min(max(state.step, state.reached) + 1, most_tokens)
        self.waiting: NotYetError | None = None

        def sample_with(tokens: dict[int, int]) -> lm.Sample:
            sample, self.waiting = write(wanted, tokens)
            return sample

        self.sample, self.picks = picks.sample_with_picks(self.vocab, experiment.settings[picks_setting], sample_with)
        ids = self.sample.ids
        if self.waiting and not ids:
            raise self.waiting
        self.last = (wanted if self.waiting else len(ids)) - 1
        self.can_go_on = self.sample.stop_reason == LENGTH_CAP and self.last + 1 < most_tokens
        self.step = min(state.step, len(ids) - (self.sample.stop_reason != DEAD_END))
        self.context = model.context((*self.sample.history, *ids[: self.step]))
        self.row = model.row(self.context)
        self.drawn_from = experiment.decoding.apply(self.row)
        self.token = ids[self.step] if self.step < len(ids) else None
        how_many = 10 if self.vocab.tokeniser.by_characters else 8
        if isinstance(model, lm.NgramModel):
            self.shown = common_followers(experiment.data, (self.context,), how_many)
        else:  # its favourites need not be what was counted
            self.shown = largest(self.row, how_many).tolist()
        if self.token is not None and self.token not in self.shown:
            self.shown = [*self.shown[:-1], self.token]

    def keeping_picks(self, before: int, more: dict[int, int]) -> Changes:
        kept = {at: token for at, token in self.picks.items() if at < before}
        return {self._picks_setting: picks.write(self.vocab, self.sample, kept | more)}

    def overrules(self) -> list[Changes]:
        """What a click on each shown token does."""
        place = {"step": self.step, "reached": 0}
        return [{**self.keeping_picks(self.step, {self.step: token}), **place} for token in self.shown]


def of_the_model(experiment: Experiment) -> Decision:
    def write(tokens: int, picked: dict[int, int]) -> Writing:
        return Writing(numbered_sample(experiment, 0, tokens, picked), None)

    return Decision(experiment, experiment.model, write, experiment.affordable(LAST_STEP + 1), "picks")


def of_the_transformer(experiment: Experiment) -> Decision:
    return Decision(
        experiment, transformer().model, experiment.transformer_writes, _MOST_BY_A_TRANSFORMER, "transformer_picks"
    )
