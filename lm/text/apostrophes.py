"""Write apostrophes as the corpus does, however they were typed.

>>> Apostrophes.learn("‘I don’t’").respell("'I can't'")
'‘I can’t’'
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import regex

STRAIGHT, CURLY, LETTER, OPENING = "'", "’", "ʼ", "‘"
MARKS = STRAIGHT + CURLY + LETTER

_WORD = regex.compile(rf"\b\w++(?:[{MARKS}]\w++)*+")
_MARK_IN_WORD = regex.compile(rf"[{MARKS}](?=\w)(?<=(\w+).)")
_OPENING_STRAIGHT = regex.compile(r"""'(?<![^\s(\[“"—]')(?=(\w+))""")
_ELISION = regex.compile(rf"{CURLY}(?<![\w.,!?].)(\w+)")
_INSIDE_WORD = {mark: regex.compile(rf"{mark}(?<=\w.)(?=\w)") for mark in MARKS}


@dataclass(frozen=True)
class Apostrophes:
    own: str  # the mark that stands for all of them
    opening: str  # what a straight mark becomes where it opens a quotation
    elisions: frozenset[str] = frozenset()  # the words before which it opens none: ’tis, ’em

    @staticmethod
    def learn(text: str) -> "Apostrophes | MixedApostrophes":
        """The mark that is commonest inside words wins, unless the text needs another one for quoting."""
        used = [mark for mark in MARKS if mark in text] or [STRAIGHT]
        if len(used) > 1:
            inside = {mark: len(_INSIDE_WORD[mark].findall(text)) for mark in used}
            used.sort(key=lambda mark: -inside[mark])
            if any(_quotations(text, mark) > inside[mark] for mark in used[1:]):
                return MixedApostrophes.learn(text)
        opens_curly = OPENING in text and (used[0] != STRAIGHT or CURLY not in used)
        if not opens_curly:
            return Apostrophes(used[0], used[0])
        return Apostrophes(used[0], OPENING, frozenset(map(str.lower, _ELISION.findall(text))))

    @property
    def foreign(self) -> str:
        """The characters that respelling replaces."""
        return (MARKS + OPENING).replace(self.own, "").replace(self.opening, "")

    def changes(self, text: str) -> bool:
        return any(mark in text for mark in self.foreign)

    def respell(self, text: str) -> str:
        if STRAIGHT not in (self.own, self.opening) and STRAIGHT in text:
            text = _OPENING_STRAIGHT.sub(self._mark_before_word, text)
        for mark in self.foreign:
            text = text.replace(mark, self.own)
        return text

    def _mark_before_word(self, match: regex.Match[str]) -> str:
        return self.own if match[1].lower() in self.elisions else self.opening


@dataclass(frozen=True)
class MixedApostrophes:
    """Two marks with two jobs, as in prose about code. Only words that the corpus spells otherwise are respelled."""

    spellings: Mapping[str, list[str]] = field(repr=False)  # by the spelling with straight marks

    @classmethod
    def learn(cls, text: str) -> "MixedApostrophes":
        spellings: dict[str, list[str]] = {}
        for word in _words_with_marks(text):
            spellings.setdefault(_straighten(word), []).append(word)
        return cls(spellings)

    def changes(self, text: str) -> bool:
        return any(self._spelling_of(word) != word for word in _words_with_marks(text))

    def respell(self, text: str) -> str:
        return _WORD.sub(lambda match: self._spelling_of(match[0]), text) if _has_mark(text) else text

    def _spelling_of(self, word: str) -> str:
        known = self.spellings.get(_straighten(word), [word])
        return word if word in known else known[0]


def _words_with_marks(text: str) -> list[str]:
    """The distinct words that have an apostrophe inside."""
    words: dict[str, None] = {}
    end = 0
    for mark in _MARK_IN_WORD.finditer(text):
        if mark.start() >= end and (word := _WORD.match(text, mark.start(1))):
            words[word[0]], end = None, word.end()
    return list(words)


def _has_mark(text: str) -> bool:
    return STRAIGHT in text or CURLY in text or LETTER in text


def _straighten(word: str) -> str:
    return word.replace(CURLY, STRAIGHT).replace(LETTER, STRAIGHT)


def _quotations(text: str, mark: str) -> int:
    """How many quotations are opened that `mark` would close."""
    if mark == STRAIGHT:
        return len(_OPENING_STRAIGHT.findall(text))
    return text.count(OPENING) if mark == CURLY else 0
