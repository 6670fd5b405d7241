"""Cuts lines into documents: lines, sentences, paragraphs or the whole file."""

from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import regex

from lm.effort import announce
from lm.reading.layout import UNSPACED, WRAP_WIDTHS, Layout, judge_layout, width
from lm.reading.results import Findings, counted
from lm.reading.sentences import ends_sentence, split_sentences

# A line break that stands for no space: inside Chinese or Thai, or after the hyphen of "well-known".
TIGHT_BREAK = regex.compile(rf"\n(?:(?<={UNSPACED}[,;:!?“”]?\n)(?=[“”]?{UNSPACED})|(?<=\w-\n))")
_LINES_AT_ONCE = 1 << 12


def cut(lines: list[str], by: str | None, found: Findings) -> tuple[list[str], str]:
    """The documents, and the cut that made them. Unless `by` says otherwise, prose is cut by sentence."""
    if by == "line":
        return _filled(lines), by
    if by == "file":
        return _filled(["\n".join(lines)]), by

    announce(lambda: 4 * sum(map(len, lines)) + 50 * len(lines))
    layout, notes, join_lines = judge_layout(lines), found.notes, found.options.join_lines
    if by is None:
        by = "sentence" if layout.prose else "line"
        notes.append(
            "The text looks like prose, so each sentence is a document."
            if layout.prose
            else "The text looks like a list, verse or one sentence a line, so each line is a document."
        )
        if layout.doubtful:
            found.ask("by", "Is each line a document of its own, or is this prose that should be cut into sentences?")
    if by == "sentence" and layout.thai:
        notes.append("Thai marks no ends of sentences, so each paragraph or line of it is read as one.")
    if by == "line" or (by == "sentence" and not layout.punctuated and not layout.blocks):
        return _filled(lines), by

    if by == "sentence" and (layout.listed or not join_lines):
        paragraphs = _filled(lines)
    else:
        paragraphs = ["\n".join(paragraph) for paragraph in _paragraphs(lines, layout)]
        if join_lines:
            paragraphs = _joined(paragraphs, notes)
    if by == "paragraph":
        return paragraphs, by
    return list(chain.from_iterable(map(split_sentences, paragraphs))), by


def _filled(lines: list[str]) -> list[str]:
    """The lines that are not blank, stripped. It strips in place, so that a long text is never held twice."""
    for start in range(0, len(lines), _LINES_AT_ONCE):
        chunk = slice(start, start + _LINES_AT_ONCE)
        lines[chunk] = map(str.strip, lines[chunk])
    return list(filter(None, lines))


def _paragraphs(lines: list[str], layout: Layout) -> Iterator[list[str]]:
    """The lines of each paragraph. A blank line always ends one; where they are rare, other lines do too."""
    for filled, group in groupby(map(str.strip if layout.blocks else str.rstrip, lines), key=bool):
        if not filled:
            continue
        block = list(group)
        start = 0
        if not layout.blocks:
            typed, block = block, list(map(str.lstrip, block))
            indents = [len(whole) - len(line) for whole, line in zip(typed, block, strict=True)]
            for end, (line, following) in enumerate(pairwise(block), 1):
                indented = indents[end] > indents[end - 1] and ends_sentence(line) and end - start > 1
                if indented or not _runs_on(line, following, layout):
                    yield block[start:end]
                    start = end
        yield block[start:]


def _runs_on(line: str, following: str, layout: Layout) -> bool:
    """Whether the writer's paragraph goes on after this line break."""
    if layout.listed or not layout.punctuated or len(line) > max(WRAP_WIDTHS):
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
