"""What a view is: controls, sliders and cells, each a pure function of an experiment. None knows of Streamlit."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from lm.errors import InputError
from ngram_explorer.results.data import Data, MendableError
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.inference import NotYetError
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.state.settings import DEFAULTS, Settings, names_in
from ngram_explorer.state.sliders import Slider
from ngram_explorer.storage.budget import NoRoomError
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions
from ngram_explorer.views.content import Action, Content, Span
from ngram_explorer.views.controls import Control

# What a cell may follow during a drag.
THE_MODEL = frozenset(names_in("parameters"))
ONLY_THE_DRAW = frozenset({"temperature", "top_k", "top_p"})
THE_DRAW = THE_MODEL | ONLY_THE_DRAW
# What a cell may ignore.
THE_SEED = frozenset({"seed"})
THE_SAMPLE = THE_SEED | ONLY_THE_DRAW
THE_WRITING = frozenset(names_in("draw"))  # the prompt too

Drawn = TypeVar("Drawn")


@dataclass(frozen=True)
class Cell:
    """One that `ignores` some settings is drawn with their defaults and for no visitor, so a class shares it."""

    draw: Callable[[Experiment], Content]
    follows: Collection[str] = ()  # the sliders under which it is redrawn during a drag
    ignores: Collection[str] = ()

    def content(self, experiment: Experiment) -> Content:
        return _or_why_not(lambda: self.draw(experiment))

    def json(self, experiment: Experiment) -> str:
        if not self.ignores:
            return as_json(self.content(experiment).to_json())
        settings = experiment.settings
        common = settings.changed(DEFAULTS.values(name for name in self.ignores if settings[name] != DEFAULTS[name]))
        drawn = _or_why_not(lambda: _shared_json(experiment.data, self.draw, common))
        return drawn if isinstance(drawn, str) else as_json(drawn.to_json())


@per_data
def _shared_json(data: Data, draw: Callable[[Experiment], Content], settings: Settings) -> str:
    return as_json(draw(Experiment(settings, data=data)).to_json())


def _or_why_not(draw: Callable[[], Drawn]) -> Drawn | Content:
    try:
        return draw()
    except (StillTrainingError, NoRoomError):
        raise  # the whole page waits, or says so once
    except NotYetError as waiting:
        return until(waiting, Content(lines=[[Span(str(waiting), "remark")]]))
    except InputError as error:
        return Content(lines=[[Span(str(error), "remark")]], actions=remedies(error))


as_json = json.JSONEncoder(allow_nan=False, check_circular=False, separators=(",", ":")).encode


def until(waiting: NotYetError | None, content: Content) -> Content:
    """The browser asks for it again, for as long as the transformer has more to say."""
    return replace(content, awaits={}, pause=waiting.pause) if waiting else content


def remedies(error: InputError) -> list[Action]:
    return [Action(error.label, error.changes)] if isinstance(error, MendableError) else []


@dataclass(frozen=True)
class Panel:
    """Cells and a row of sliders, in a grid.

    `layout` names the cells, and "sliders", as CSS grid areas with " / " between rows. `columns` and `rows` are CSS
    track sizes; by default one row fills what the sliders leave. Without a `height` it reaches the window's bottom.
    """

    layout: str
    cells: Mapping[str, Cell]
    sliders: Sequence[Slider] = ()
    columns: str = "1fr"
    rows: str = ""
    height: int | None = None


@dataclass(frozen=True)
class View:
    name: str  # in links and lesson files
    title: str
    panel: Callable[[Experiment], Panel]  # raises InputError if nothing at all can be shown
    controls: Callable[[Experiment], Sequence[Control]] = lambda experiment: ()
    owns: tuple[str, ...] = ()  # the groups of settings that it reads, beside the experiment's
    caption: Callable[[Experiment], list[str]] = captions.caption  # its settings, for downloads

    def frame(self, experiment: Experiment, moved: Collection[str] = ()) -> dict[str, Any]:
        """Every cell or, if sliders have moved, those that follow them."""
        return {name: cell.content(experiment).to_json() for name, cell in self._cells(experiment, moved).items()}

    def frame_json(self, experiment: Experiment, moved: Collection[str] = ()) -> str:
        """The same for the browser, with the cells that a class shares drawn once."""
        cells = (f'"{name}":{cell.json(experiment)}' for name, cell in self._cells(experiment, moved).items())
        return f"{{{','.join(cells)}}}"

    def _cells(self, experiment: Experiment, moved: Collection[str]) -> dict[str, Cell]:
        cells = self.panel(experiment).cells.items()
        return {name: cell for name, cell in cells if not moved or not set(moved).isdisjoint(cell.follows)}
