"""Every setting, with its default and its limits. Links, lesson files and the live panel all pass through here.

Links and lesson files leave defaults out, so a field's name, meaning and default are part of their format.
"""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from lm.errors import InputError, require_number
from lm.ngram.index.counts import MAX_ORDER
from lm.reading import CUTS, ENCODINGS
from lm.text.tokens import UNITS

LINK_VERSION = "1"
MOST_AUTHORS = 12
Number = TypeVar("Number", int, float)


def _number(default: Number, low: float, high: float) -> Number:
    return field(default=default, metadata={"range": (low, high)})


def _choice(default: str, *others: str) -> str:
    return field(default=default, metadata={"choices": tuple(dict.fromkeys((default, *others)))})


def _text(default: str = "", longest: int = 200) -> str:
    return field(default=default, metadata={"longest": longest})


@dataclass(frozen=True)
class Settings:
    # Reading
    corpus: str = _text("stories", 300)  # a built-in's name, "file:NAME" or "upload:ID"
    held_out: str = _text()  # "upload:ID" of a separate held-out text
    cut: str = _choice("auto", *CUTS)
    encoding: str = _choice("auto", *ENCODINGS)
    column: str = _text(longest=1000)
    sheet: str = _text()
    separator: str = _choice("auto", ",", ";", "\t", "|")
    header_row: int = _number(-1, -1, 1000)  # -1: find it
    join_lines: bool = True
    keep_gutenberg: bool = False
    # Tokens and split
    unit: str = _choice("char", *UNITS)
    lowercase: bool = False
    alphabet: str = _choice("all", "simple", "letters")
    min_count: int = _number(1, 1, 1000)
    markers: bool = True
    unknown: bool = True
    validation_percent: int = _number(10, 1, 40)
    test_percent: int = _number(10, 0, 40)
    split_seed: int = _number(0, 0, 10**9)
    group_duplicates: bool = False
    # Model
    order: int = _number(2, 1, MAX_ORDER)
    method: str = _choice("add-alpha", "jelinek-mercer", "witten-bell", "absolute", "kneser-ney", "backoff")
    alpha: float = _number(0.5, 0, 1000)
    weight: float = _number(0.7, 0, 1)
    discount: float = _number(0.75, 0, 1)
    strength: float = _number(0.0, 0, 1000)
    factor: float = _number(0.4, 0, 1)
    tuned: bool = False  # Kneser-Ney's parameters are fitted on the validation part
    # Draw
    temperature: float = _number(1.0, 0, 100)
    top_k: int = _number(0, 0, 10**6)  # 0: off
    top_p: float = _number(1.0, 0, 1)
    seed: int = _number(1, 0, 10**9)
    prompt: str = _text()
    length: int = _number(120, 1, 500)
    # Looking at the table
    view: str = _text()
    context: str = _text(longest=1000)  # tokens in `lm.spelling`, separated by spaces
    token: str = _text(longest=1000)
    shade: str = _choice("probability", "count", "log")
    sort: str = _choice("frequency", "alphabet")
    size: int = _number(24, 2, 80)
    find_rows: str = _text()
    find_columns: str = _text()
    walk: str = _text("", 60)
    walked: int = _number(1, 0, 200)
    # Generating
    step: int = _number(0, 0, 499)
    reached: int = _number(0, 0, 499)  # the last step taken, while an earlier one is looked at
    picks: str = _text(longest=2000)  # "STEP:TOKEN" pairs, separated by spaces
    samples: int = _number(5, 1, 12)
    draws: int = _number(1000, 1, 10**5)
    raw_samples: bool = True
    # Evaluating
    bits: bool = False
    depth: int = _number(5, 2, MAX_ORDER)
    sentence: str = _text(longest=500)
    rival_method: str = _choice("kneser-ney", "add-alpha", "jelinek-mercer", "witten-bell", "absolute")
    rival_order: int = _number(2, 1, MAX_ORDER)
    rival_value: float = _number(-1.0, -1, 1000)  # -1: that method's default
    tune_all: bool = False
    looks: int = _number(0, 0, 10**6)  # how many settings have been scored on the test part
    # Teaching
    lesson: str = _text()
    lesson_step: int = _number(1, 1, 1000)
    population: str = _choice("categorical", "chain")
    truth: str = _text("data 6, models 3, learning 1", 400)
    observed: str = _text(longest=100)  # typed counts; empty: draw them from the truth
    chain: str = _text("sun 8 1 1, cloud 3 4 3, rain 1 4 5", 400)
    training_size: int = _number(10, 1, 10**5)
    game: int = _number(1, 0, 10**9)  # the guessing game's own seed
    round: int = _number(0, 0, 99)
    guesses: str = _text(longest=4000)  # tokens in `lm.spelling`, separated by spaces
    authors: str = _text("captain|cook", 2000)  # corpora, separated by "|"
    mystery: str = _text(longest=1000)

    @property
    def author_keys(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.authors.split("|"))))[:MOST_AUTHORS]

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """These settings with some replaced. A bad name or value raises InputError."""
        checked: dict[str, Any] = {name: _checked(name, value) for name, value in changes.items()}
        return replace(self, **checked)

    def to_query(self) -> dict[str, str]:
        defaults = vars(starting_settings(self.corpus)) | {"corpus": Settings().corpus}
        differing = {name: value for name, value in vars(self).items() if value != defaults[name]}
        query = {name: str(int(value) if isinstance(value, bool) else value) for name, value in differing.items()}
        return {"v": LINK_VERSION, **query} if query else {}


