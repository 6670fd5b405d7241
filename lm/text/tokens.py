"""Clean text, cut it into tokens, and join tokens into text again.

>>> Tokeniser("word", lowercase=True).tokens("Don't stop, Zoë!")
["don't", 'stop', ',', 'zoë', '!']
"""

import string
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from lm.effort import announce
from lm.errors import InputError, require_number, require_switches, require_text
from lm.memo import Recent, remembered
from lm.text.apostrophes import Apostrophes, MixedApostrophes
from lm.text.cleaning import clean, is_turkish, keep_alphabet
from lm.text.cutting import Tokens
from lm.text.italics import drop_italics, uses_italics
from lm.text.subwords import MOST_MERGES, Subwords
from lm.text.units import Characters, SpaceSeparated, Unit, Words

UNITS: dict[str, Unit] = {"char": Characters(), "word": Words(), "whitespace": SpaceSeparated(), "subword": Subwords()}
SIMPLE_ALPHABET = string.ascii_letters + string.digits + " \n,.!?'-"  # 70 symbols
_PROMPT_TAIL = 400  # characters; how far back spacing looks for an open quotation


@dataclass(frozen=True)
class Habits:
    """How a training text is written. Any other text is read in the same way."""

    turkish: bool = False  # the small letter of I is ı
    italics: bool = False  # an underscore at the edge of a word marks italics, even without a partner
    apostrophes: Apostrophes | MixedApostrophes | None = None
    types: Sequence[str] = ()  # its distinct tokens, sorted


@dataclass(frozen=True)
class Tokeniser:
    unit: str = "char"
    lowercase: bool = False
    alphabet: str | None = None  # if given, every other character is dropped
    merges: int | None = None  # of subwords; None: the usual number
    learned: Unit | None = field(default=None, compare=False, repr=False)
    habits: Habits = field(default=Habits(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.unit not in tuple(UNITS):
            raise InputError(f"unit must be one of {', '.join(map(repr, UNITS))}, not {self.unit!r}.")
        require_switches(lowercase=self.lowercase)
        if self.alphabet is not None:
            require_text("alphabet", self.alphabet)
            if not self.alphabet:
                raise InputError("The alphabet is empty. Use None to keep every character.")
        if self.merges is not None:
            require_number("merges", self.merges, 0, MOST_MERGES, whole=True)
            if self.unit != "subword":
                raise InputError('Only unit="subword" takes merges.')

    @property
    def by_characters(self) -> bool:
        return self.unit == "char"

    @property
    def rules(self) -> Unit:
        return self.learned or UNITS[self.unit]

    def learn(self, training: Sequence[str]) -> tuple["Tokeniser", Tokens]:
        """The tokeniser that has learned from the training part, and that part's tokens."""
        turkish = self.lowercase and is_turkish("".join(training))
        italics = not self.rules.keeps_spaces and uses_italics(training)
        cleaned = self._clean(training, Habits(turkish, italics))
        text = " ".join(cleaned)
        apostrophes = None if self.rules.is_exact else Apostrophes.learn(text)
        normal = list(map(apostrophes.respell, cleaned)) if apostrophes and apostrophes.changes(text) else cleaned
        del text
        with _refusing_surrogates():
            trained = replace(self, learned=UNITS[self.unit].learn(normal, self.merges))
            tokens = trained.rules.cut(normal)
        return replace(trained, habits=Habits(turkish, italics, apostrophes, tokens.types)), tokens

    def normalise(self, documents: Sequence[str]) -> list[str]:
        cleaned, apostrophes = self._clean(documents, self.habits), self.habits.apostrophes
        if apostrophes and apostrophes.changes(" ".join(cleaned)):
            return list(map(apostrophes.respell, cleaned))
        return cleaned

    def _clean(self, documents: Sequence[str], habits: Habits) -> list[str]:
        announce(lambda: (8 if self.by_characters else 15) * sum(map(len, documents)) + 60 * len(documents))
        keeps_spaces = self.rules.keeps_spaces
        if not keeps_spaces:
            documents = [drop_italics(each, habits.italics) if "_" in each else each for each in documents]
        if self.rules.is_exact and not self.lowercase and self.alphabet is None:
            return list(documents)
        cleaned = clean(documents, self.lowercase, habits.turkish, self.rules.word_break)
        return cleaned if self.alphabet is None else keep_alphabet(cleaned, self.alphabet, keeps_spaces)

    def cut(self, documents: Sequence[str]) -> Tokens:
        with _refusing_surrogates():
            return self.rules.cut(self.normalise(documents))

    def tokens(self, text: str) -> list[str]:
        if self._is_known_word(text):  # alone, a Japanese word may be cut otherwise than in its sentence
            return [str(text)]
        if (tokens := self._typed().find(text)) is None:
            cut = self.cut([text])
            tokens = self._typed().keep(text, [cut.types[code] for code in cut.codes.tolist()], 50 + len(text))
        return list(tokens)

    @remembered
    def _typed(self) -> Recent[list[str]]:
        """A prompt is cut again for every sample."""
        return Recent(20_000)

    def _is_known_word(self, text: str) -> bool:
        at = bisect_left(self.habits.types, text)
        return not self.rules.keeps_spaces and text in self.habits.types[at : at + 1]

    def gaps(self, tokens: Sequence[str], after: str = "") -> list[str]:
        """What goes before each token in running text, when they continue the text `after`."""
        before = self.normalise([after[-_PROMPT_TAIL:]])[0] if after else ""
        gaps = self.rules.gaps_after(before, tokens) if before else self.rules.gaps(tokens)
        return ["", *gaps[1:]] if tokens and after[-1:].isspace() else gaps

    def join(self, tokens: Sequence[str], after: str = "") -> str:
        return "".join(map(str.__add__, self.gaps(tokens, after), self.rules.written(tokens)))


@contextmanager
def _refusing_surrogates() -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise InputError("The text holds half of a surrogate pair, which is not a character.") from error
