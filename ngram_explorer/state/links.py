"""Settings as the query of an address, and back."""

import contextlib
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ngram_explorer.state.fields import checked, written
from ngram_explorer.state.settings import DEFAULTS, SIDE_GROUPS, Settings, settings_from, starting_settings
from ngram_explorer.state.versions import VERSION, declared_in, upgraded


def to_query(settings: Settings) -> dict[str, str]:
    start = starting_settings(settings.texts.corpus).changed({"corpus": DEFAULTS.texts.corpus})
    query = written(settings.differences(start))
    return {"v": str(VERSION), **query} if query else {}


def from_query(query: Mapping[str, str], view: str = "") -> Settings:
    """The settings in a link that opens `view`. A link with settings but no version is as old as the first."""
    is_first = query.get("v", "1" if query.keys() & declared_in(1).keys() else "") == "1"
    version = 1 if is_first else VERSION
    return settings_from(upgraded(parsed(query, version), version, view))


def parsed(query: Mapping[str, str], version: int = VERSION) -> dict[str, object]:
    """Whatever is not valid is left out, and so keeps its default."""
    values: dict[str, object] = {}
    declared = declared_in(version)
    for name in declared.keys() & query.keys():
        with contextlib.suppress(ValueError, KeyError):
            kind: Any = declared[name].type
            value = {"0": False, "1": True}[query[name]] if kind is bool else kind(query[name])
            values[name] = checked(name, declared[name], value)
    return values


def as_pin(settings: Settings) -> str:
    """One side of a comparison, as a link within a link."""
    side = Settings(**{group: getattr(settings, group) for group in SIDE_GROUPS})
    return urlencode({"v": VERSION} | to_query(side))


def from_pin(pin: str) -> Settings:
    return from_query(dict(parse_qsl(pin, keep_blank_values=True))).only(["learning"])
