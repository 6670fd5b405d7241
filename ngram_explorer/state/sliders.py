"""The live sliders. Each is a list of stops, so a log scale can have an exact zero; any other value can be typed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slider:
    setting: str
    label: str
    stops: tuple[float, ...]
    hint: str = "changes the model, and so its loss"
    tone: str = "model"  # "model" or "draw": what the slider changes
    marks: tuple[float, ...] = ()  # stops that are labelled under the track
    playable: bool = False  # adds back, forward and play buttons
    trains: bool = False  # adds a Train button, which plays it as quickly as its frames arrive
    value: float | None = None  # where it stands, if that is not simply its setting


def evenly(end: float, gap: float) -> tuple[float, ...]:
    return tuple(round(index * gap, 6) for index in range(round(end / gap) + 1))


def decades(first: int, last: int, within: tuple[float, ...] = (1, 1.5, 2, 3, 5, 7)) -> tuple[float, ...]:
    return (*(float(f"{digits}e{power}") for power in range(first, last) for digits in within), 10.0**last)


SHARES, SHARE_MARKS = evenly(1, 0.025), (0, 0.25, 0.5, 0.75, 1)
_SIZES = tuple(map(round, decades(0, 5, (1, 2, 3, 5, 7))))

TEMPERATURE = Slider("temperature", "Temperature", evenly(3, 0.05), "changes only the draw", "draw", (0, 1, 2, 3))
TOP_K = Slider("top_k", "Top-k", (*range(11), 12, 15, 20, 30, 40, 50, 100), "0 is off", "draw", (0, 5, 10, 100))
TOP_P = Slider("top_p", "Top-p", SHARES, "1 is off", "draw", (0, 0.5, 1))
DRAWS = Slider("draws", "Draws", _SIZES[5:], "", "draw", (10, 100, 1000, 10_000))
_MERGES = (*range(20), *range(20, 100, 5), *range(100, 300, 20), *range(300, 1000, 50), *range(1000, 3000, 200))
MERGES = Slider(
    "merges", "Merges", (*_MERGES, *range(3000, 10_001, 1000)), "", marks=(0, 20, 100, 1000, 10_000), playable=True
)
TRAINING_SIZE = Slider("training_size", "Training size", _SIZES, "", marks=(1, 100, 10_000))
