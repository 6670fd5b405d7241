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
from ngram_explorer.state.fields import checked
from ngram_explorer.state.settings import DEFAULTS, Settings, names_in, settings_from
from ngram_explorer.state.versions import VERSION, declared_in, upgraded, view_today
from ngram_explorer.storage import corpora
from ngram_explorer.views.catalogue import VIEWS

OWN_CORPUS = "current"  # as a lesson's corpus: whichever the visitor has loaded
OF_THE_TEXT = names_in("texts", "reading", "held_reading")  # what such a lesson takes from the visitor
PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_LESSON_KEYS = {"format": int, "title": str, "minutes": int, "summary": str, "settings": dict, "step": list}
_LESSON_KEYS |= {"homework": bool}
_STEP_KEYS = {"title": str, "text": str, "view": str, "predict": str, "reveal": str, "hide_view": bool}
_STEP_KEYS |= {"settings": dict, "values": dict, "answer": dict, "controls": list}
_STEP_KEYS |= {"choices": list, "correct": int, "explain": str}
_MARKDOWN_KEYS = ("summary", "text", "predict", "reveal", "explain")
_MOST_CHOICES = 8
_KIND_NAMES = {
    int: "a whole number",
    str: "text in quotes",
    dict: "a table",
    list: "a list",
    bool: "true or false",
}
_STEP_HEADER = re.compile(r"""\s*\[\[\s*["']?step["']?\s*\]\]""")
_MATHEMATICS = re.compile(r"\$\$.+?\$\$|\$[^$\s](?:[^$]*[^$\s])?\$|\$[\b\f\t\r\n][a-z][^$]*\$", re.DOTALL)
_SWALLOWED = re.compile(r"[\b\f\t\r][a-z]|\n(?=(?:u|e|eq|eg|ot|otin|i|abla|leq|geq|mid)(?![a-z]))[a-z]")
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\t": r"\t", "\r": r"\r", "\n": r"\n"}


@dataclass(frozen=True)
class Passage:
    """Some lines of a lesson file, in which to find the one at fault."""

    file_name: str
    first: int
    lines: tuple[str, ...]

    def has(self, key: str) -> bool:
        return self._find(key, 0) is not None

    def mistake(self, message: str, *keys: str) -> InputError:
        """It is placed at the last of the keys that can be found, each after the one before."""
        at = 0
        for key in filter(None, keys):
            at = self._find(key, at) or at
        return InputError(f"{self.file_name}, line {self.first + at}: {message}")

    def _find(self, key: str, start: int) -> int | None:
        for ending in ("=", r"\]", "}}"):  # a key, or else a table's name, or else a placeholder
            pattern = re.compile(rf"(?<!\w){re.escape(key)}[\"']?\s*{ending}")
            for at, line in enumerate(self.lines[start:], start):
                if pattern.search(line) and not line.lstrip().startswith("#"):
                    return at
        return None


@dataclass(frozen=True)
class Step:
    passage: Passage
    settings: Settings
    title: str
    text: str
    view: str
    predict: str = ""
    reveal: str = ""
    hide_view: bool = False  # until the class has predicted
    values: dict[str, Any] = field(default_factory=dict)
    answer: dict[str, Any] | None = None
    choices: list[str] = field(default_factory=list)  # answers to `predict`
    correct: int | None = None  # the right choice, counted from 1
    explain: str = ""  # a further question, to be answered in words
    controls: list[str] | None = None  # the settings whose controls are shown; None: all that the view has
    uses_own_corpus: bool = False

    @property
    def asks(self) -> bool:
        return bool(self.predict or self.answer)

    def settings_for(self, visitors: Settings) -> Settings:
        if not self.uses_own_corpus:
            return self.settings
        return self.settings.changed(visitors.values(OF_THE_TEXT))


@dataclass(frozen=True)
class Lesson:
    key: str
    head: Passage  # all that comes before the first step
    title: str
    minutes: int | None
    summary: str
    steps: list[Step]
    is_homework: bool = False


def lesson_files() -> dict[str, Path]:
    folders = [folder / "lessons" for folder in corpora.folders()]
    return {path.stem: path for folder in folders for path in sorted(folder.glob("[!.]*.toml"))}


def lesson_called(key: str) -> Lesson:
    if path := lesson_files().get(key):
        return read_lesson(path)
    raise InputError(f"There is no lesson called “{key}” on this server.")


def read_lesson(path: Path) -> Lesson:
    text, table = _parse(path)
    lines = text.split("\n")
    starts = [at for at, line in enumerate(lines) if _STEP_HEADER.match(line)]
    edges = zip([0, *starts], [*starts, len(lines)], strict=True)
    head, *passages = (Passage(path.name, start + 1, tuple(lines[start:stop])) for start, stop in edges)
    table = _checked(table, head, _LESSON_KEYS, required=("format", "title", "step"))
    if not 1 <= table["format"] <= VERSION:
        raise head.mistake(f"This release reads lessons up to format {VERSION}.", "format")
    if len(passages) != len(table["step"]) or not passages:
        raise head.mistake("Each step must start with [[step]] on a line of its own.", "step")
    _check_settings(table.get("settings", {}), head, table["format"])
    steps = [_step(step, passage, table) for step, passage in zip(table["step"], passages, strict=True)]
    minutes, summary = table.get("minutes"), table.get("summary", "")
    return Lesson(path.stem, head, table["title"], minutes, summary, steps, table.get("homework", False))


