"""Try a lesson's steps as a class would meet them, and name the line of whatever fails."""

from lm.errors import InputError
from ngram_explorer.lessons.files import Lesson, Step
from ngram_explorer.lessons.values import ArgumentError, compute
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import DEFAULTS, Settings
from ngram_explorer.storage import corpora
from ngram_explorer.storage.budget import NoRoomError
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.views.controls import settings_of

_INSIDE_CELLS = ("loss_in", "prompt")


def check(lesson: Lesson) -> None:
    for step in lesson.steps:
        step_values(lesson, step)


def step_values(lesson: Lesson, step: Step, visitors: Settings = DEFAULTS) -> dict[str, float]:
    """The step's numbers, once its texts are known to be there and its view to open."""
    _check_texts(lesson, step)
    experiment, values = Experiment(step.settings_for(visitors)), {}
    try:
        panel = VIEWS[step.view].panel(experiment)
    except InputError as error:
        if not _is_the_lessons_fault(error, experiment, step):
            raise
        raise step.passage.mistake(f"The view cannot open with these settings. {error}", "view", "settings") from None
    offered = [*settings_of(VIEWS[step.view].controls(experiment)), *(slider.setting for slider in panel.sliders)]
    for name in step.controls or []:
        if name not in (known := [*offered, *_INSIDE_CELLS]):
            raise step.passage.mistake(
                f"This view has no control {name!r}. Use any of: {', '.join(known)}.", "controls"
            )
    for name, request in step.values.items():
        try:
            values[name] = compute(experiment, request)
        except InputError as error:
            if not _is_the_lessons_fault(error, experiment, step):
                raise
            argument = error.argument if isinstance(error, ArgumentError) else ""
            raise step.passage.mistake(str(error), name, argument) from None
    return values


def _is_the_lessons_fault(error: InputError, experiment: Experiment, step: Step) -> bool:
    """Rather than that of the visitor's own text, or of a full server."""
    return experiment.settings == step.settings and not isinstance(error, NoRoomError)


def _check_texts(lesson: Lesson, step: Step) -> None:
    texts, authors = step.settings.texts, step.settings.attribution.keys
    for setting, keys in (("corpus", [texts.corpus]), ("held_out", [texts.held_out]), ("authors", authors)):
        for key in filter(None, keys):
            if not corpora.exists(key):
                passage = step.passage if step.passage.has(setting) else lesson.head
                raise passage.mistake(
                    f"There is no text {key!r}. Use one of: {', '.join(corpora.catalogue())}.", setting
                )
