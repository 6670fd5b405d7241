"""The live sliders. Each is a list of stops, so a log scale can have an exact zero; any other value can be typed."""

from dataclasses import dataclass
from typing import Any

from ngram_explorer.state.settings import FIELDS, Settings, limits


@dataclass(frozen=True)
class Slider:
    setting: str
    label: str
    stops: tuple[float, ...]
    hint: str = ""
    tone: str = "model"  # "model" or "draw": what the slider changes
    marks: tuple[float, ...] = ()  # stops that are labelled under the track
    playable: bool = False  # adds back, forward and play buttons

    def to_json(self, settings: Settings) -> dict[str, Any]:
        whole = FIELDS[self.setting].type is int
        return vars(self) | {"value": getattr(settings, self.setting), "limits": limits(self.setting), "whole": whole}


def _steps(end: float, step: float) -> tuple[float, ...]:
    return tuple(round(index * step, 6) for index in range(round(end / step) + 1))


def _decades(first: int, last: int, within: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)) -> tuple[float, ...]:
    return (*(float(f"{digits}e{power}") for power in range(first, last) for digits in within), 10.0**last)


_SHARES, _SHARE_MARKS = _steps(1, 0.025), (0, 0.25, 0.5, 0.75, 1)
_SIZES = tuple(map(round, _decades(0, 5, (1, 2, 3, 5, 7))))
_CHANGES_MODEL = "changes the model, and so its loss"

ALPHA = Slider("alpha", "Alpha", (0, *_decades(-5, 3)), _CHANGES_MODEL, marks=(0, 0.0001, 0.01, 1, 100))
WEIGHT = Slider("weight", "Weight", _SHARES, _CHANGES_MODEL, marks=_SHARE_MARKS)
DISCOUNT = Slider("discount", "Discount", _SHARES, _CHANGES_MODEL, marks=_SHARE_MARKS)
STRENGTH = Slider("strength", "Strength", (0, *_decades(-2, 3)), _CHANGES_MODEL, marks=(0, 0.1, 1, 10, 100))
FACTOR = Slider("factor", "Backoff factor", _SHARES, "changes the scores", marks=_SHARE_MARKS)
TEMPERATURE = Slider("temperature", "Temperature", _steps(3, 0.05), "changes only the draw", "draw", (0, 1, 2, 3))
TOP_K = Slider("top_k", "Top-k", (*range(11), 12, 15, 20, 30, 40, 50, 100), "0 is off", "draw", (0, 5, 10, 100))
TOP_P = Slider("top_p", "Top-p", _SHARES, "1 is off", "draw", (0, 0.5, 1))
DRAWS = Slider("draws", "Draws", _SIZES[5:], "", "draw", (10, 100, 1000, 10_000))
TRAINING_SIZE = Slider("training_size", "Training size", _SIZES, marks=(1, 100, 10_000))
