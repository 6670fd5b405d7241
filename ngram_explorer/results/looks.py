"""A visitor's looks at a corpus's test part. Each model that they look at flatters the best one a little more."""

import hashlib

from ngram_explorer.results.models import ModelSpec
from ngram_explorer.state.settings import DATA_GROUPS, DEFAULTS, Settings, names_in
from ngram_explorer.storage.visitors import Visitor


class Looks:
    def __init__(self, visitor: Visitor, settings: Settings, spec: ModelSpec) -> None:
        self._visitor, self._corpus = visitor, settings.texts.corpus
        data = {name: settings[name] for name in names_in(*DATA_GROUPS) if settings[name] != DEFAULTS[name]}
        data.pop("looks", None)
        self._current = hashlib.sha256(f"{sorted(data.items())} {spec.describe()}".encode()).hexdigest()[:16]
        self._earlier: list[str] = visitor.recall("looks", self._corpus) or []
        self.count = settings.texts.looks + len(self._earlier)
        self.includes_current = self._current in self._earlier

    def add_current(self) -> None:
        if not self.includes_current:
            self._visitor.remember("looks", self._corpus, [*self._earlier, self._current])
