"""All the groups of settings together. Links, lesson files, widgets and panels name a setting without its group."""

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields, replace
from typing import Any, NamedTuple, TypeAlias

from lm.errors import InputError
from ngram_explorer.state import groups
from ngram_explorer.state.fields import checked

Changes: TypeAlias = Mapping[str, object]  # new values for some settings

DATA_GROUPS = ("texts", "reading", "held_reading", "tokens", "split")  # these decide what is counted
EXPERIMENT_GROUPS = (*DATA_GROUPS, "model", "parameters", "draw", "display")
SIDE_GROUPS = (*DATA_GROUPS, "model", "parameters", "draw", "learning")  # what a pin keeps
HELD = "held_"  # starts the name of each choice for the held-out text
PRESETS: dict[str, Changes] = {
    "lesson": {"unit": "whitespace", "unknown": False, "seed": 8670},
    "names": {"unit": "char"},
}


@dataclass(frozen=True)
class Settings:
    texts: groups.Texts = groups.Texts()
    reading: groups.FileChoices = groups.FileChoices()
    held_reading: groups.FileChoices = groups.FileChoices()
    tokens: groups.Tokenising = groups.Tokenising()
    split: groups.Splitting = groups.Splitting()
    model: groups.Modelling = groups.Modelling()
    parameters: Any = groups.Parameters()
    draw: groups.Draw = groups.Draw()
    display: groups.Display = groups.Display()

    learning: groups.Learning = groups.Learning()
    rival: groups.Rival = groups.Rival()
    film: groups.Film = groups.Film()
    corpus_page: groups.CorpusPage = groups.CorpusPage()
    selection: groups.Selection = groups.Selection()
    table: groups.Table = groups.Table()
    query: groups.Query = groups.Query()
    walk: groups.Walk = groups.Walk()
    stepping: groups.Stepping = groups.Stepping()
    batch: groups.Batch = groups.Batch()
    repeats: groups.Repeats = groups.Repeats()
    orders: groups.Orders = groups.Orders()
    sweep: groups.Sweep = groups.Sweep()
    sentence: groups.Sentence = groups.Sentence()
    pin: groups.Pin = groups.Pin()
    details: groups.Details = groups.Details()
    truth: groups.Truth = groups.Truth()
    guessing: groups.Guessing = groups.Guessing()
    attribution: groups.Attribution = groups.Attribution()
    place: groups.LessonPlace = groups.LessonPlace()

    def __getitem__(self, name: str) -> Any:
        group, declared = FIELDS[name]
        return getattr(getattr(self, group), declared.name)

    def changed(self, changes: Changes) -> "Settings":
        """Exactly these settings replaced. A bad name or value raises InputError."""
        by_group: dict[str, dict[str, Any]] = {}
        for name, value in changes.items():
            if name not in FIELDS:
                raise InputError(f"There is no setting called {name!r}.")
            group, declared = FIELDS[name]
            by_group.setdefault(group, {})[declared.name] = checked(name, declared, value)
        return replace(self, **{group: replace(getattr(self, group), **new) for group, new in by_group.items()})

    def values(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: self[name] for name in names}

    def differences(self, start: "Settings") -> dict[str, Any]:
        """The changes that lead here from `start`."""
        differing = [group for group, value in vars(self).items() if value != getattr(start, group)]
        return {name: self[name] for name in names_in(*differing) if self[name] != start[name]}

    def only(self, own_groups: Iterable[str]) -> "Settings":
        """The experiment and some views' own groups, with the rest at their defaults."""
        return Settings(**{group: getattr(self, group) for group in (*EXPERIMENT_GROUPS, *own_groups)})


class Declared(NamedTuple):
    group: str
    field: Field[Any]


DEFAULTS = Settings()
FIELDS = {
    (HELD + each.name if group == "held_reading" else each.name): Declared(group, each)
    for group, value in vars(DEFAULTS).items()
    for each in fields(value)
}


def names_in(*group_names: str) -> tuple[str, ...]:
    return tuple(name for name, declared in FIELDS.items() if declared.group in group_names)


def limits(name: str) -> tuple[float, float]:
    return FIELDS[name].field.metadata["range"]


def longest(name: str) -> int:
    return FIELDS[name].field.metadata["longest"]


def next_seed(seed: int) -> int:
    return (seed + 1) % int(limits("seed")[1])


def starting_settings(corpus: str) -> Settings:
    return DEFAULTS.changed({"corpus": corpus, **PRESETS.get(corpus, {})})


def settings_from(values: Changes) -> Settings:
    """Some values on top of their corpus's starting settings."""
    settings = starting_settings(DEFAULTS.changed(values).texts.corpus).changed(values)
    return settings.changed({"cuts": True}) if settings.draw.top_k or settings.draw.top_p < 1 else settings
