"""A corpus that has been read, split and encoded: all that is settled before a model is chosen."""

import time
from dataclasses import replace
from typing import Literal, TypeAlias, cast

import lm
from lm.errors import InputError
from lm.memo import remembered
from lm.neural.cutoff import least_min_count
from lm.ngram.counted import CountedText
from lm.text.encoded import Text
from lm.text.subwords import BYTES
from ngram_explorer.results.corpus import Corpus, read
from ngram_explorer.results.splits import Rule, plan
from ngram_explorer.state.groups import FileChoices, Splitting, Tokenising
from ngram_explorer.state.settings import DEFAULTS, Changes, Settings
from ngram_explorer.state.units import ALPHABETS
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import NoRoomError, refused_as
from ngram_explorer.storage.cache import CACHE, key_of, per_data
from ngram_explorer.storage.sources import Source

Part: TypeAlias = Literal["training", "validation", "test"]
PARTS: tuple[Part, ...] = ("training", "validation", "test")
MOST_LEARNED_TOKENS = 2000  # a learned model's time and memory grow with its vocabulary
_SURELY_FITS = 0.8  # of the memory that is spare


class MendableError(InputError):
    """Some changes would mend it, and a page offers them under `label`."""

    def __init__(self, message: str, label: str, changes: Changes) -> None:
        super().__init__(message)
        self.label, self.changes = label, changes


def tokeniser_for(tokens: Tokenising) -> lm.Tokeniser:
    merges = tokens.merges if tokens.unit == "subword" else None
    return lm.Tokeniser(tokens.unit, tokens.lowercase, ALPHABETS[tokens.alphabet].characters, merges)


def in_effect(tokens: Tokenising) -> Tokenising:
    """With the choices that do not apply to its unit at their defaults."""
    unused = ("min_count", "unknown") if tokens.unit == "subword" else ("merges",)
    return replace(tokens, **DEFAULTS.values(unused))


def held_out_choices(settings: Settings) -> FileChoices:
    """The held-out text is read in its own way, but by default has the same kind of document as the corpus."""
    choices = settings.held_reading
    return replace(choices, cut=settings.reading.cut) if choices.cut == "auto" else choices


class Data:
    def __init__(
        self,
        source: Source,
        reading: FileChoices,
        companion: tuple[Source, FileChoices] | None,
        is_lesson: bool,
        tokens: Tokenising,
        split: Splitting,
        is_cut: bool = False,  # for a learned model's sake, by a higher `min_count` or fewer `merges`
    ) -> None:
        self.tokens, self.is_cut = tokens, is_cut
        self.cache_key = object()  # results refer to this object's texts, so they are filed under it alone
        self.recipe = key_of(Data, (source, reading, companion, is_lesson, tokens, split, is_cut))
        self.corpus, self.companion = read(source, reading), read(*companion) if companion else None
        supplied, lesson_test = (None, self.companion) if is_lesson else (self.companion, None)
        self.plan, self._split = plan(self.corpus, split, supplied, lesson_test), split
        parts = self.plan.run()
        started = time.perf_counter()
        advice = "Use a shorter text." if tokens.unit == "char" else "Use characters, or a shorter text."
        with refused_as("Cutting this text into tokens", advice):
            dataset = lm.Dataset.prepare(parts, tokeniser_for(tokens), tokens.markers, tokens.unknown, tokens.min_count)
        self.tokenising_seconds = time.perf_counter() - started
        self.parts: dict[Part, Text] = {name: text for name in PARTS if (text := getattr(dataset, name))}
        self._origins = dict(zip(PARTS, parts.origins, strict=False))
        self.training, self.vocab = dataset.training, dataset.training.vocab
        self.counted = CountedText(self.training)
        self.is_stream = self.corpus.noun == "file" or self.corpus.document_count == 1
        self.groups_duplicates = self.plan.rule is Rule.RANDOM and split.group_duplicates and not self.is_stream
        self.contents = (self.vocab, self.counted, self.counted.counts, *self.parts.values())

    @property
    def can_evaluate(self) -> bool:
        return self.plan.rule is Rule.LESSON or "validation" in self.parts

    @property
    def held_out(self) -> Part:
        """The part that pages may show freely: validation, or the lesson's three test sentences."""
        if not self.can_evaluate:
            raise self.nothing_held_out()
        return "test" if self.plan.rule is Rule.LESSON else "validation"

    @property
    def held_out_text(self) -> Text:
        return self.parts[self.held_out]

    @property
    def validation(self) -> Text:
        if self.plan.rule is Rule.LESSON:
            raise InputError("This corpus has no validation part, and tuning on its test sentences would spoil them.")
        return self.held_out_text

    def nothing_held_out(self) -> InputError:
        if self.plan.rule is Rule.SUPPLIED:
            return InputError("Your held-out text has no tokens under these settings. See the Corpus page.")
        if changes := self._changes_that_hold_out():
            return MendableError(
                "This needs text that the model has not seen, and none is held out.", "Hold some out", changes
            )
        return InputError(
            "There is too little text to hold any out, so the model cannot be evaluated. Add more on the Corpus page."
        )

    @remembered
    def _changes_that_hold_out(self) -> Changes | None:
        share = self._split.validation_percent or DEFAULTS.split.validation_percent
        wanted = replace(self._split, hold_out="some", validation_percent=share)
        would_help = wanted != self._split and plan(self.corpus, wanted, None, None).run().validation
        return {"hold_out": "some", "validation_percent": share} if would_help else None

    def place(self, part: Part, position: int) -> str:
        """Where a token stands in the person's own file."""
        text, corpus = self.parts[part], self.corpus
        document, offset = text.document_at(position), text.offset_at(position)
        if self._origins:
            document, start = self._origins[part][document].tolist()
            offset += start
        elif part != "training":
            corpus = cast(Corpus, self.companion)
        return corpus.place(document, offset)


