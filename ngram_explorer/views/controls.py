"""The controls that a view can ask for. `layout.widgets` draws them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import Changes


@dataclass(frozen=True)
class Select:
    setting: str
    label: str
    options: Mapping[Any, str]
    width: int | None = None
    help: str | None = None


@dataclass(frozen=True)
class Segments:
    setting: str
    label: str
    options: Mapping[Any, str]  # shown as Markdown, so these must be the app's own words


@dataclass(frozen=True)
class WholeNumber:
    setting: str
    label: str
    width: int = 130
    help: str | None = None


@dataclass(frozen=True)
class TextBox:
    setting: str
    label: str
    width: int | None = None
    placeholder: str | None = None


@dataclass(frozen=True)
class Toggle:
    setting: str
    label: str
    help: str | None = None


@dataclass(frozen=True)
class Entry:
    """A box that is sent with a button, and then emptied."""

    label: str
    button: str
    submit: Callable[[Experiment, str], Changes]
    setting: str  # the one that it changes
    disabled: bool = False


@dataclass(frozen=True)
class More:
    """Controls that are one click away."""

    controls: Sequence["Control"]


Control: TypeAlias = Select | Segments | WholeNumber | TextBox | Toggle | Entry | More


def settings_of(controls: Sequence[Control]) -> list[str]:
    return [control.setting for control in _flat(controls)]


def only(controls: Sequence[Control], settings: Collection[str]) -> list[Control]:
    """Those that change one of the settings, with none left behind a click."""
    return [control for control in _flat(controls) if control.setting in settings]


def _flat(controls: Sequence[Control]) -> Iterator[Select | Segments | WholeNumber | TextBox | Toggle | Entry]:
    for control in controls:
        yield from _flat(control.controls) if isinstance(control, More) else [control]
