"""What a phone can show: a list of blocks. `page/join.js` writes all of it as text, never as markup."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from ngram_explorer.views.content import Line, Span

Message: TypeAlias = Mapping[str, Any]  # what a phone posts; "do" names the action


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Words:
    spans: Line
    style: str = ""  # a class name from page/join.css
    direction: str = "ltr"


@dataclass(frozen=True)
class Button:
    label: str
    message: Message
    style: str = ""


@dataclass(frozen=True)
class Buttons:
    buttons: Sequence[Button]
    style: str = ""


@dataclass(frozen=True)
class Box:
    """What is typed into it is added to its message, as "text"."""

    label: str
    button: str
    message: Message
    longest: int
    style: str = "token"  # or "prose", which a phone may capitalise and correct; or "code"


@dataclass(frozen=True)
class Item:
    """Something that a pupil has typed."""

    text: str
    note: str = ""
    buttons: Sequence[Button] = ()


@dataclass(frozen=True)
class Link:
    label: str
    address: str  # relative to the app


@dataclass(frozen=True)
class Aside:
    """Folded away until its label is pressed."""

    label: str
    text: str


Block: TypeAlias = Heading | Words | Buttons | Box | Item | Link | Aside
Screen: TypeAlias = list[Block]


def say(text: str, style: str = "") -> Words:
    return Words([Span(text)], style)


def waiting(title: str) -> Screen:
    return [Heading(title), say("Watch the big screen. This page changes by itself.")]


def to_json(screen: Screen) -> list[dict[str, Any]]:
    return [{"kind": type(block).__name__} | asdict(block) for block in screen]
