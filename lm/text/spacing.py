"""Put the spaces back between words and signs, as a corpus has them.

This is a small backoff model. A gap is the commonest one between the same tokens; failing that, between tokens of the
same shapes; failing that, what each of the two has on that side.

>>> Spacing.learn(["Ah ! Oui ?"]).gaps(["Non", "!", "Si", "."])
['', ' ', ' ', '']
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from lm.seeds import generator
from lm.text.quotes import Key, guess_roles, roles_as_written, situations, with_roles
from lm.text.shapes import EDGE, NUMBERS, SPACED_WORDS, WORDS, shape, touches_next, touches_previous
from lm.text.words import words_and_signs

_PASSAGE, _MOST_CHARACTERS = 2000, 400_000  # what is kept to learn from
_MOST_DOCUMENTS, _MOST_GAPS = 5000, 15_000
_SPECIAL_SPACES = frozenset("\u00a0\u202f\u2009\u3000")  # no-break, thin and wide: these are kept as they are
_PIECE = regex.compile(r"(\s*+)(\S++)")

Window = tuple[str, str, str, str]  # two tokens on each side of a gap


@dataclass(frozen=True)
class Spacing:
    usual_gaps: Mapping[Key, str] = field(default_factory=dict)
    usual_roles: Mapping[Key, str] = field(default_factory=dict)

    @classmethod
    def learn(cls, passages: Iterable[str]) -> "Spacing":
        gaps: list[tuple[Window, str]] = []
        roles: list[tuple[Key, str]] = []
        for passage in passages:
            tokens, written = _as_written(passage)
            role_at = roles_as_written(tokens, written)
            roles += situations(tokens, role_at)
            gaps += [(window, written[at]) for at, window in _open_questions(with_roles(tokens, role_at))]
            if len(gaps) > _MOST_GAPS:
                break
        return cls(_commonest(_evidence(Counter(gaps))), _commonest(Counter(roles)))

    def gaps(self, tokens: Sequence[str], after: str = "") -> list[str]:
        """What goes before each token, when they continue the text `after`."""
        before, known_roles = _read_prompt(after)
        everything = [*before, *tokens]
        marked = with_roles(everything, guess_roles(everything, known_roles, self.usual_roles))
        start = max(len(before) - 2, 0)  # no window reaches further back
        gaps = [" " if at else "" for at in range(len(marked) - start)]
        for at, window in _open_questions(marked[start:]):
            gaps[at] = self._gap(window)
        return gaps[len(before) - start :]

    def _gap(self, window: Window) -> str:
        shapes = _shapes(window)
        for key in (("tokens", *window), ("shapes", *shapes)):
            if key in self.usual_gaps:
                return self.usual_gaps[key]
        if _is_in_number(shapes):
            return ""
        _, left, right, _ = shapes
        if ("pair", left, right) in self.usual_gaps:
            return self.usual_gaps["pair", left, right]
        after_left = self.usual_gaps.get(("after", left), "" if touches_next(left) else " ")
        before_right = self.usual_gaps.get(("before", right), "" if touches_previous(right) else " ")
        return max(after_left, before_right) if after_left and before_right else ""


def sample_passages(documents: Sequence[str]) -> list[str]:
    """A bounded amount of text from all over the documents, in a fixed random order."""
    chosen = documents[:: len(documents) // _MOST_DOCUMENTS + 1]
    places = [(document, start) for document in chosen for start in range(0, len(document), _PASSAGE)]
    passages, room = [], _MOST_CHARACTERS
    for place in generator(0).permutation(len(places)).tolist():
        document, start = places[place]
        passages.append(document[start : start + _PASSAGE])
        room -= len(passages[-1])
        if room <= 0:
            break
    return passages


def _as_written(text: str) -> tuple[list[str], list[str]]:
    """The tokens of a text, and the gap before each."""
    tokens: list[str] = []
    gaps: list[str] = []
    for space, piece in _PIECE.findall(text):
        parts = words_and_signs(piece)
        tokens += parts
        gaps.append(space if space in _SPECIAL_SPACES else " ")
        gaps += [""] * (len(parts) - 1)
    return tokens, gaps


@lru_cache(maxsize=256)
def _read_prompt(prompt: str) -> tuple[Sequence[str], Mapping[int, str]]:
    tokens, gaps = _as_written(prompt)
    return tokens, roles_as_written(tokens, gaps)


def _open_questions(tokens: Sequence[str]) -> Iterator[tuple[int, Window]]:
    """Every gap but those between two spaced words. The window looks past a sign, and not past a word."""
    padded = [EDGE, *tokens, EDGE]
    shapes = list(map(shape, tokens))
    for at in range(1, len(tokens)):
        left, right = shapes[at - 1], shapes[at]
        if left not in SPACED_WORDS or right not in SPACED_WORDS:
            far_left, far_right = EDGE if left in WORDS else padded[at - 1], EDGE if right in WORDS else padded[at + 2]
            yield at, (far_left, tokens[at - 1], tokens[at], far_right)


def _shapes(window: Window) -> Window:
    return shape(window[0]), shape(window[1]), shape(window[2]), shape(window[3])


def _is_in_number(shapes: Window) -> bool:
    """As in 3.5, 10:30 and 1,000."""
    first, sign, second = shapes[1:] if shapes[1] in NUMBERS else shapes[:3]
    return first in NUMBERS and ((sign in (".", ":") and second in NUMBERS) or (sign, second) == (",", "999"))


def _evidence(seen: Counter[tuple[Window, str]]) -> Counter[tuple[Key, str]]:
    """How often each gap occurs under each key that `Spacing._gap` looks up."""
    counts: Counter[tuple[Key, str]] = Counter(
        {(("tokens", *window), gap): count for (window, gap), count in seen.items()}
    )
    by_shapes: Counter[tuple[Window, str]] = Counter()
    for (window, gap), count in seen.items():
        by_shapes[_shapes(window), gap] += count
    for (shapes, gap), count in by_shapes.items():
        for key in _rough_keys(shapes):
            counts[key, gap] += count
    return counts


def _rough_keys(shapes: Window) -> Iterator[Key]:
    yield ("shapes", *shapes)
    if _is_in_number(shapes):  # 10:30 says nothing about other colons
        return
    _, left, right, _ = shapes
    yield ("pair", left, right)
    if left not in WORDS and right in WORDS:
        yield ("after", left)
    if left in WORDS and right not in WORDS:
        yield ("before", right)


def _commonest(counts: Counter[tuple[Key, str]]) -> dict[Key, str]:
    return dict(sorted(counts, key=counts.__getitem__))  # the last answer for a key stays
