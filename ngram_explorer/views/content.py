"""What one cell of a panel can show. The browser writes all of it as text, never as markup."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from ngram_explorer.figures.style import Figure
from ngram_explorer.labels import number
from ngram_explorer.state.settings import Changes
from ngram_explorer.views.direction import isolated, runs_from_the_right

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"[=+\-@'#\s]|\W*\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)


class Span(NamedTuple):
    text: str
    style: str = ""  # class names from panel.css
    tip: str = ""
    click: Changes | None = None
    tint: str = ""  # a background colour


class Readout(NamedTuple):
    """A labelled number above a chart. With a colour, or a style from panel.css, it doubles as the legend."""

    label: str
    value: str = ""
    colour: str = ""


class Action(NamedTuple):
    """A button. Each press is worked out from the settings as they then are, so quick presses all count."""

    label: str
    changes: Changes | None  # None: disabled
    looks_at_test: bool = False


Line: TypeAlias = Sequence[Span]


class Passage(list[Span]):
    """A line of people's own text or tokens, which runs in that text's direction."""


def _line_json(line: Line) -> dict[str, object]:
    if not isinstance(line, Passage):
        return {"spans": _briefly([span._replace(text=isolated(span.text)) for span in line])}
    text = "".join([span.text for span in line if span.style != "tag"])
    return {"spans": _briefly(line), "dir": "rtl" if runs_from_the_right(text) else "ltr"}


def _briefly(line: Line) -> list[tuple[object, ...]]:
    """Most spans have only a text and a style."""
    return [span if span.tip or span.click or span.tint else span[:2] for span in line]


class Box(NamedTuple):
    """A text box inside a cell, with tokens to tap under it."""

    setting: str
    value: str
    placeholder: str
    keys: Line


class Switch(NamedTuple):
    """A small menu in a cell's header."""

    setting: str
    label: str
    options: tuple[str, ...]


LOSS_SWITCH = Switch("loss_in", "Show losses in", ("nats", "bits", "perplexity"))


@dataclass(frozen=True)
class Content:
    title: str = ""
    note: str = ""
    readouts: Sequence[Readout] = ()
    figure: Figure | None = None
    lines: Sequence[Line] = ()
    tips: Mapping[str, str] | None = None  # by style, for the spans that have no tip of their own
    table: pd.DataFrame | None = None
    actions: Sequence[Action] = ()
    clicks: Mapping[str, Sequence[Changes]] | None = None  # by whole-number position along "x" and "y", or by "point"
    chosen: tuple[int | None, int | None] = (None, None)  # the x and y from which the arrow keys move
    hint: str = ""  # how to use it on screen; left out of downloads
    warning: str = ""  # the note, if it must not be left out
    box: Box | None = None
    switch: Switch | None = None
    awaits: Changes | None = None  # the work has not reached these sliders' values, so the browser asks again
    pause: float = 0.1  # seconds before it does
    failed: bool = False  # and it will not
    data: Callable[[], pd.DataFrame] | None = None  # the numbers behind a figure, for download

    def to_json(self) -> dict[str, Any]:
        table = None
        if self.table is not None:
            rows = [[_cell_text(value) for value in row] for row in self.table.to_numpy(dtype=object).tolist()]
            numeric = [kind.kind in "if" for kind in self.table.dtypes]
            table = {"columns": list(self.table.columns), "numeric": numeric, "rows": rows}
        actions = [(action.label, action.changes is not None) for action in self.actions]
        words = {"title": isolated(self.title), "note": isolated(self.note), "lines": list(map(_line_json, self.lines))}
        box = self.box and self.box._replace(keys=_line_json(self.box.keys))._asdict()  # type: ignore[arg-type]
        has_data = self.data is not None or table is not None
        return vars(self) | words | {"table": table, "actions": actions, "data": has_data, "box": box}

    def to_csv(self) -> bytes:
        """With a byte-order mark for Excel, and an apostrophe before text that a spreadsheet would not leave alone."""
        table = self.data() if self.data else self.table if self.table is not None else pd.DataFrame()
        safe = table.astype(object).map(_as_spreadsheet_text).rename(columns=_as_spreadsheet_text)
        return safe.to_csv(index=False).encode("utf-8-sig")


def plain(*paragraphs: str) -> list[Line]:
    return [[Span(paragraph)] for paragraph in paragraphs]


def _cell_text(value: object) -> str:
    if isinstance(value, int | float):
        return "" if pd.isna(value) else number(value, 4)
    return "" if value is None else isolated(str(value))


def _as_spreadsheet_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _NOT_READ_AS_TEXT.match(value) else value
