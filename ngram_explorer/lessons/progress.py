"""A visitor's way through a lesson. The address holds the open step; the store remembers the others."""

from urllib.parse import parse_qsl, urlencode

from ngram_explorer.lessons.files import OF_THE_TEXT, Lesson, Step
from ngram_explorer.state import links
from ngram_explorer.state.changes import apply
from ngram_explorer.state.fields import written
from ngram_explorer.state.settings import DEFAULTS, Changes, Settings
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.visit import Visit

_OF_A_STEP = ("adjusted", "revealed", "answer")


def step_as_left(visitor: Visitor, lesson: Lesson, number: int) -> Changes:
    saved = visitor.recall("lesson", lesson.key) or {"steps": {}}
    return DEFAULTS.values(_OF_A_STEP) | links.parsed(saved["steps"].get(str(number), {}))


def adjusted_settings(step: Step, visitors: Settings) -> Settings:
    adjusted = dict(parse_qsl(visitors.place.adjusted, keep_blank_values=True))
    return step.settings_for(visitors).changed(links.parsed(adjusted))


class Progress:
    """Holds the place in the lesson: the step's number, and its answer."""

    def __init__(self, visit: Visit, lesson: Lesson) -> None:
        self.visit, self.lesson = visit, lesson

    @property
    def settings(self) -> Settings:
        return self.visit.settings.changed({"lesson_step": self.number})

    @property
    def number(self) -> int:
        number = self.visit.settings.place.lesson_step
        return number if number <= len(self.lesson.steps) else 1

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def left_at(self) -> int | None:
        """The step that the visitor was last on, if they have begun."""
        saved = self.visit.visitor.recall("lesson", self.lesson.key)
        return min(saved["at"], len(self.lesson.steps)) if saved else None

    def start(self) -> None:
        """Afresh, with no answer showing."""
        self.visit.visitor.remember("lesson", self.lesson.key, None)
        self.go_to(1)

    def go_to(self, number: int) -> None:
        number = min(max(number, 1), len(self.lesson.steps))
        as_left = step_as_left(self.visit.visitor, self.lesson, number)
        self.visit.change({"lesson": self.lesson.key, "lesson_step": number, **as_left})
        self._save()

    def leave(self) -> None:
        self.visit.change(DEFAULTS.values(["lesson", "lesson_step", *_OF_A_STEP]))

    def change(self, changes: Changes) -> None:
        if isinstance(number := changes.get("lesson_step"), int):
            self._save()  # the open step may have come from a link
            self.go_to(number)
        else:
            self.visit.change(changes)
            self._save()

    def _save(self) -> None:
        visit, key = self.visit, self.lesson.key
        steps = (visit.visitor.recall("lesson", key) or {"steps": {}})["steps"]
        steps[str(self.number)] = written(visit.settings.values(_OF_A_STEP))
        with visit.noting_problems():
            visit.visitor.remember("lesson", key, {"at": self.number, "steps": steps})

    def link(self) -> Settings:
        """For the class: this step as adjusted, with no answer, and with the visitor's text only if it uses that.

        Homework starts afresh, on each student's own text.
        """
        if self.lesson.is_homework:
            return DEFAULTS.changed({"lesson": self.lesson.key})
        text = OF_THE_TEXT if self.step.uses_own_corpus else ()
        return DEFAULTS.changed(self.settings.values(["lesson", "lesson_step", "adjusted", *text]))


class StepSettings:
    """Holds the open step's own settings, so that changing them leaves the visitor's untouched."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    @property
    def _start(self) -> Settings:
        return self._progress.step.settings_for(self._progress.settings)

    @property
    def settings(self) -> Settings:
        return adjusted_settings(self._progress.step, self._progress.settings)

    def change(self, changes: Changes) -> None:
        differences = apply(self.settings, changes).differences(self._start)
        self._progress.change({"adjusted": urlencode(written(differences))})
