"""Settings as the query of an address, and back."""

import contextlib
from collections.abc import Mapping
from typing import Any

from ngram_explorer.state.settings import DEFAULTS, FIELDS, Changes, Settings, settings_from, starting_settings
from ngram_explorer.state.versions import VERSION, upgraded


def to_query(settings: Settings) -> dict[str, str]:
    start = starting_settings(settings.texts.corpus).changed({"corpus": DEFAULTS.texts.corpus})
    query = written(settings.differences(start))
    return {"v": str(VERSION), **query} if query else {}


def from_query(query: Mapping[str, str], view: str = "") -> Settings:
    """The settings in a link that opens `view`. A link with no version is as old as the first."""
    values = parsed(query)
    is_first = query.get("v", "1" if values else "") == "1"
    return settings_from(upgraded(values, 1 if is_first else VERSION, view))


def written(values: Changes) -> dict[str, str]:
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}


def parsed(query: Mapping[str, str]) -> dict[str, object]:
    """Whatever is not valid is left out, and so keeps its default."""
    values: dict[str, object] = {}
    for name in FIELDS.keys() & query.keys():
        with contextlib.suppress(ValueError, KeyError):
            kind: Any = FIELDS[name].field.type
            value = {"0": False, "1": True}[query[name]] if kind is bool else kind(query[name])
            values[name] = DEFAULTS.changed({name: value})[name]
    return values
