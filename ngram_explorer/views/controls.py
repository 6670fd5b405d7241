"""The controls that a view can ask for. `layout.widgets` draws them."""

from collections.abc import Callable, Mapping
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
    disabled: bool = False


Control: TypeAlias = Select | Segments | WholeNumber | TextBox | Toggle | Entry
