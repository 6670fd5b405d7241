"""What a view draws from: some settings, and the data and model that they describe."""

from collections.abc import Callable
from typing import TypeVar

import lm
from lm.memo import remembered
from lm.scoring import Loss, in_bits
from lm.seeds import Seed
from ngram_explorer.labels import in_chosen_units
from ngram_explorer.results.data import Data, data_for
from ngram_explorer.results.learned import learned_spec
from ngram_explorer.results.looks import Looks
from ngram_explorer.results.models import Fitted, ModelSpec, counted_spec, readable_alpha
from ngram_explorer.results.transformer import Writing, may_prompt, transformer
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.visitors import Visitor

Value = TypeVar("Value")
_MOST_WORK = 30_000_000  # tokens times vocabulary size
_NOBODY = Visitor("")


class Experiment:
    """It lives for one frame. The visitor matters only to `looks` and `may_prompt`.

    `data` and `spec` overrule the settings.
    """

    def __init__(
        self, settings: Settings, visitor: Visitor = _NOBODY, data: Data | None = None, spec: ModelSpec | None = None
    ) -> None:
        self.settings, self._visitor, self._data, self._spec = settings, visitor, data, spec

    def with_model(self, spec: ModelSpec) -> "Experiment":
        return Experiment(self.settings, self._visitor, self.data, spec)

    def using(self, **changes: object) -> "Experiment":
        """The same data under other settings. An alpha that was chosen for this order stays, as its slider shows it."""
        is_automatic = self.settings.model.method == "add-alpha" and self.settings["alpha"] is None
        if is_automatic and "order" in changes and "alpha" not in changes:
            changes = {"alpha": readable_alpha(self.data, self.settings.model.order), **changes}
        return Experiment(self.settings.changed(changes), self._visitor, self.data, self._spec)

    @property
    def data(self) -> Data:
        self._data = self._data or data_for(self.settings)
        return self._data

    @property
    @remembered
    def fitted(self) -> Fitted:
        choose = counted_spec if self.settings.learning.family == "counts" else learned_spec
        return Fitted(self.data, self._spec or choose(self.settings, self.data))

    @property
    def model(self) -> lm.Model:
        return self.fitted.model

    @property
    def looks(self) -> Looks:
        return Looks(self._visitor, self.settings, self.fitted.spec)

    @property
    def may_prompt(self) -> bool:
        """Whether the transformer writes for this visitor."""
        return may_prompt(self._visitor)

    @remembered
    def once(self, compute: Callable[["Experiment"], Value]) -> Value:
        """A result that several cells of one frame share."""
        return compute(self)

    def in_units(self, loss: float) -> float:
        """A mean loss, as the visitor has chosen to see it."""
        return in_chosen_units(loss, self.settings)

    def in_log_units(self, nats: Loss) -> Loss:
        """A surprisal, a sum or a difference, which perplexity does not measure."""
        return in_bits(nats) if self.settings.display.loss_in == "bits" else nats

    @property
    @remembered
    def decoding(self) -> lm.Decoding:
        draw = self.settings.draw
        return lm.Decoding(draw.temperature, draw.top_k or None, draw.top_p)

    def affordable(self, tokens: int, samples: int = 1) -> int:
        """Each token costs a pass over the vocabulary, so a huge one gets shorter samples."""
        return min(tokens, max(10, _MOST_WORK // (self.data.vocab.size * samples)))

    def generate(self, seed: Seed, max_tokens: int, picks: dict[int, int] | None = None) -> lm.Sample:
        return self.model.writer(seed, self.decoding, self.settings.draw.prompt, picks or {}).write(max_tokens)

    def transformer_writes(self, max_tokens: int, picks: dict[int, int]) -> Writing:
        draw = self.settings.draw
        return transformer().write(draw.seed, self.decoding, draw.prompt, max_tokens, picks)
