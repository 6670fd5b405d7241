"""The smoothing methods on offer. One declaration gives a method its menu entry, setting, slider, grid and formula."""

from dataclasses import dataclass

import lm
from ngram_explorer.state.sliders import SHARE_MARKS, SHARES, Slider, decades


@dataclass(frozen=True)
class Parameter:
    slider: Slider  # its setting is named like the smoothing's field, and ranges over its stops
    default: float
    grid: tuple[float, ...] = ()  # the values that the tuning table tries
    suits_text: bool = False  # until it is set, a corpus gets a value under which it writes text worth reading


@dataclass(frozen=True)
class Method:
    title: str
    kind: type[lm.Smoothing]
    terms: tuple[str, str, str]  # kept, reserved and total, in TeX
    parameter: Parameter | None = None
    tunes_beyond_slider: bool = False  # tuning fits more than the slider can show

    @property
    def slider(self) -> Slider | None:
        return self.parameter.slider if self.parameter else None

    def at(self, value: float) -> lm.Smoothing:
        return self.kind(**{self.slider.setting: value}) if self.slider else self.kind()


ALPHA = Slider("alpha", "Alpha", (0, *decades(-7, -5, (1, 3))[:-1], *decades(-5, 3)), marks=(0, 0.0001, 0.01, 1, 100))

METHODS = {
    "add-alpha": Method(
        "Add-alpha",
        lm.AddAlpha,
        ("c", r"\alpha V", r"C + \alpha V"),
        Parameter(ALPHA, 0.5, grid=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3), suits_text=True),
    ),
    "jelinek-mercer": Method(
        "Jelinek-Mercer",
        lm.JelinekMercer,
        (r"\lambda c", r"(1-\lambda) C", "C"),
        Parameter(
            Slider("weight", "Weight", SHARES, marks=SHARE_MARKS), 0.7, grid=(0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
        ),
    ),
    "witten-bell": Method("Witten-Bell", lm.WittenBell, ("c", "T", "C + T")),
    "absolute": Method(
        "Absolute discounting",
        lm.AbsoluteDiscount,
        (r"\max(c - D, 0)", "D T", "C"),
        Parameter(
            Slider("discount", "Discount", SHARES, marks=SHARE_MARKS), 0.75, grid=(0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
        ),
    ),
    "kneser-ney": Method(
        "Kneser-Ney",
        lm.KneserNey,
        ("c - D(c)", r"\sum D(c) + \theta", r"C + \theta"),
        Parameter(
            Slider("strength", "Strength", (0, *decades(-2, 3)), marks=(0, 0.1, 1, 10, 100)),
            0.0,
            grid=(0, 0.1, 0.3, 1, 3, 10, 30, 100),
        ),
        tunes_beyond_slider=True,
    ),
    "backoff": Method(
        "Stupid backoff",
        lm.StupidBackoff,
        ("c", r"\text{factor} \cdot C \text{ if } c = 0", "C"),
        Parameter(Slider("factor", "Backoff factor", SHARES, "changes the scores", marks=SHARE_MARKS), 0.4),
    ),
}


def scored_methods() -> dict[str, Method]:
    """Those that give probabilities, and so have a loss."""
    return {key: method for key, method in METHODS.items() if method.kind.sums_to_one}
