"""How tokens and numbers are written on the pages."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

from lm.reading.limits import MEGABYTE
from lm.sampling import DEAD_END, ENDED, LENGTH_CAP
from lm.scoring import in_bits, perplexity
from lm.text.vocabulary import Marker, Vocabulary
from ngram_explorer.state.settings import Settings

_GLYPHS = {" ": "␣", "\n": "↵", "\t": "⇥"}
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_TOKEN = 40
STOP_REASONS = {ENDED: "drew ⟨eos⟩", LENGTH_CAP: "length cap", DEAD_END: "dead end: nothing ever followed this"}


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def ending_of(text: str, longest: int) -> str:
    return text if len(text) <= longest else "…" + text[1 - longest :]


def visible(token: str) -> str:
    """A token that can be seen: ⟨eos⟩ for the marker, ␣ for a space. Text that looks like those gets quotes."""
    if isinstance(token, Marker):
        return f"⟨{token[1:-1]}⟩"
    if token in _GLYPHS.values() or (token.startswith("⟨") and token.endswith("⟩")):
        return f"“{token}”"
    if len(token) == 1 and token not in _GLYPHS and not token.isprintable():
        return f"U+{ord(token):04X}"
    if token.isalnum():
        return shorten(token, _LONGEST_TOKEN)
    shown = "".join(_GLYPHS.get(each) or (f"⟨U+{ord(each):04X}⟩" if _is_blank(each) else each) for each in token[:99])
    return shorten("◌" + shown if unicodedata.category(shown[:1] or " ").startswith("M") else shown, _LONGEST_TOKEN)


def _is_blank(character: str) -> bool:
    return character.isspace() or unicodedata.category(character) == "Cc"


def running(tokens: Sequence[str]) -> list[str]:
    """Tokens inside running text, where a space can stay a space."""
    return [
        token if type(token) is str and len(token) <= _LONGEST_TOKEN and "\n" not in token else _unusual(token)
        for token in tokens
    ]


def _unusual(token: str) -> str:
    return visible(token) if isinstance(token, Marker) else shorten(token.replace("\n", "↵"), _LONGEST_TOKEN)


def phrase(tokens: Sequence[str], vocab: Vocabulary) -> str:
    tokeniser = vocab.tokeniser
    return ("" if tokeniser.by_characters else "·" if tokeniser.rules.keeps_spaces else " ").join(map(visible, tokens))


def token_labels(vocab: Vocabulary, ids: Iterable[int]) -> list[str]:
    return [visible(vocab[int(token)]) for token in ids]


def context_label(vocab: Vocabulary, context: Sequence[int]) -> str:
    return phrase([vocab[token] for token in context], vocab) or "(no context)"


def number(value: float, digits: int = 3) -> str:
    """To `digits` significant figures, with whole numbers up to a billion in full."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) < 1e9 and (value == int(value) or abs(value) >= 10**digits):
        return f"{round(value):,}".replace("-", "−")
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return mantissa.replace("-", "−") + (f"×10{superscript(int(exponent))}" if exponent else "")


def quantity(count: int, noun: str) -> str:
    """As in "1 line", "2,000 lines"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def megabytes(size: int) -> str:
    """Rounded up, so that a size just over a limit never reads as the limit."""
    return f"{math.ceil(10 * size / MEGABYTE) / 10:g} MB" if size > 100 * 1024 else f"{math.ceil(size / 1024)} KB"


def memory(size: float) -> str:
    """An estimate, to two digits."""
    count, unit = (size / MEGABYTE, "MB") if size < 995 * MEGABYTE else (size / MEGABYTE / 1024, "GB")
    return f"{float(f'{count:.2g}'):g} {unit}"


def sentences(*parts: str) -> str:
    """Whole sentences in a row. Empty ones are left out."""
    return " ".join(filter(None, parts))


def superscript(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPT)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPT)


def percent(share: float) -> str:
    """Never rounded to 0% or 100% unless it is."""
    if 0 < share < 0.001:
        return f"{number(share * 100, 2)}%"
    return ">99.9%" if 0.999 < share < 1 - 1e-9 else f"{share:.1%}".replace(".0%", "%")


def in_chosen_units(loss: float, settings: Settings) -> float:
    return {"nats": float, "bits": in_bits, "perplexity": perplexity}[settings.display.loss_in](loss)  # type: ignore[operator]


def _decimal(value: float, decimals: int) -> str:
    return number(value) if abs(value) >= 1e9 else f"{value:,.{decimals}f}".replace("-", "−")


def loss_text(loss: float, settings: Settings, decimals: int = 3) -> str:
    """A mean loss. A large perplexity needs fewer decimals."""
    value = in_chosen_units(loss, settings)
    return _decimal(value, max(0, decimals - 2) if value >= 100 else decimals)


def log_text(nats: float, settings: Settings, decimals: int = 3) -> str:
    """A surprisal, a sum or a difference, in `log_unit`."""
    return _decimal(in_bits(nats) if settings.display.loss_in == "bits" else nats, decimals)


def from_log(log_probability: float) -> str:
    """A probability that may be too small for a float."""
    if log_probability > -700 or math.isinf(log_probability):
        return number(math.exp(log_probability), 4)
    exponent, rest = divmod(log_probability / math.log(10), 1)
    return f"{10**rest:.3f}×10{superscript(int(exponent))}"


def log_unit(settings: Settings) -> str:
    return "bits" if settings.display.loss_in == "bits" else "nats"


def loss_unit(settings: Settings) -> str:
    return "perplexity" if settings.display.loss_in == "perplexity" else f"{log_unit(settings)} per token"
