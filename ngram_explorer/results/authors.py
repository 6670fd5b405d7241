"""The authors that some settings name, each with a model. Each file of an upload is an author."""

from dataclasses import replace

import lm
from lm.arrays import Ints
from lm.errors import InputError
from lm.experiments.authors import Authors
from lm.reading import MAX_TEXT_BYTES
from ngram_explorer.results.corpus import AUTOMATIC, read
from ngram_explorer.results.data import tokeniser_for
from ngram_explorer.state.groups import MOST_AUTHORS, FileChoices
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage import corpora
from ngram_explorer.storage.cache import CACHE, key_of, per_data
from ngram_explorer.storage.sources import Source


class Cast:
    def __init__(self, texts: tuple[tuple[Source, FileChoices], ...], tokeniser: lm.Tokeniser, seed: int) -> None:
        self.cache_key = object()
        self.recipe = key_of(Cast, (texts, tokeniser, seed))
        self.names: list[str] = []
        documents: list[list[str]] = []
        for source, choices in texts:
            for file, reading in zip(source.files, read(source, choices).readings, strict=True):
                name = file.name if len(source.files) > 1 else source.title
                self.names.append(f"{name} ({reading.column})" if reading.column else name)
                documents.append(reading.documents)
            if len(documents) > MOST_AUTHORS or sum(sum(map(len, each)) for each in documents) > MAX_TEXT_BYTES:
                raise InputError(f"Choose at most {MOST_AUTHORS} authors, with at most 50 MB of text in all.")
        if len(documents) == 1:
            raise InputError(f"“{self.names[0]}” is the only author so far. Upload or choose another.")
        self.authors = Authors(documents, tokeniser, seed)
        self.contents = (self.authors,)

    @per_data
    def confusion(self, order: int, smoothing: lm.Smoothing) -> Ints:
        return self.authors.confusion(order, smoothing)


def cast_for(settings: Settings) -> Cast:
    texts = []
    for key in settings.attribution.keys:
        source = corpora.source(key)
        named = replace(source, title=corpora.AUTHOR_NAMES.get(key, source.title))
        texts.append((named, settings.reading if key == settings.texts.corpus else AUTOMATIC))
    arguments = (tuple(texts), tokeniser_for(settings.tokens), settings.split.split_seed)
    return CACHE.get(key_of(Cast, arguments), lambda: Cast(*arguments))
