"""Clean text, cut it into tokens, and join tokens into text again.

>>> Tokeniser("word", lowercase=True).tokens("Don't stop, Zoë!")
["don't", 'stop', ',', 'zoë', '!']
"""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import regex

from lm.errors import InputError, require_switches, require_text
from lm.text.units import UNITS, Tokens, Unit

SIMPLE_ALPHABET = string.ascii_letters + string.digits + " \n,.!?'-"  # 70 symbols


@dataclass(frozen=True)
class Tokeniser:
    unit: str = "char"
    lowercase: bool = False
    alphabet: str | None = None  # if given, every other character is dropped
    learned: Unit | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.unit not in tuple(UNITS):
            raise InputError(f"unit must be one of {', '.join(map(repr, UNITS))}, not {self.unit!r}.")
        require_switches(lowercase=self.lowercase)
        if self.alphabet is not None:
            require_text("alphabet", self.alphabet)
            if not self.alphabet:
                raise InputError("The alphabet is empty. Use None to keep every character.")

    @property
    def rules(self) -> Unit:
        return self.learned or UNITS[self.unit]

    def learn(self, training: Sequence[str]) -> tuple["Tokeniser", Tokens]:
        """The tokeniser that has learned from the training part, and that part's tokens."""
        normal = self.normalise(training)
        trained = replace(self, learned=UNITS[self.unit].learn(normal))
        return trained, trained._cut_normal(normal)

    def normalise(self, documents: Sequence[str]) -> list[str]:
        if self.lowercase:
            documents = [document.lower() for document in documents]
        normal = [unicodedata.normalize("NFC", document) for document in documents]
        if self.alphabet is None:
            return normal
        kept = regex.escape(unicodedata.normalize("NFC", self.alphabet)) + ("" if self.rules.keeps_spaces else r"\s")
        others = regex.compile(f"[^{kept}]+")
        return [others.sub("", document) for document in normal]

    def cut(self, documents: Sequence[str]) -> Tokens:
        return self._cut_normal(self.normalise(documents))

    def _cut_normal(self, documents: list[str]) -> Tokens:
        try:
            return self.rules.cut(documents)
        except UnicodeEncodeError as error:
            raise InputError("The text holds half of a surrogate pair, which is not a character.") from error

    def tokens(self, text: str) -> list[str]:
        cut = self.cut([text])
        return [cut.types[code] for code in cut.codes.tolist()]

    def gaps(self, tokens: Sequence[str], after: str = "") -> list[str]:
        """What goes before each token in running text, when they continue the text `after`."""
        before = self.tokens(after) if after and tokens else []
        gaps = self.rules.gaps([*before, *tokens])[len(before) :]
        return ["", *gaps[1:]] if tokens and after[-1:].isspace() else gaps

    def join(self, tokens: Sequence[str], after: str = "") -> str:
        return "".join(gap + token for gap, token in zip(self.gaps(tokens, after), tokens, strict=True))
