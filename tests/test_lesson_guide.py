"""docs/lessons.md lists every setting, view and computation, as the code declares them."""

import json
import re
from dataclasses import Field
from pathlib import Path
from typing import Any

from ngram_explorer.lessons.values import COMPUTATIONS
from ngram_explorer.state.settings import FIELDS, PRESETS, names_in
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.controls import settings_of
from tests.visits import visit_to

GUIDE = (Path(__file__).parent.parent / "docs" / "lessons.md").read_text(encoding="utf-8")


def rows_under(heading: str) -> list[list[str]]:
    """Of all the tables whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|-.*\n((?:\|.*\n)+)", GUIDE, re.MULTILINE)
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in "".join(tables).splitlines()]


def quoted(text: str) -> list[str]:
    return re.findall(r"`([^`]+)`", text)


def as_written(value: object) -> str:
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    if isinstance(value, str):
        return "`{}`".format(value.replace("\t", r"\t").replace("|", r"\|")) if value else "empty"
    return "automatic" if value is None else f"{value:.10g}"


def allowed(declared: Field[Any]) -> str:
    rules = declared.metadata
    if "range" in rules:
        return "{:,.10g} to {:,.10g}".format(*rules["range"]) + ", whole" * (declared.type is int)
    if "longest" in rules:
        return f"{rules['longest']:,} characters"
    return ", ".join(map(as_written, rules.get("choices", (True, False))))


def test_every_setting_is_listed_once_with_its_default_and_limits() -> None:
    rows, held = rows_under("Setting"), names_in("held_reading")
    assert sorted((name, default, limits) for name, _, default, limits in rows) == sorted(
        (f"`{name}`", as_written(declared.default), allowed(declared))
        for name, (_, declared) in FIELDS.items()
        if name not in held
    )
    assert all(meaning for _, meaning, _, _ in rows)
    assert set(held) <= set(re.findall(r"`(held_\w+)`", GUIDE))


def test_a_text_that_changes_the_defaults_says_so() -> None:
    listed = {name.strip("`"): quoted(meaning) for name, meaning in rows_under("A text's name") if "starts" in meaning}
    assert listed == {
        name: [f"{setting} = {json.dumps(value)}" for setting, value in preset.items()]
        for name, preset in PRESETS.items()
    }


def test_every_view_is_listed_with_its_place_and_controls() -> None:
    offered = {}
    for page, views in PAGES.items():
        for view in views:
            visit = visit_to(page, "v=2&corpus=cook", view=view.name)
            visit.pin()
            sliders = [slider.setting for slider in view.panel(visit.experiment).sliders]
            place = f"{page}, {view.title}" if len(views) > 1 else page
            offered[f"`{view.name}`"] = place, {*settings_of(view.controls(visit.experiment)), *sliders}
    assert {name: (place, set(quoted(controls))) for name, place, controls in rows_under("`view`")} == offered


def test_every_computation_is_listed() -> None:
    assert sorted(name for row in rows_under("`compute`") for name in quoted(row[0])) == sorted(COMPUTATIONS)
