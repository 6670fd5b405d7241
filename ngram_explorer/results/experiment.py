"""The experiment that some settings describe. Each piece is computed by `lm` when first asked for, and shared."""

import string
import uuid
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

import lm
from lm.arrays import remembered
from lm.experiments.copying import CopyFinder
from lm.ngram.tuning import best_parameters
from lm.scoring import Loss, in_bits
from lm.text.encoded import Text
from lm.text.vocabulary import Vocabulary
from lm.uncertainty import Interval
from ngram_explorer.state.methods import METHODS, is_tuned
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage import corpora
from ngram_explorer.storage.cache import CACHE

Value = TypeVar("Value")
_MOST_WORK = 30_000_000  # tokens times vocabulary size
ALPHABETS = {"all": None, "simple": lm.SIMPLE_ALPHABET, "letters": string.ascii_letters + " "}
TOO_LITTLE = "There is too little text to hold any out, so the model cannot be evaluated. Add more on the Corpus page."
NO_VALIDATION = "This corpus has no validation part, and tuning on its test sentences would spoil them."


@dataclass(frozen=True)
class Prepared:
    key: Hashable
    dataset: lm.Dataset
    identity: int = field(default_factory=lambda: uuid.uuid4().int)  # results are filed under this


class Lab:
    def __init__(self, settings: Settings, prepared: Prepared | None = None) -> None:
        self.settings, self._prepared = settings, prepared

    def using(self, **changes: object) -> "Lab":
        """The same data under other model settings."""
        return Lab(self.settings.changed(changes), self.prepared)

    # The data

    @property
    @remembered
    def source(self) -> corpora.Source:
        return corpora.source(self.settings.corpus)

    @property
    def corpus(self) -> corpora.Corpus:
        return corpora.read(self.source, corpora.read_options(self.settings))

    @property
    def tokeniser(self) -> lm.Tokeniser:
        return lm.Tokeniser(self.settings.unit, self.settings.lowercase, ALPHABETS[self.settings.alphabet])

    @property
    def has_fixed_split(self) -> bool:
        return self.settings.corpus == "lesson" and not self.settings.held_out

    @property
    def is_stream(self) -> bool:
        return self.settings.cut == "file" or len(self.corpus.documents) == 1

    @property
    def groups_duplicates(self) -> bool:
        settings = self.settings
        return settings.group_duplicates and not (self.has_fixed_split or settings.held_out or self.is_stream)

    @property
    def split_arguments(self) -> dict[str, float]:
        settings = self.settings
        shares = {"validation": settings.validation_percent / 100, "test": settings.test_percent / 100}
        rules = {"group_duplicates": settings.group_duplicates, "streams": settings.cut == "file"}
        return {**shares, "seed": settings.split_seed, **rules}

    def split(self) -> lm.Split:
        settings, documents = self.settings, self.corpus.documents
        if settings.held_out:
            supplied = corpora.read(corpora.source(settings.held_out), corpora.read_options(settings))
            return lm.Split(documents, supplied.documents, [])
        if self.has_fixed_split:
            return lm.Split(documents, [], corpora.lesson_test_sentences())
        return lm.split(documents, **self.split_arguments)  # type: ignore[arg-type]

    @property
    def prepared(self) -> Prepared:
        if self._prepared is None:
            settings = self.settings
            supplied = settings.held_out and corpora.source(settings.held_out).version
            rules = (self.tokeniser, settings.markers, settings.unknown, settings.min_count)
            key = (self.source.version, corpora.read_options(settings), supplied, *self.split_arguments.values(), rules)
            self._prepared = CACHE.get(key, lambda: Prepared(key, lm.Dataset.prepare(self.split(), *rules)))
        return self._prepared

    def require_data(self) -> Prepared:
        """Raise now if the corpus is gone or unreadable, so that a page shows one message and not one in each cell."""
        return self.prepared

    @property
    def dataset(self) -> lm.Dataset:
        return self.prepared.dataset

    @property
    def training(self) -> Text:
        return self.dataset.training

    @property
    def vocabulary(self) -> Vocabulary:
        return self.dataset.vocabulary

    @property
    def can_evaluate(self) -> bool:
        return self.has_fixed_split or self.dataset.validation is not None

    @property
    def held_out(self) -> Text:
        """The held-out text that pages may show freely: validation, or the lesson's three test sentences."""
        part = self.dataset.test if self.has_fixed_split else self.dataset.validation
        if part is None:
            raise lm.InputError(TOO_LITTLE)
        return part

    @property
    def validation(self) -> Text:
        if self.has_fixed_split:
            raise lm.InputError(NO_VALIDATION)
        return self.held_out

    def cached(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """A result that depends on the data and on `key` alone."""
        prepared = self.prepared
        shared = (self.training, self.training.counts, self.vocabulary, self.dataset.validation)
        return CACHE.derive(prepared.key, prepared, (prepared.identity, key), make, shared)

    @remembered
    def once(self, compute: Callable[["Lab"], Value]) -> Value:
        """A result that several cells of one frame share."""
        return compute(self)

    def count_up_to(self, order: int) -> None:
        """Count all orders in one go, ahead of a loop that would count them one by one."""
        parts = [self.training, self.held_out] if self.can_evaluate else [self.training]
        self.cached(("counted", order), lambda: [len(part.counts.level(order)) for part in parts])

    # The model

    @property
    @remembered
    def smoothing(self) -> lm.Smoothing:
        if is_tuned(self.settings):
            return self.best_parameters()
        return self.untuned_smoothing

    @property
    def untuned_smoothing(self) -> lm.Smoothing:
        method = METHODS[self.settings.method]
        return method.at(method.value(self.settings))

    def best_parameters(self) -> lm.Smoothing:
        start, order = METHODS[self.settings.method].make(), self.settings.order
        return self.cached(
            ("tuned", order, start), lambda: best_parameters(self.dataset.events(self.validation, order, start), start)
        )

    @property
    def model_key(self) -> Hashable:
        return self.settings.order, self.smoothing

    @property
    @remembered
    def model(self) -> lm.Model:
        self.count_up_to(self.settings.order)
        return self.dataset.model(self.settings.order, self.smoothing)

    def score(self, part: Text) -> lm.Score:
        return self.dataset.score(part, self.settings.order, self.smoothing)

    def loss(self, part: Text, smoothing: lm.Smoothing | None = None) -> float:
        """Under the current smoothing, or another at the same order."""
        model = self.settings.order, smoothing or self.smoothing
        return self.cached(("loss", id(part), model), lambda: self.dataset.score(part, *model).loss)

    def interval(self, part: Text) -> Interval:
        return self.cached(
            ("interval", id(part), self.model_key), lambda: lm.loss_interval(self.score(part), self.groups_duplicates)
        )

    def difference(self, other: "Lab", part: Text) -> Interval:
        key = ("difference", id(part), self.model_key, other.model_key)
        return self.cached(key, lambda: lm.difference(self.score(part), other.score(part), self.groups_duplicates))

    def in_units(self, nats: Loss) -> Loss:
        return in_bits(nats) if self.settings.bits else nats

    # The draw

    def affordable(self, tokens: int, samples: int = 1) -> int:
        """Each token costs a pass over the vocabulary, so a huge one gets shorter samples."""
        return min(tokens, max(10, _MOST_WORK // (self.vocabulary.size * samples)))

    def generate(
        self, seed: int | np.random.Generator, max_tokens: int, picks: dict[int, int] | None = None
    ) -> lm.Sample:
        settings = self.settings
        cuts = self.decoding
        return self.model.generate(
            seed, cuts.temperature, max_tokens, settings.prompt, top_k=cuts.top_k, top_p=cuts.top_p, picks=picks
        )

    @property
    def decoding(self) -> lm.Decoding:
        return lm.Decoding(self.settings.temperature, self.settings.top_k or None, self.settings.top_p)

    @property
    def copy_finder(self) -> CopyFinder:
        return self.cached("copy finder", lambda: CopyFinder(self.training))
