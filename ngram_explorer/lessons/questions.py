"""What a step says and asks, with its numbers worked out."""

from dataclasses import dataclass

from lm.errors import InputError
from ngram_explorer.labels import number
from ngram_explorer.lessons import answers
from ngram_explorer.lessons.checking import step_values
from ngram_explorer.lessons.files import PLACEHOLDER, Lesson, Step
from ngram_explorer.lessons.plain_text import plain
from ngram_explorer.state.settings import Settings

LETTERS = "ABCDEFGH"  # of the choices


@dataclass(frozen=True)
class Question:
    """It is answered with a number if it has an `answer`, with a choice's number if it has those, or else in words."""

    title: str
    text: str
    ask: str
    choices: list[str]
    explain: str
    answer: float | None
    correct: int | None
    solution: str

    @classmethod
    def of(cls, lesson: Lesson, step: Step, visitors: Settings) -> "Question":
        return cls._filled(step, step_values(lesson, step, visitors))

    @classmethod
    def without_numbers(cls, step: Step) -> "Question":
        """For when they cannot be worked out."""
        return cls._filled(step, {})

    @classmethod
    def _filled(cls, step: Step, values: dict[str, float]) -> "Question":
        def filled(text: str) -> str:
            return PLACEHOLDER.sub(lambda match: number(values[match[1]], 4) if values else "…", text)

        text, ask, explain, solution = map(filled, (step.text, step.predict, step.explain, step.reveal))
        choices = list(map(filled, step.choices))
        return cls(step.title, text, ask, choices, explain, values.get("answer"), step.correct, solution)

    @property
    def is_written(self) -> bool:
        return self.answer is None and not self.choices

    @property
    def options(self) -> dict[str, str]:
        """Each choice, by what is kept when it is chosen."""
        return {str(at): choice for at, choice in enumerate(self.choices, start=1)}

    def wording(self, given: str) -> str:
        return plain(self.options[given]) if given in self.options else given

    def is_right(self, given: str) -> bool | None:
        """None if no answer is the right one. What does not answer this kind of question raises InputError."""
        if self.answer is not None:
            return answers.is_right(given, self.answer)
        if self.choices and given not in self.options:
            raise InputError("Choose one of the answers.")
        return given == str(self.correct) if self.correct else None
