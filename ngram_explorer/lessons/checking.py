"""Try a lesson's steps as a class would meet them, and name the line of whatever fails."""

from lm.errors import InputError
from ngram_explorer.lessons.files import Lesson, Step
from ngram_explorer.lessons.values import ArgumentError, compute
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage import corpora
from ngram_explorer.views.catalogue import VIEWS


def check(lesson: Lesson) -> None:
    for step in lesson.steps:
        step_values(lesson, step)


def step_values(lesson: Lesson, step: Step) -> dict[str, float]:
    """The step's numbers, once its texts are known to be there and its view to open."""
    _check_texts(lesson, step)
    experiment, values = Experiment(step.settings), {}
    try:
        VIEWS[step.view].panel(experiment)
    except InputError as error:
        raise step.passage.mistake(f"The view cannot open with these settings. {error}", "view", "settings") from None
    for name, request in step.values.items():
        try:
            values[name] = compute(experiment, request)
        except InputError as error:
            argument = error.argument if isinstance(error, ArgumentError) else ""
            raise step.passage.mistake(str(error), name, argument) from None
    return values


def _check_texts(lesson: Lesson, step: Step) -> None:
    texts, authors = step.settings.texts, step.settings.attribution.keys
    for setting, keys in (("corpus", [texts.corpus]), ("held_out", [texts.held_out]), ("authors", authors)):
        for key in filter(None, keys):
            if not corpora.exists(key):
                passage = step.passage if step.passage.has(setting) else lesson.head
                raise passage.mistake(
                    f"There is no text {key!r}. Use one of: {', '.join(corpora.catalogue())}.", setting
                )
