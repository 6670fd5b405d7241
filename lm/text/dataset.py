"""A split corpus, encoded with what was learned from its training part."""

from dataclasses import dataclass

from lm.text.encoded import Text
from lm.text.splitting import Split
from lm.text.tokens import Tokeniser


@dataclass(frozen=True)
class Dataset:
    training: Text
    validation: Text | None  # None: the part has no events
    test: Text | None

    @classmethod
    def prepare(
        cls, parts: Split, tokeniser: Tokeniser, markers: bool = True, unknown: bool = True, min_count: int = 1
    ) -> "Dataset":
        training = Text.for_training(parts.training, tokeniser, markers, unknown, min_count)
        validation, test = (Text(documents, training.vocab) for documents in (parts.validation, parts.test))
        return cls(training, validation if validation.event_count else None, test if test.event_count else None)
