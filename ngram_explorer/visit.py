"""One visitor's settings. A lesson step has a desk of its own, so it leaves the visitor's untouched."""

import contextlib
from collections.abc import Mapping

from lm.errors import InputError
from lm.reading import ReadOptions
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import DATA_FIELDS, MOST_AUTHORS, PROGRESS_FIELDS, Settings, switch_corpus
from ngram_explorer.storage import corpora
from ngram_explorer.storage.uploads import SHELF, UPLOAD_PREFIX, GoneError, Upload

_REMEMBERED_UPLOADS = 8


class Desk:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.problem = ""  # why the last action was refused; shown once
        self._test_looks: set[tuple[str, object]] = set()  # the models whose test score has been shown
        self._uploads: list[str] = []

    def lab(self) -> Lab:
        return Lab(self.settings)

    def change(self, changes: Mapping[str, object]) -> None:
        try:
            start, corpus = self.settings, changes.get("corpus", self.settings.corpus)
            if corpus != start.corpus:
                looks = sum(seen == corpus for seen, _ in self._test_looks)
                start = switch_corpus(start, str(corpus)).changed({"looks": looks})
            if "cut" in changes and (changes["cut"] == "file") != (start.cut == "file"):
                changes = {"markers": changes["cut"] != "file", **changes}  # a stream has no documents to mark
            if any(changes[name] != getattr(start, name) for name in changes.keys() & DATA_FIELDS):
                changes = {**{name: getattr(Settings, name) for name in PROGRESS_FIELDS}, **changes}
            self.settings = start.changed(changes)
        except InputError as error:
            self.problem = str(error)

    def start_again(self) -> None:
        """Let go of whatever is no longer on the server."""
        self.settings = switch_corpus(self.settings, Settings.corpus).changed({"authors": Settings.authors})

    def _test_look(self) -> tuple[str, object]:
        lab = self.lab()
        return self.settings.corpus, (lab.prepared.key, lab.model_key)

    def has_seen_test(self) -> bool:
        return self._test_look() in self._test_looks

    def look_at_test(self) -> None:
        if not self.has_seen_test():
            self._test_looks.add(self._test_look())
            self.change({"looks": self.settings.looks + 1})

    def load(self, upload: Upload) -> None:
        """Make an upload the corpus. One that cannot be read raises InputError and changes nothing."""
        settings = switch_corpus(self.settings, UPLOAD_PREFIX)
        corpus = corpora.read(corpora.uploaded(upload), corpora.read_options(settings))
        by_characters = any(reading.suggested_unit == "char" for reading in corpus.readings.values())
        self.settings = settings.changed(
            {"corpus": SHELF.add(upload, self), "unit": "char" if by_characters else settings.unit}
        )

    def hold_out(self, upload: Upload) -> None:
        corpora.read(corpora.uploaded(upload), corpora.read_options(self.settings))
        self.change({"held_out": SHELF.add(upload, self)})

    def add_authors(self, upload: Upload) -> None:
        """Several files replace the authors, and one joins them."""
        others = self.settings.author_keys if len(upload.files) == 1 else []
        if len(others) + len(upload.files) > MOST_AUTHORS:
            raise InputError(f"There can be at most {MOST_AUTHORS} authors.")
        corpora.read(corpora.uploaded(upload), ReadOptions())
        self.change({"authors": "|".join([*others, SHELF.add(upload, self)])})

    def uploads_in_use(self) -> list[str]:
        keys = (self.settings.corpus, self.settings.held_out, *self.settings.author_keys)
        return [key for key in keys if key.startswith(UPLOAD_PREFIX)]

    def protect_uploads(self) -> None:
        SHELF.use(self, self.uploads_in_use())
        self._uploads = list(dict.fromkeys([*self.uploads_in_use(), *self._uploads]))[:_REMEMBERED_UPLOADS]

    def corpus_titles(self) -> dict[str, str]:
        """What this visitor can choose from: everyone's corpora and their own recent uploads."""
        titles = corpora.catalogue()
        for key in self._uploads:
            with contextlib.suppress(GoneError):
                title, copies = SHELF.get(key).title, 1
                while (numbered := title + f" ({copies})" * (copies > 1)) in titles.values():
                    copies += 1
                titles[key] = numbered
        return titles