FIELDS = {each.name: each for each in fields(Settings)}
PRESETS: dict[str, dict[str, object]] = {
    "lesson": {"unit": "whitespace", "unknown": False, "seed": 8670},
    "names": {"unit": "char"},
}
READING_FIELDS = ("cut", "encoding", "column", "sheet", "separator", "header_row", "join_lines", "keep_gutenberg")
DATA_FIELDS = tuple(FIELDS)[: list(FIELDS).index("order")]  # those that decide what is counted
PROGRESS_FIELDS = ("picks", "step", "reached", "guesses", "round")  # those that make sense only for one set of counts


def limits(name: str) -> tuple[float, float]:
    return FIELDS[name].metadata["range"]


def next_seed(seed: int) -> int:
    return (seed + 1) % int(limits("seed")[1])


def starting_settings(corpus: str) -> Settings:
    return Settings().changed({"corpus": corpus, **PRESETS.get(corpus, {})})


def switch_corpus(settings: Settings, corpus: str) -> Settings:
    """Another corpus. Whatever belonged to the old one starts afresh, and the rest carries over."""
    if settings.cut == "file":
        settings = replace(settings, markers=True)
    own = (*READING_FIELDS, "corpus", "held_out", "context", "token", "find_rows", "find_columns", *PROGRESS_FIELDS)
    fresh = vars(starting_settings(corpus))
    names = (*own, "looks", "tuned", *PRESETS.get(settings.corpus, {}), *PRESETS.get(corpus, {}))
    return replace(settings, **{name: fresh[name] for name in names})


def from_query(query: Mapping[str, str]) -> Settings:
    """The settings in a link. Whatever is not valid keeps its default."""
    settings = Settings()
    for name in sorted(FIELDS.keys() & query.keys(), key=lambda name: name != "corpus"):
        with contextlib.suppress(ValueError, KeyError):
            kind: Any = FIELDS[name].type
            value = {"0": False, "1": True}[query[name]] if kind is bool else kind(query[name])
            settings = starting_settings(query[name]) if name == "corpus" else settings.changed({name: value})
    return settings


def _checked(name: str, value: Any) -> object:
    if name not in FIELDS:
        raise InputError(f"There is no setting called {name!r}.")
    kind: Any = FIELDS[name].type
    rules = FIELDS[name].metadata
    if "range" in rules:
        require_number(name, value, *limits(name), whole=kind is int)
    elif not isinstance(value, kind):
        raise InputError(f"{name} must be {'true or false' if kind is bool else 'text'}, not {value!r}.")
    elif "choices" in rules and value not in rules["choices"]:
        raise InputError(f"{name} must be one of {', '.join(map(repr, rules['choices']))}, not {value!r}.")
    elif "longest" in rules and len(value) > rules["longest"]:
        raise InputError(f"{name} can have at most {rules['longest']} characters.")
    return kind(value)
