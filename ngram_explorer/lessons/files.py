"""Read a lesson from its TOML file. A mistake is reported with its line. docs/lessons.md describes the format."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lm.errors import InputError
from lm.reading.encodings import decode
from ngram_explorer.lessons.values import COMPUTATIONS
from ngram_explorer.state.settings import Settings, starting_settings
from ngram_explorer.storage import corpora

FORMAT = 1
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_LESSON_KEYS = {"format": int, "title": str, "minutes": int, "summary": str, "settings": dict, "step": list}
_STEP_KEYS = {"title": str, "text": str, "view": str, "predict": str, "reveal": str, "hide_view": bool}
_STEP_KEYS |= {"settings": dict, "values": dict, "answer": dict}
_KIND_NAMES = {
    int: "a whole number",
    str: "text in quotes",
    dict: "a table",
    list: "[[step]] tables",
    bool: "true or false",
}
_STEP_HEADER = re.compile(r"""\s*\[\[\s*["']?step["']?\s*\]\]""")


@dataclass(frozen=True)
class Step:
    line: int
    settings: Settings
    title: str
    text: str
    view: str
    predict: str = ""
    reveal: str = ""
    hide_view: bool = False  # until the class has predicted
    values: dict[str, Any] = field(default_factory=dict)
    answer: dict[str, Any] | None = None


@dataclass(frozen=True)
class Lesson:
    file_name: str
    title: str
    minutes: int | None
    summary: str
    steps: list[Step]


class _MistakeError(Exception):
    """Its arguments are a message, and a word by which to find the line."""


def lesson_files() -> dict[str, Path]:
    folders = [folder / "lessons" for folder in corpora.folders()]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("[!.]*.toml"))}


def read_lesson(path: Path, views: Collection[str]) -> Lesson:
    text = ""
    try:
        data = path.read_bytes()
        text = decode(data, None, [])[0].removeprefix("\ufeff") if data else ""
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, InputError, OSError) as error:
        reason = str(error).replace("(at end of document)", f"(at line {len(text.splitlines())}, the end)")
        raise InputError(f"{path.name}: {reason}") from None
    lines = text.split("\n")
    starts = [number for number, line in enumerate(lines, start=1) if _STEP_HEADER.match(line)]
    start, steps = 1, []
    try:
        _check(table, _LESSON_KEYS, required=("format", "title", "step"))
        if table["format"] != FORMAT:
            raise _MistakeError(f"This release reads lessons in format {FORMAT}.", "format")
        if len(starts) != len(table["step"]) or not starts:
            raise _MistakeError("Each step must start with [[step]] on a line of its own.", "step")
        _settings(table.get("settings", {}))
        for start, step in zip(starts, table["step"], strict=True):
            steps.append(_step(step, start, table.get("settings", {}), views))
    except _MistakeError as mistake:
        message, word = mistake.args
        stop = next((number for number in starts if number > start), len(lines) + 1)
        patterns = (
            rf"(?<!\w){re.escape(word)}[\"']?\s*{ending}" for ending in ("=", "}}")
        )  # a key, or else a placeholder
        found = (
            number for pattern in patterns for number in range(start, stop) if re.search(pattern, lines[number - 1])
        )
        line = next(found, start)
        raise InputError(f"{path.name}, line {line}: {message}") from None
    return Lesson(path.name, table["title"], table.get("minutes"), table.get("summary", ""), steps)


def _check(table: dict[str, Any], kinds: dict[str, type], required: Collection[str]) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise _MistakeError(f"{key!r} is not known here. Use one of: {', '.join(kinds)}.", key)
        if not isinstance(value, kinds[key]):
            raise _MistakeError(f"{key} must be {_KIND_NAMES[kinds[key]]}.", key)
    for key in required:
        if key not in table:
            raise _MistakeError(f"{key} is missing.", key)


def _settings(changes: dict[str, Any]) -> Settings:
    settings = Settings()
    for name, value in sorted(changes.items(), key=lambda change: change[0] != "corpus"):
        try:
            settings = (
                starting_settings(value)
                if name == "corpus" and isinstance(value, str)
                else settings.changed({name: value})
            )
        except InputError as error:
            raise _MistakeError(str(error), name) from None
    return settings


def _step(table: dict[str, Any], line: int, shared_settings: dict[str, Any], views: Collection[str]) -> Step:
    _check(table, _STEP_KEYS, required=("title", "text", "view"))
    if table["view"] not in views:
        raise _MistakeError(f"There is no view {table['view']!r}. Use one of: {', '.join(views)}.", "view")
    values = table.get("values", {}) | ({"answer": table["answer"]} if "answer" in table else {})
    for name, request in values.items():
        if not isinstance(request, dict) or str(request.get("compute")) not in COMPUTATIONS:
            raise _MistakeError(f"{name} needs compute = one of: {', '.join(COMPUTATIONS)}.", name)
    for name in PLACEHOLDER.findall(" ".join(table.get(key, "") for key in ("text", "predict", "reveal"))):
        if name not in values:
            raise _MistakeError(f"{{{{{name}}}}} is not among this step's values.", name)
    worked_out: dict[str, Any] = {"settings": _settings(shared_settings | table.get("settings", {})), "values": values}
    return Step(line, **table | worked_out)
