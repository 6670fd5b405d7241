"""Cuts lines into documents: lines, sentences, paragraphs or the whole file."""

from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import regex

from lm.reading.layout import UNSPACED, WRAP_WIDTHS, Layout, judge_layout, width
from lm.reading.results import counted
from lm.reading.sentences import ends_sentence, split_sentences

# A line break that stands for no space: inside Chinese or Thai, or after the hyphen of "well-known".
TIGHT_BREAK = regex.compile(rf"\n(?:(?<={UNSPACED}[,;:!?“”]?\n)(?=[“”]?{UNSPACED})|(?<=\w-\n))")


def cut(lines: list[str], by: str | None, join_lines: bool, notes: list[str]) -> tuple[list[str], str]:
    """The documents, and the cut that made them. Unless `by` says otherwise, prose is cut by sentence."""
    if by == "line":
        return _filled(lines), by
    if by == "file":
        return _filled(["\n".join(lines)]), by

    layout = judge_layout(lines)
    if by is None:
        by = "sentence" if layout.prose else "line"
        notes.append(
            "The text looks like prose, so each sentence is a document."
            if layout.prose
            else "The text looks like a list, verse or one sentence a line, so each line is a document."
        )
    if by == "line" or (by == "sentence" and not layout.punctuated and not layout.blocks):
        return _filled(lines), by

    if by == "sentence" and not join_lines:
        paragraphs = _filled(lines)
    else:
        paragraphs = ["\n".join(paragraph) for paragraph in _paragraphs(lines, layout)]
        if join_lines:
            paragraphs = _joined(paragraphs, notes)
    if by == "paragraph":
        return paragraphs, by
    return list(chain.from_iterable(map(split_sentences, paragraphs))), by


def _filled(lines: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))


def _paragraphs(lines: list[str], layout: Layout) -> Iterator[list[str]]:
    """The lines of each paragraph. A blank line always ends one; where they are rare, other lines do too."""
    for filled, group in groupby(map(str.strip, lines), key=bool):
        if not filled:
            continue
        block = list(group)
        start = 0
        if not layout.blocks:
            for end, (line, following) in enumerate(pairwise(block), 1):
                if not _runs_on(line, following, layout):
                    yield block[start:end]
                    start = end
        yield block[start:]


def _runs_on(line: str, following: str, layout: Layout) -> bool:
    """Whether the writer's paragraph goes on after this line break."""
    if not layout.punctuated or len(line) > max(WRAP_WIDTHS):
        return False
    if following[0].islower() and not ends_sentence(line):
        return True
    if layout.wrap_width is None:
        return False
    next_word = min(len(following.partition(" ")[0]), 12)
    return width(line) + next_word >= layout.wrap_width * (0.9 if ends_sentence(line) else 0.75)


def _joined(paragraphs: list[str], notes: list[str]) -> list[str]:
    breaks = sum(paragraph.count("\n") for paragraph in paragraphs)
    if not breaks:
        return paragraphs
    notes.append(f"Joined the lines of each paragraph, removing {counted(breaks, 'line break')}.")
    return [TIGHT_BREAK.sub("", paragraph).replace("\n", " ") for paragraph in paragraphs]