def companion_of(settings: Settings) -> tuple[Source, FileChoices] | None:
    """The text that is held out instead of a part of the corpus, and how it is read."""
    if settings.texts.held_out:
        return corpora.source(settings.texts.held_out), held_out_choices(settings)
    return (corpora.lesson_test_sentences(), FileChoices(cut="line")) if settings.texts.corpus == "lesson" else None


def data_for(settings: Settings) -> Data:
    return _data(settings, settings.tokens) if settings.learning.family == "counts" else learnable_data_for(settings)


def learnable_data_for(settings: Settings) -> Data:
    """With a large vocabulary cut down, for a learned model and for every model that is held against it."""
    whole = _data(settings, settings.tokens)
    if whole.vocab.size <= MOST_LEARNED_TOKENS:
        return whole
    if settings.tokens.unit == "subword":
        return _data(settings, replace(settings.tokens, merges=MOST_LEARNED_TOKENS - BYTES - 1), is_cut=True)
    return _data(settings, replace(settings.tokens, min_count=_cut_off(whole), unknown=True), is_cut=True)


def _data(settings: Settings, tokens: Tokenising, is_cut: bool = False) -> Data:
    source, companion = corpora.source(settings.texts.corpus), companion_of(settings)
    is_lesson = bool(companion) and not settings.texts.held_out
    arguments = (source, settings.reading, companion, is_lesson, in_effect(tokens), settings.split, is_cut)
    return CACHE.get(key_of(Data, arguments), lambda: Data(*arguments))


@per_data
def _cut_off(data: Data) -> int:
    return least_min_count(data.training, MOST_LEARNED_TOKENS)


@per_data
def count_up_to(data: Data, order: int) -> None:
    try:
        data.counted.count_up_to(order, also=[data.held_out_text] if data.can_evaluate else [])
    except NoRoomError as refusal:
        size = data.counted.counts.bytes_to_reach
        lower = (each for each in range(order - 1, 0, -1) if size(each, 0) < _SURELY_FITS * refusal.spare)
        fitting = next(lower, None)
        advice = f"It would fit up to order {fitting}, or with a shorter text." if fitting else "Use a shorter text."
        work = f"Counting this text up to order {order}"
        raise NoRoomError(refusal.needed, refusal.spare, refusal.is_busy, work, advice) from None
