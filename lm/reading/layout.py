"""Judges from a sample how a text is laid out: as a list, as verse, or as prose with or without hard wrapping."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from lm.reading.sentences import ends_sentence, split_sentences

# Scripts written without spaces between words, with the full-width punctuation that goes with them.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\u3001-\u30ff\uff01-\uff60]"
WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")
HAS_UNSPACED = regex.compile(UNSPACED)
CAPITAL = regex.compile(r"[\W\d_]*\p{Uppercase_Letter}")
FULL_STOP = regex.compile(r"(?![!?！？])\p{Sentence_Terminal}")
THAI = regex.compile(r"\p{Thai}{20}")
# How a line of a chat or a log starts: with a date, a time or <nickname>.
STAMP = regex.compile(r"\W{0,2}(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\W{1,3}|\w{3} +\d\d? )?\d\d?[:.]\d\d\b|<\S{1,30}> ")
SPEAKER = regex.compile(r"\w+(?: \w+)?(?:: |：)|[-*•] ")  # or a bullet
WRAP_WIDTHS = range(30, 161)
LONG_MARGIN = 56  # lines of verse are mostly shorter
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
    listed: bool  # each line stands alone, as in a chat
    doubtful: bool  # it was a close call between prose and lines
    thai: bool


def judge_layout(lines: list[str]) -> Layout:
    sample = [line.strip() for line in _sample(lines)]
    filled = [line for line in sample if line]
    several_sentences = [line for line in filled if len(split_sentences(line)) > 1]
    punctuated = bool(several_sentences) or any(map(ends_sentence, filled))
    long_lines = sum(map(width, filled)) > 80 * len(filled)
    stamped, spoken = (sum(bool(start.match(line)) for line in filled) for start in (STAMP, SPEAKER))
    chat = stamped > max(1, 0.6 * len(filled)) or (spoken > max(1, 0.8 * len(filled)) and not long_lines)
    margin = _margin(sample) if punctuated and not chat else None
    signs, doubtful = _signs_of_wrapping(sample, margin) if margin else (0, False)
    wrap_width = margin if signs > 1 else None

    paragraphs = [line for line in several_sentences if ends_sentence(line) or width(line) > max(WRAP_WIDTHS)]
    share = sum(map(len, paragraphs)) / max(1, sum(map(len, filled)))
    paragraph_a_line = not wrap_width and not chat and share > (0.1 if long_lines else 0.25)
    if not (wrap_width or chat or long_lines) and len(filled) > 3:  # short lines, some of several sentences
        doubtful |= 0.2 < share < 0.5 and len(filled) == len(sample) - (not sample[-1])
    gaps = sum(is_filled for is_filled, _ in groupby(sample, key=bool)) - 1
    return Layout(
        wrap_width=wrap_width,
        prose=bool(wrap_width) or paragraph_a_line,
        punctuated=punctuated,
        blocks=not paragraph_a_line and gaps > 0 and len(filled) <= LONGEST_BLOCK * (gaps + 1),
        listed=chat or (bool(margin) and not signs),
        doubtful=doubtful,
        thai=any(map(THAI.search, filled)),
    )


def suggest_unit(documents: list[str]) -> str:
    """Characters for a list of single words or a script without spaces, and otherwise words."""
    sample = _sample(documents)
    words = " ".join(sample).split()
    unspaced = sum(len(word) for word in words if not word.isascii() and HAS_UNSPACED.search(word))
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


def _margin(sample: list[str]) -> int | None:
    """The width at which lines stop in mid-sentence, if there is one. Unlike verse, the next has no capital."""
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


def _signs_of_wrapping(sample: list[str], margin: int) -> tuple[int, bool]:
    """How many signs say that the lines were wrapped, and whether that is close. Lyrics have a margin too."""
    pairs = [(line, following) for line, following in pairwise(sample) if line and following]
    broken = [(line, following) for line, following in pairs if not ends_sentence(line)]
    # A line is full if the next word would not have fitted. In a printed font, lines are only roughly even.
    reaches = [
        width(line) + 1 + (4 if HAS_UNSPACED.match(following) else len(following.partition(" ")[0]))
        for line, following in broken
    ]
    even, full = (sum(reach > least for reach in reaches) >= 0.7 * len(broken) for least in (0.85 * margin, margin))
    long = margin >= LONG_MARGIN
    openings = [line for before, line in pairwise(["", *sample]) if line and (not before or ends_sentence(before))]
    capitals = 2 * sum(bool(CAPITAL.match(line)) for line in openings) > len(openings)
    stops_inside = sum(len(split_sentences(line)) - 1 for line in sample if line)
    rare_stops = 8 * (stops_inside + sum(map(ends_sentence, sample))) < len(broken)
    if not (capitals or even) or (rare_stops and not (long or full)):
        return 0, False

    last_lines = [line for line, following in pairwise([*sample, ""]) if line and not following]
    tails = sum(width(line) < 0.9 * margin and FULL_STOP.search(line[-3:]) is not None for line in last_lines)
    signs = [
        capitals and 3 * sum(bool(CAPITAL.match(following)) for _, following in broken) < len(broken),
        2 * stops_inside > len(pairs) - len(broken),  # sentences end anywhere, not just where lines do
        (full or long) and 2 * tails > len(last_lines),  # paragraphs end in a short line with a full stop
        long,
        full and (capitals or len(broken) > 3),
        (full or (even and long)) and len(broken) > 8,
    ]
    if sum(signs) == 1:
        return 1, long or (full and len(broken) > 1) or (capitals and len(broken) < 8)
    return sum(signs), sum(signs) == 2 and not capitals and len(broken) < 4
