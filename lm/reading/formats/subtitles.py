"""Reads what is said in SRT and WebVTT subtitles, without numbers, times or styling."""

import io
import re

from lm.reading.encodings import text_of
from lm.reading.lines import split_lines
from lm.reading.places import Extracted
from lm.reading.prose import read_prose
from lm.reading.results import Findings, Reading, counted
from lm.reading.unpacking import parsing

FURIGANA = re.compile(r"<rt>[^<]*(?:</rt>)?")
WORD_TIME = re.compile(r"<\d\d:\d\d[:.]")  # in automatic captions, which show each line again as they scroll


def read(data: bytes, found: Findings) -> Reading:
    import webvtt

    text = FURIGANA.sub("", "\n".join(split_lines(text_of(data, found)))).lstrip()
    with parsing("subtitle file"):
        captions = webvtt.from_buffer(io.StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt")
        cues = [list(filter(None, map(str.strip, caption.text.splitlines()))) for caption in captions.captions]
    if WORD_TIME.search(text):
        cues = [cue[1:] if cue[:1] == before[-1:] else cue for before, cue in zip([[], *cues], cues, strict=False)]
    found.notes.append("Read the subtitles' words, without their numbers, times or styling.")
    if captions.parse_issues:
        found.notes.append(f"Left out {counted(len(captions.parse_issues), 'block')} without valid times.")
    return read_prose(Extracted.of([" ".join(cue) for cue in cues], "subtitle"), found, usual_cut="line")
