"""A student's homework: their name, their text and their answers. All of it is in the store, and none in a link."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from lm.errors import InputError
from ngram_explorer.lessons.files import OF_THE_TEXT, Lesson
from ngram_explorer.lessons.progress import Progress
from ngram_explorer.state import links
from ngram_explorer.state.fields import written
from ngram_explorer.state.settings import DEFAULTS, Settings
from ngram_explorer.storage import corpora
from ngram_explorer.storage.visitors import Visitor

LONGEST_NAME, LONGEST_ANSWER = 100, 5000


@dataclass(frozen=True)
class Reply:
    """To one step."""

    answer: str = ""
    explanation: str = ""
    text: dict[str, str] = field(default_factory=dict)  # the settings of the text that it was given for

    @property
    def is_given(self) -> bool:
        return bool(self.answer.strip() or self.explanation.strip())

    @property
    def settings(self) -> Settings:
        return _with_text(self.text)


class Homework:
    def __init__(self, visitor: Visitor, lesson: Lesson) -> None:
        self.visitor, self.lesson = visitor, lesson

    @property
    def _saved(self) -> dict[str, Any]:
        blank = {"attempt": "", "name": "", "text": {}, "replies": {}}
        return blank | (self.visitor.recall("homework", self.lesson.key) or {})

    def _save(self, **changes: object) -> None:
        self.visitor.remember("homework", self.lesson.key, self._saved | changes)

    @property
    def name(self) -> str:
        return self._saved["name"]

    @property
    def attempt(self) -> str:
        """It is new each time that the answers are erased."""
        return self._saved["attempt"]

    @property
    def text(self) -> Settings:
        """The one that the student last worked on."""
        return _with_text(self._saved["text"])

    def sign(self, name: str) -> None:
        self._save(name=_checked(name, LONGEST_NAME))

    def require_name(self) -> None:
        if not self.name.strip():
            raise InputError("Type your name first. It goes at the top of the file.")

    def step_key(self, number: int) -> str:
        """By title, so that answers stay with their steps when the teacher adds another."""
        titles = [step.title for step in self.lesson.steps[:number]]
        return f"{titles[-1]} {titles.count(titles[-1])}"

    def reply(self, number: int) -> Reply:
        return Reply(**self._saved["replies"].get(self.step_key(number), {}))

    def write(self, number: int, visitors: Settings, part: str, typed: str) -> None:
        """`part` is "answer" or "explanation"."""
        reply = asdict(replace(self.reply(number), text=text_of(visitors))) | {part: _checked(typed, LONGEST_ANSWER)}
        self._save(replies=self._saved["replies"] | {self.step_key(number): reply})

    def unanswered(self) -> list[int]:
        """The numbers of the steps with a question that is still open."""
        replies = ((at, step, self.reply(at)) for at, step in enumerate(self.lesson.steps, start=1))
        return [
            at
            for at, step, reply in replies
            if (step.asks and not reply.answer.strip()) or (step.explain and not reply.explanation.strip())
        ]

    def erase(self) -> None:
        self._save(attempt=secrets.token_hex(4), name="", replies={})

    def note_text(self, visitors: Settings) -> None:
        self._save(text=text_of(visitors))

    def resume(self, progress: Progress) -> None:
        """The teacher's link names no text and no adjustments, so the student's own are put back."""
        visit, text = progress.visit, self.text
        if not text_of(visit.settings) and corpora.exists(text.texts.corpus):
            visit.change(text.values(OF_THE_TEXT))
        if not visit.settings.place.adjusted and progress.left_at:
            progress.go_to(progress.number)


def text_of(settings: Settings) -> dict[str, str]:
    return written({name: settings[name] for name in OF_THE_TEXT if settings[name] != DEFAULTS[name]})


def _with_text(text: dict[str, str]) -> Settings:
    return DEFAULTS.changed(links.parsed(text))


def too_long(longest: int) -> str:
    return f"This is over {longest:,} characters, so it is not saved. Shorten it."


def _checked(typed: str, longest: int) -> str:
    if len(typed) > longest:
        raise InputError(too_long(longest))
    return typed.encode(errors="replace").decode()
