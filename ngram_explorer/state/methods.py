"""The smoothing methods as the pages offer them."""

from collections.abc import Callable
from dataclasses import dataclass

import lm
from ngram_explorer.live.sliders import ALPHA, DISCOUNT, FACTOR, STRENGTH, WEIGHT, Slider
from ngram_explorer.state.settings import Settings


@dataclass(frozen=True)
class Method:
    title: str
    slider: Slider | None  # its setting is named like the smoothing's field
    make: Callable[..., lm.Smoothing]

    def at(self, value: float) -> lm.Smoothing:
        return self.make(**{self.slider.setting: value}) if self.slider else self.make()

    def value(self, settings: Settings) -> float:
        return getattr(settings, self.slider.setting) if self.slider else 0


METHODS = {
    "add-alpha": Method("Add-alpha", ALPHA, lm.AddAlpha),
    "jelinek-mercer": Method("Jelinek-Mercer", WEIGHT, lm.JelinekMercer),
    "witten-bell": Method("Witten-Bell", None, lm.WittenBell),
    "absolute": Method("Absolute discounting", DISCOUNT, lm.AbsoluteDiscount),
    "kneser-ney": Method("Kneser-Ney", STRENGTH, lm.KneserNey),
    "backoff": Method("Stupid backoff", FACTOR, lm.StupidBackoff),
}
SCORED_METHODS = [key for key in METHODS if key != "backoff"]
SMOOTHING = frozenset(method.slider.setting for method in METHODS.values() if method.slider)
DRAW = SMOOTHING | {"temperature", "top_k", "top_p"}


def is_tuned(settings: Settings) -> bool:
    return settings.tuned and settings.method == "kneser-ney"


def smoothing_slider(settings: Settings) -> Slider | None:
    return None if is_tuned(settings) else METHODS[settings.method].slider


def describe(settings: Settings) -> str:
    """For example "order 2, Add-alpha, alpha 0.5"."""
    method, slider = METHODS[settings.method], smoothing_slider(settings)
    parameter = f", {slider.setting} {method.value(settings):g}" if slider else ", tuned" * is_tuned(settings)
    return f"order {settings.order}, {method.title}{parameter}"
