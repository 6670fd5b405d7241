"""A training run as a film: the moment of it that is on screen, and the slider and status line that go with it."""

from bisect import bisect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lm.neural.recipe import parameter_count
from ngram_explorer.labels import quantity, sentences
from ngram_explorer.results import runs
from ngram_explorer.results.data import learnable_data_for
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.learned import LearnedSpec, progress_text, recipe_for, steps_of
from ngram_explorer.state.sliders import Slider
from ngram_explorer.views import captions
from ngram_explorer.views.content import Action, Content, Span
from ngram_explorer.views.notes import cut_off_note
from ngram_explorer.views.view import Cell

_LOOK_AHEAD = 6  # checkpoints trained beyond the one on screen, so that the film need not wait


@dataclass(frozen=True)
class Film:
    """The table's or the network's. Nothing is trained until a `Moment` is asked for."""

    is_table: bool

    @property
    def setting(self) -> str:
        return "table_step" if self.is_table else "training_step"

    def wanted(self, experiment: Experiment) -> tuple[Experiment, LearnedSpec, tuple[int, ...]]:
        """The experiment at the checkpoint that the settings ask for, its model, and the steps of all checkpoints."""
        settings = experiment.settings
        data = learnable_data_for(settings)
        recipe = recipe_for(settings.learning, data, self.is_table)
        steps = steps_of(recipe, data)
        spec = LearnedSpec(recipe, steps[bisect(steps, settings[self.setting]) - 1])
        return Experiment(settings, data=data, spec=spec), spec, steps

    def __call__(self, experiment: Experiment) -> "Moment":
        return Moment(self, experiment)

    def slider(self, experiment: Experiment) -> Slider:
        _, spec, steps = self.wanted(experiment)
        marks = (0, steps[len(steps) // 2], steps[-1])
        return Slider(self.setting, "Training step", steps, "", marks=marks, trains=True, value=spec.step)

    def cells(self, drawn: Mapping[str, Callable[["Moment"], Content]]) -> dict[str, Cell]:
        """With one more, called "status"."""

        def cell(draw: Callable[[Moment], Content]) -> Cell:
            return Cell(lambda experiment: draw(experiment.once(self)), [self.setting])

        return {name: cell(draw) for name, draw in {"status": _status, **drawn}.items()}

    def caption(self, experiment: Experiment) -> list[str]:
        return captions.model_caption(experiment.once(self).experiment)


class Moment:
    """The checkpoint that is asked for or, while training has not got there, the latest."""

    def __init__(self, film: Film, experiment: Experiment) -> None:
        asked, self.wanted, steps = film.wanted(experiment)
        self.film, self.data, self.recipe = film, asked.data, self.wanted.recipe
        index = steps.index(self.wanted.step)
        self.run = runs.follow(self.data, self.recipe, index and steps[min(index + _LOOK_AHEAD, len(steps) - 1)])
        self.so_far = self.run.checkpoints[: index + 1]
        self.checkpoint, self.behind = self.so_far[-1], index + 1 - len(self.so_far)
        self.spec = LearnedSpec(self.recipe, self.checkpoint.step)
        self.experiment = asked.with_model(self.spec)


def _status(now: Moment) -> Content:
    run, step, setting = now.run, now.checkpoint.step, now.film.setting
    parameters = f"{parameter_count(now.recipe, now.data.vocab.size):,}"
    if now.behind and run.message:
        return Content(lines=[[Span(f"{run.message} Step {step:,} is shown.", "remark")]], failed=True)
    if now.behind > 1 or (now.behind and run.state is runs.State.WAITING):
        lines = [[Span(progress_text(run), "small")]]
        return Content(lines=lines, actions=[Action("Stop here", {setting: step})], awaits={setting: now.wanted.step})
    state = f"Its {parameters} numbers have been nudged {quantity(step, 'time')}."
    if not step:
        known = (
            "Every cell starts equal." if now.film.is_table else "It starts out knowing only how common each token is."
        )
        state = f"Press Train. {known}"
    return Content(
        lines=[[Span(sentences(state, cut_off_note(now.data)), "small")]],
        awaits={setting: now.wanted.step} if now.behind else None,
    )
