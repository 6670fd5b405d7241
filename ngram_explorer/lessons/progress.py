"""A visitor's way through a lesson. The address holds the open step; the store remembers the others."""

from urllib.parse import parse_qsl, urlencode

from ngram_explorer.lessons.files import Lesson, Step
from ngram_explorer.state import links
from ngram_explorer.state.changes import apply
from ngram_explorer.state.settings import DEFAULTS, Changes, Settings
from ngram_explorer.visit import Visit

_OF_A_STEP = ("adjusted", "revealed", "answer")


class Progress:
    """Holds the place in the lesson: the step's number, and its answer."""

    def __init__(self, visit: Visit, lesson: Lesson) -> None:
        self._visit, self.lesson = visit, lesson

    @property
    def settings(self) -> Settings:
        return self._visit.settings.changed({"lesson_step": self.number})

    @property
    def number(self) -> int:
        number = self._visit.settings.place.lesson_step
        return number if number <= len(self.lesson.steps) else 1

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def left_at(self) -> int | None:
        """The step that the visitor was last on, if they have begun."""
        saved = self._visit.visitor.recall("lesson", self.lesson.key)
        return min(saved["at"], len(self.lesson.steps)) if saved else None

    def start(self) -> None:
        """Afresh, with no answer showing."""
        self._visit.visitor.remember("lesson", self.lesson.key, None)
        self.go_to(1)

    def go_to(self, number: int) -> None:
        saved = self._visit.visitor.recall("lesson", self.lesson.key) or {"steps": {}}
        number = min(max(number, 1), len(self.lesson.steps))
        as_left = DEFAULTS.values(_OF_A_STEP) | links.parsed(saved["steps"].get(str(number), {}))
        self._visit.change({"lesson": self.lesson.key, "lesson_step": number, **as_left})
        self._save()

    def leave(self) -> None:
        self._visit.change(DEFAULTS.values(["lesson", "lesson_step", *_OF_A_STEP]))

    def change(self, changes: Changes) -> None:
        if isinstance(number := changes.get("lesson_step"), int):
            self._save()  # the open step may have come from a link
            self.go_to(number)
        else:
            self._visit.change(changes)
            self._save()

    def _save(self) -> None:
        visit, key = self._visit, self.lesson.key
        steps = (visit.visitor.recall("lesson", key) or {"steps": {}})["steps"]
        steps[str(self.number)] = links.written(visit.settings.values(_OF_A_STEP))
        with visit.noting_problems():
            visit.visitor.remember("lesson", key, {"at": self.number, "steps": steps})

    def link(self) -> Settings:
        """For the class: this step as it has been adjusted, with no answer and nothing else of the visitor's."""
        return DEFAULTS.changed(self.settings.values(["lesson", "lesson_step", "adjusted"]))


class StepSettings:
    """Holds the open step's own settings, so that changing them leaves the visitor's untouched."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    @property
    def settings(self) -> Settings:
        adjusted = dict(parse_qsl(self._progress.settings.place.adjusted, keep_blank_values=True))
        return self._progress.step.settings.changed(links.parsed(adjusted))

    def change(self, changes: Changes) -> None:
        differences = apply(self.settings, changes).differences(self._progress.step.settings)
        self._progress.change({"adjusted": urlencode(links.written(differences))})
