"""How a corpus is split. The pages run a plan and the report's script prints it, so the two cannot differ."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import lm
from ngram_explorer.results.corpus import Corpus
from ngram_explorer.state.groups import Splitting

SMALL_TEXT = 1000  # characters; up to this, a table can be checked by hand


class Rule(Enum):
    RANDOM = auto()
    ALL_COUNTED = auto()
    SUPPLIED = auto()  # a separate text is the validation part
    LESSON = auto()  # the lesson's three sentences are the test part


@dataclass(frozen=True)
class Plan:
    rule: Rule
    function: Callable[..., lm.Split]
    arguments: Mapping[str, object]  # a Corpus stands for its documents

    def run(self) -> lm.Split:
        given = {name: each.documents if isinstance(each, Corpus) else each for name, each in self.arguments.items()}
        return self.function(**given)


def plan(corpus: Corpus, split: Splitting, supplied: Corpus | None, lesson_test: Corpus | None) -> Plan:
    if supplied:
        return Plan(Rule.SUPPLIED, lm.Split, {"training": corpus, "validation": supplied, "test": []})
    if lesson_test:
        return Plan(Rule.LESSON, lm.Split, {"training": corpus, "validation": [], "test": lesson_test})
    is_small = corpus.document_count <= SMALL_TEXT and sum(map(len, corpus.documents)) <= SMALL_TEXT
    no_shares = not (split.validation_percent or split.test_percent)
    if no_shares or split.hold_out == "none" or (split.hold_out == "auto" and is_small):
        return Plan(Rule.ALL_COUNTED, lm.Split, {"training": corpus, "validation": [], "test": []})
    arguments = {
        "documents": corpus,
        "validation": split.validation_percent / 100,
        "test": split.test_percent / 100,
        "seed": split.split_seed,
        "group_duplicates": split.group_duplicates,
        "streams": corpus.noun == "file",
    }
    return Plan(Rule.RANDOM, lm.split, arguments)
