"""Links and lesson files share one version number. Older ones are upgraded as they are read, and show what they did."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from typing import Any
from urllib.parse import urlencode

from ngram_explorer.state.fields import choice, number, written
from ngram_explorer.state.methods import METHODS, scored_methods
from ngram_explorer.state.settings import FIELDS, HELD, PRESETS, SIDE_GROUPS, Changes, names_in, settings_from

VERSION = 2
_NEVER_SMALL = ("stories", "names", "lesson", "captain", "cook", "python")
_TAKEN_OVER = {"baselines": "scores", "tuning": "scores", "test": "scores", "temperatures": "several"}
_CHATBOT_STEPS = {3: 4, 4: 5, 5: 6, 6: 7, 7: 8, 8: 10}
_OPENED_WITH: dict[str, Changes] = {
    "several": {"beside": "sources"},
    "temperatures": {"beside": "temperatures"},
    "row": {"posterior": True},
    "ladder": {"code": True},
}


@dataclass(frozen=True)
class _OnlyInFirst:
    bits: bool = False
    rival_method: str = choice("kneser-ney", *scored_methods())
    rival_order: int = number(2, 1, 10)
    rival_value: float = number(-1.0, -1, 1000)  # -1: that method's default


def declared_in(version: int) -> Mapping[str, Field[Any]]:
    today = {name: declared.field for name, declared in FIELDS.items()}
    return today | {each.name: each for each in fields(_OnlyInFirst)} if version == 1 else today


def view_today(name: str) -> str:
    return _TAKEN_OVER.get(name, name)


def upgraded(values: Changes, version: int, view: str) -> dict[str, object]:
    """Settings written for an earlier version, as today's. `view` is the one that they open, by its name then."""
    if version > 1:
        return ({"beside": "temperatures"} if view == "temperatures" else {}) | dict(values)
    corpus = str(values.get("corpus", "stories"))
    new: dict[str, Any] = {"unit": "char", "alpha": 0.5, **PRESETS.get(corpus, {}), **_OPENED_WITH.get(view, {})}
    new |= values
    retired = _OnlyInFirst(**{each.name: new.pop(each.name) for each in fields(_OnlyInFirst) if each.name in new})
    if retired.bits:
        new["loss_in"] = "bits"
    if corpus not in _NEVER_SMALL:  # even a small text was split
        new.setdefault("hold_out", "some")
    if new.get("held_out"):  # it was read with the corpus's choices
        new = {HELD + name: new[name] for name in names_in("reading") if name in new} | new
    if new.get("guesses"):  # the guesses belong to the rounds as they were chosen then
        new.setdefault("openings", True)
    if view in ("monte-carlo", "row", "ladder"):  # their boxes were the table's
        renamed = {"find_rows": "after", "find_columns": "next_token"}
        new = {renamed.get(name, name): value for name, value in new.items()}
    if new.get("lesson") == "chatbots":  # it has gained steps
        new["lesson_step"] = _CHATBOT_STEPS.get(step := new.get("lesson_step", 1), step)
    if view == "playground":  # it had no prompt
        new.pop("prompt", None)
    if view == "temperatures":  # it had no cut-offs
        new |= {"top_k": 0, "top_p": 1}
    if view == "compare":
        new.setdefault("pinned", _rival_as_pin(new, retired))
    return new


def _rival_as_pin(current: Changes, old: _OnlyInFirst) -> str:
    rival: dict[str, object] = {"method": old.rival_method, "order": old.rival_order, "tuned": False}
    if parameter := METHODS[old.rival_method].parameter:
        value = parameter.default if old.rival_value < 0 else min(old.rival_value, parameter.slider.stops[-1])
        rival[parameter.slider.setting] = value
    side = {name: value for name, value in {**current, **rival}.items() if name in names_in(*SIDE_GROUPS)}
    return urlencode({"v": VERSION} | written(settings_from(side).values(side)))
