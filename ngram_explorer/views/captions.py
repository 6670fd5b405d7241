"""An experiment in a few words: under a downloaded chart, and in a downloaded table's name."""

from dataclasses import replace

import regex

from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.splits import Rule
from ngram_explorer.state.groups import Tokenising
from ngram_explorer.state.settings import DEFAULTS, Settings
from ngram_explorer.state.units import UNITS
from ngram_explorer.storage import corpora

_OF_THE_DATA = ("lowercase", "alphabet", "min_count", "markers", "unknown", "merges", "cut", "column")
_OF_A_SPLIT = ("validation_percent", "test_percent", "split_seed", "group_duplicates")
_UNSAFE, _ASIDE = regex.compile(r"[^\w.=]+"), regex.compile(r" \(.*\)$")


def changed(settings: Settings, names: tuple[str, ...]) -> list[str]:
    values = {name.replace("_", " "): settings[name] for name in names if settings[name] != DEFAULTS[name]}
    return [
        f"{name} {({True: 'on', False: 'off'}[value]) if isinstance(value, bool) else value}"
        for name, value in values.items()
    ]


def data_caption(experiment: Experiment, tokens: Tokenising | None = None) -> list[str]:
    settings, rule = replace(experiment.settings, tokens=tokens or experiment.data.tokens), experiment.data.plan.rule
    split = changed(settings, _OF_A_SPLIT) if rule is Rule.RANDOM else []
    if rule is Rule.ALL_COUNTED:
        split = ["all counted"]
    elif rule is Rule.SUPPLIED:
        split = [f"held-out {corpora.source(settings.texts.held_out).title}"]
    title, unit = corpora.source(settings.texts.corpus).title, UNITS[settings.tokens.unit].title.lower()
    return [title, unit, *changed(settings, _OF_THE_DATA), *split]


def model_caption(experiment: Experiment) -> list[str]:
    return [*data_caption(experiment), experiment.fitted.spec.describe(), *changed(experiment.settings, ("loss_in",))]


def draw_caption(settings: Settings) -> list[str]:
    draw = settings.draw
    return [f"temperature {draw.temperature:g}", *changed(settings, ("top_k", "top_p")), f"seed {draw.seed}"]


def caption(experiment: Experiment) -> list[str]:
    return [*model_caption(experiment), *draw_caption(experiment.settings)]


def file_name(cell: str, parts: list[str]) -> str:
    """With no ending. It stays within what every file system takes."""
    words = (_UNSAFE.sub("-", _ASIDE.sub("", part)).strip("-.")[:60] for part in [cell, *parts])
    return "_".join(words).encode()[:200].decode(errors="ignore")
