"""Judges from a sample how a text is laid out: as a list, as verse, or as prose with or without hard wrapping."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from lm.reading.sentences import ends_sentence, split_sentences

# Scripts written without spaces between words, with the full-width punctuation that goes with them.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\u3001-\u30ff\uff01-\uff60]"
WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")
WRAP_WIDTHS = range(30, 161)
SAMPLE_RUNS = 10
RUN_LINES = 40
SAMPLED_LINE_LENGTH = 1000
LONGEST_BLOCK = 30  # lines; blank lines that are rarer than this separate chapters, not paragraphs


@dataclass(frozen=True)
class Layout:
    wrap_width: int | None  # the width at which prose was hard-wrapped, if it was
    prose: bool
    punctuated: bool  # some sentence ends with a stop
    blocks: bool  # blank lines are what separates paragraphs


def judge_layout(lines: list[str]) -> Layout:
    sample = [line.strip() for line in _sample(lines)]
    filled = [line for line in sample if line]
    several_sentences = [line for line in filled if len(split_sentences(line)) > 1]
    punctuated = bool(several_sentences) or any(map(ends_sentence, filled))
    wrap_width = _wrap_width(sample) if punctuated else None

    paragraphs = [line for line in several_sentences if ends_sentence(line) or width(line) > max(WRAP_WIDTHS)]
    share = sum(map(len, paragraphs)) / max(1, sum(map(len, filled)))
    long_lines = sum(map(width, filled)) > 80 * len(filled)
    paragraph_a_line = not wrap_width and share > (0.1 if long_lines else 0.25)
    gaps = sum(is_filled for is_filled, _ in groupby(sample, key=bool)) - 1
    return Layout(
        wrap_width=wrap_width,
        prose=bool(wrap_width) or paragraph_a_line,
        punctuated=punctuated,
        blocks=not paragraph_a_line and gaps > 0 and len(filled) <= LONGEST_BLOCK * (gaps + 1),
    )


def suggest_unit(documents: list[str]) -> str:
    """Characters for a list of single words or a script without spaces, and otherwise words."""
    sample = _sample(documents)
    words = " ".join(sample).split()
    unspaced = sum(len(word) for word in words if regex.search(UNSPACED, word))
    items = sum(document.count("\n") + 1 for document in sample)
    return "char" if len(words) < 1.3 * items or 4 * unspaced > sum(map(len, words)) else "word"


def width(line: str) -> int:
    """The columns that a line takes up on a screen, where a Chinese character takes two."""
    return len(line) if line.isascii() else len(line) + len(WIDE.findall(line))


def _sample(lines: list[str]) -> list[str]:
    """Runs of lines from all over the text, since a book's first pages are not typical of it."""
    step = max(RUN_LINES, len(lines) // SAMPLE_RUNS)
    return [_middle(line) for start in range(0, len(lines), step) for line in lines[start : start + RUN_LINES]]


def _middle(line: str) -> str:
    start = max(0, len(line) - SAMPLED_LINE_LENGTH) // 2
    return line[start : start + SAMPLED_LINE_LENGTH]


def _wrap_width(sample: list[str]) -> int | None:
    """Wrapped lines stop in mid-sentence at about the same width. Unlike verse, the next has no capital."""
    pairs = [(line, following) for line, following in pairwise(sample) if line and following]
    broken = [(line, following) for line, following in pairs if not ends_sentence(line)]
    widths = sorted(width(line) for line, following in broken if not following[0].isupper())
    if not widths:
        return None
    margin = widths[len(widths) * 9 // 10]
    full = sum(line_width > 0.65 * margin for line_width in widths)
    overlong = sum(width(line) > 1.5 * margin for line, _ in pairs)
    wrapped = full >= 0.7 * len(widths) and 3 * full >= len(pairs) and 10 * overlong <= len(pairs)
    return margin if wrapped and margin in WRAP_WIDTHS else None
