"""Every setting, with its default and its limits, in groups that change together.

Links and lesson files leave defaults out, so a field's name, meaning and default are part of their format.
"""

from dataclasses import dataclass, make_dataclass

from lm.ngram.index.counts import MAX_ORDER
from lm.reading import CUTS, ENCODINGS
from lm.text.subwords import USUAL_MERGES
from ngram_explorer.state.fields import choice, number, number_or_automatic, text
from ngram_explorer.state.methods import METHODS, Parameter
from ngram_explorer.state.units import ALPHABETS, UNITS

MOST_AUTHORS = 12
AUTOMATIC = -1  # a choice that is left to suit the text

# The experiment: these are in every link.


@dataclass(frozen=True)
class Texts:
    corpus: str = text("stories", 300)  # a built-in's name, "file:NAME" or "upload:ID"
    held_out: str = text()  # a separate held-out text, named in the same way
    looks: int = number(0, 0, 10**6)  # looks at the test part that a version 1 link recorded


@dataclass(frozen=True)
class FileChoices:
    """How a text is read. Whatever is automatic follows the choices made at upload, or else the file."""

    cut: str = choice("auto", *CUTS)
    encoding: str = choice("auto", *ENCODINGS)
    column: str = text(longest=1000)
    sheet: str = text()
    separator: str = choice("auto", ",", ";", "\t", "|")
    header_row: int = number(-1, -1, 1000)  # -1: find it
    join_lines: bool = True
    keep_gutenberg: bool = False


@dataclass(frozen=True)
class Tokenising:
    unit: str = choice("word", *UNITS)
    lowercase: bool = False
    alphabet: str = choice("all", *ALPHABETS)
    min_count: int = number(1, 1, 1000)
    markers: bool = True
    unknown: bool = True
    merges: int = number(USUAL_MERGES, 0, 20_000)  # of subwords


@dataclass(frozen=True)
class Splitting:
    hold_out: str = choice("auto", "some", "none")  # auto: none of a text that is small enough to check by hand
    validation_percent: int = number(10, 0, 40)
    test_percent: int = number(10, 0, 40)
    split_seed: int = number(0, 0, 10**9)
    group_duplicates: bool = False


@dataclass(frozen=True)
class Modelling:
    order: int = number(2, 1, MAX_ORDER)
    method: str = choice("add-alpha", *METHODS)
    tuned: bool = False  # all the method's parameters are fitted on the validation part


def _declared(parameter: Parameter) -> tuple[str, type, object]:
    limits = parameter.slider.stops[0], parameter.slider.stops[-1]
    declared = number_or_automatic(*limits) if parameter.suits_text else number(parameter.default, *limits)
    return parameter.slider.setting, float, declared


Parameters = make_dataclass(
    "Parameters", [_declared(method.parameter) for method in METHODS.values() if method.parameter], frozen=True
)


@dataclass(frozen=True)
class Draw:
    temperature: float = number(1.0, 0, 100)
    top_k: int = number(0, 0, 10**6)  # 0: off
    top_p: float = number(1.0, 0, 1)
    cuts: bool = False  # top-k and top-p have their sliders
    seed: int = number(1, 0, 10**9)
    prompt: str = text(longest=1000)
    length: int = number(120, 1, 500)


@dataclass(frozen=True)
class Display:
    view: str = text()  # empty: the page's first
    loss_in: str = choice("nats", "bits", "perplexity")


# The views' own: these are in the link only while a view that owns them is open.


@dataclass(frozen=True)
class Learning:
    """Owned by the views that need no counts. The others always show the counting model."""

    family: str = choice("counts", "table", "network", "mixture")
    table_alpha: float = number(0.01, 0, 1000)
    memory: int = number(AUTOMATIC, AUTOMATIC, MAX_ORDER - 1)  # the network's context
    embedding: int = number(AUTOMATIC, AUTOMATIC, 256)
    hidden: int = number(AUTOMATIC, AUTOMATIC, 2048)
    learning_rate: float = number(AUTOMATIC, AUTOMATIC, 100)
    weight_decay: float = number(AUTOMATIC, AUTOMATIC, 100)
    steps: int = number(AUTOMATIC, AUTOMATIC, 10**6)
    training_seed: int = number(0, 0, 10**9)


@dataclass(frozen=True)
class Rival:
    transformer: bool = False  # the host's transformer stands beside the model


@dataclass(frozen=True)
class Film:
    table_step: int = number(0, 0, 10**6)
    training_step: int = number(0, 0, 10**6)
    example: int = number(0, 0, 999)


@dataclass(frozen=True)
class CorpusPage:
    section: str = choice("text", "reading", "tokens", "split")


@dataclass(frozen=True)
class Selection:
    context: str = text(longest=1000)  # tokens in `lm.spelling`, separated by spaces
    token: str = text(longest=1000)


@dataclass(frozen=True)
class Table:
    shade: str = choice("probability", "count", "log", "reconstituted")
    sort: str = choice("frequency", "alphabet")
    size: int = number(24, 2, 80)
    find_rows: str = text()
    find_columns: str = text()


@dataclass(frozen=True)
class Query:
    after: str = text()
    next_token: str = text()


@dataclass(frozen=True)
class Walk:
    walk: str = text("", 60)
    walked: int = number(1, 0, 200)


@dataclass(frozen=True)
class Stepping:
    step: int = number(0, 0, 499)
    reached: int = number(0, 0, 499)  # the last step taken, while an earlier one is looked at
    picks: str = text(longest=4000)  # see views/picks.py
    transformer_picks: str = text(longest=4000)


@dataclass(frozen=True)
class Batch:
    samples: int = number(5, 1, 12)
    beside: str = choice("nothing", "sources", "temperatures")


@dataclass(frozen=True)
class Repeats:
    draws: int = number(1000, 1, 10**5)


@dataclass(frozen=True)
class Orders:
    raw_samples: bool = True


@dataclass(frozen=True)
class Sweep:
    depth: int = number(5, 2, MAX_ORDER)
    tune_all: bool = False


@dataclass(frozen=True)
class Sentence:
    sentence: str = text(longest=2000)


@dataclass(frozen=True)
class Pin:
    pinned: str = text(longest=20_000)  # see links.as_pin


@dataclass(frozen=True)
class Details:
    posterior: bool = False
    code: bool = False


@dataclass(frozen=True)
class Truth:
    population: str = choice("categorical", "chain")
    truth: str = text("data 6, models 3, learning 1", 400)
    observed: str = text(longest=100)  # typed counts; empty: draw them from the truth
    chain: str = text("sun 8 1 1, cloud 3 4 3, rain 1 4 5", 400)
    training_size: int = number(10, 1, 10**5)


@dataclass(frozen=True)
class Guessing:
    game: int = number(1, 0, 10**9)  # the game's own seed
    round: int = number(0, 0, 99)
    guesses: str = text(longest=4000)  # tokens in `lm.spelling`, separated by spaces
    openings: bool = False  # a round may ask for a document's first token, as in a game from a version 1 link


@dataclass(frozen=True)
class Attribution:
    authors: str = text("captain|cook", 2000)  # corpora, separated by "|"
    mystery: str = text(longest=5000)

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.authors.split("|"))))


@dataclass(frozen=True)
class LessonPlace:
    lesson: str = text()
    lesson_step: int = number(1, 1, 1000)
    adjusted: str = text(longest=50_000)  # what was changed in this step, as a query string
    revealed: bool = False
    answer: str = text()