def _parse(path: Path) -> tuple[str, dict[str, Any]]:
    text = ""
    try:
        data = path.read_bytes()
        text = decode(data, None, [])[0].removeprefix("\ufeff") if data else ""
        return text, tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name}: {_with_line(str(error), text)}") from None
    except (InputError, OSError) as error:
        raise InputError(f"{path.name}: {error}") from None


def _with_line(complaint: str, text: str) -> str:
    """tomllib gives a place only in its message, and gives none for a mistake that shows at the end."""
    placed = complaint.replace("(at end of document)", f"(at line {len(text.splitlines())}, the end)")
    hint = " Text with a backslash, such as $\\alpha$, goes in 'single quotes'." if "\\" in text else ""
    return f"{placed}.{hint}"


def _with_backslashes(markdown: str, passage: Passage) -> str:
    """In double quotes, TOML reads the \\f of $\\frac$ as a control character. Put back what was typed."""
    typed = "\n".join(passage.lines)

    def restore(found: re.Match[str]) -> str:
        original = _ESCAPES[found[0][0]] + found[0][1]
        return original if original in typed else found[0]

    return _MATHEMATICS.sub(lambda formula: _SWALLOWED.sub(restore, formula[0]), markdown)


def _checked(
    table: dict[str, Any], passage: Passage, kinds: dict[str, type], required: Collection[str]
) -> dict[str, Any]:
    for key, value in table.items():
        if key not in kinds:
            raise passage.mistake(f"{key!r} is not known here. Use one of: {', '.join(kinds)}.", key)
        if not isinstance(value, kinds[key]):
            raise passage.mistake(f"{key} must be {_KIND_NAMES[kinds[key]]}.", key)
    for key in required:
        if key not in table:
            raise passage.mistake(f"{key} is missing.")
    return table | {key: _with_backslashes(table[key], passage) for key in _MARKDOWN_KEYS if key in table}


def _check_settings(values: dict[str, Any], passage: Passage, version: int) -> None:
    declared = declared_in(version)
    for name, value in values.items():
        if name not in declared:
            raise passage.mistake(f"There is no setting called {name!r}.", "settings", name)
        try:
            checked(name, declared[name], value)
        except InputError as error:
            raise passage.mistake(str(error), "settings", name) from None


def _check_choices(table: dict[str, Any], passage: Passage) -> None:
    choices = table.get("choices", [])
    if "choices" in table:
        if not 2 <= len(choices) <= _MOST_CHOICES or not all(isinstance(each, str) and each for each in choices):
            raise passage.mistake(f"choices must be a list of 2 to {_MOST_CHOICES} texts in quotes.", "choices")
        if "answer" in table or "predict" not in table:
            raise passage.mistake("A step with choices needs predict, and cannot have a numeric answer.", "choices")
    if "correct" in table and not 1 <= table["correct"] <= len(choices):
        raise passage.mistake("correct must be the number of one of the choices, counted from 1.", "correct")


def _step(table: dict[str, Any], passage: Passage, lesson: dict[str, Any]) -> Step:
    table = _checked(table, passage, _STEP_KEYS, required=("title", "text", "view"))
    if view_today(table["view"]) not in VIEWS:
        raise passage.mistake(f"There is no view {table['view']!r}. Use one of: {', '.join(VIEWS)}.", "view")
    values = table.get("values", {}) | ({"answer": table["answer"]} if "answer" in table else {})
    for name, request in values.items():
        if not isinstance(request, dict) or str(request.get("compute")) not in COMPUTATIONS:
            raise passage.mistake(f"{name} needs compute = one of: {', '.join(COMPUTATIONS)}.", name)
    _check_choices(table, passage)
    texts = [*(table.get(key, "") for key in _MARKDOWN_KEYS), *table.get("choices", [])]
    for name in PLACEHOLDER.findall(" ".join(texts)):
        if name not in values:
            raise passage.mistake(f"{{{{{name}}}}} is not among this step's values.", name)
    _check_settings(table.get("settings", {}), passage, lesson["format"])
    given = upgraded(lesson.get("settings", {}) | table.get("settings", {}), lesson["format"], table["view"])
    uses_own_corpus = given.get("corpus") == OWN_CORPUS
    settings = settings_from(given | ({"corpus": DEFAULTS.texts.corpus} if uses_own_corpus else {}))
    worked_out = {"settings": settings, "values": values, "view": view_today(table["view"])}
    return Step(passage, uses_own_corpus=uses_own_corpus, **table | worked_out)
