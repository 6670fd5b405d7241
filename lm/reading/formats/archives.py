"""Reads the files in a zip archive as one text."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from zipfile import ZipInfo

from lm.errors import InputError
from lm.reading.limits import LARGE_TEXT, LARGE_UNPACKED, check_size
from lm.reading.options import ChoiceError
from lm.reading.places import Chained
from lm.reading.results import Findings, Reading, counted
from lm.reading.unpacking import open_archive, parsing, unpack

MAX_FILES = 200
NAMES_SHOWN = 5
# What systems and editors leave in a folder, and the styles and scripts that a browser saves beside a page.
CLUTTER = re.compile(
    r"(?i)(?:^|/)(?:__MACOSX/|\.(?!\.?/)|~\$|Thumbs\.db$|desktop\.ini$)|_files/.*\.(?:css|js|download|svg|html)$"
)


def read(data: bytes, found: Findings, read_member: Callable[[bytes, Findings], Reading]) -> Reading:
    readings: list[tuple[Reading, Findings]] = []
    refusals: list[tuple[str, InputError]] = []
    size = 0
    for name, content in _files(data, found):
        inner = Findings(name, found.options, unpacked=found.unpacked)
        try:
            if inner.suffix == ".zip":
                raise InputError("A zip archive inside another is not opened. Unpack it first.")
            readings.append((read_member(content, inner), inner))
            size += sum(len(document.encode()) for document in readings[-1][0].documents)
        except InputError as error:
            refusals.append((name, error))
        found.unpacked = inner.unpacked
        check_size(found.unpacked, LARGE_UNPACKED)
        check_size(size, LARGE_TEXT)
        found.offer(*inner.choices.options, columns=inner.choices.columns, sheets=inner.choices.sheets)

    for name, refusal in refusals:
        # A column or sheet that was chosen need not be in every table, but it has to be in one.
        if isinstance(refusal, ChoiceError) and not any(refusal.option in each.choices.options for _, each in readings):
            raise ChoiceError(f"{name}: {refusal}", refusal.option)
    if not readings:
        raise InputError("{}: {}".format(*refusals[0]) if refusals else "The zip archive has no files to read.")
    _report(readings, refusals, found)
    return replace(
        next((reading for reading, _ in readings if reading.column), readings[0][0]),
        documents=[document for reading, _ in readings for document in reading.documents],
        by=Counter(reading.by for reading, _ in readings).most_common(1)[0][0],
        places=Chained([(inner.name, len(reading.documents), reading.places) for reading, inner in readings]),
    )


def _files(data: bytes, found: Findings) -> list[tuple[str, bytes]]:
    """The files in the order of their names, in which "chapter 2" comes before "chapter 10"."""
    with parsing("zip archive"), open_archive(data) as archive:
        members = [(_name(member), member) for member in archive.infolist() if not member.is_dir()]
        wanted = [(name, member) for name, member in members if not CLUTTER.search(name)]
        if len(wanted) > MAX_FILES:
            raise InputError(f"The zip archive holds more than {MAX_FILES} files, which is the limit.")
        if clutter := len(members) - len(wanted):
            found.notes.append(f"Left out {counted(clutter, 'hidden or system file')}, such as those in __MACOSX.")
        wanted.sort(key=lambda each: re.sub(r"\d+", lambda number: number[0].zfill(12), each[0].casefold()))
        return [(name, unpack(archive, member, found)) for name, member in wanted]


def _name(member: ZipInfo) -> str:
    with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so
        return member.filename.encode("cp437").decode()
    return member.filename


def _report(readings: list[tuple[Reading, Findings]], refusals: list[tuple[str, InputError]], found: Findings) -> None:
    found.notes.append(f"Read {counted(len(readings), 'file')} from the zip archive, in the order of their names.")
    files_by_note: dict[str, list[str]] = {}
    for name, refusal in refusals:
        files_by_note.setdefault(f"Left out. {refusal}", []).append(name)
    for _, inner in readings:
        found.encoding = inner.encoding if found.encoding in (None, "ascii") and inner.encoding else found.encoding
        for question in inner.questions:
            found.ask(question.option, f"{inner.name}: {question.text}")
        for note in inner.notes:
            files_by_note.setdefault(note, []).append(inner.name)
    for note, names in files_by_note.items():
        if len(names) > NAMES_SHOWN:
            names[NAMES_SHOWN:] = [counted(len(names) - NAMES_SHOWN, "other file")]
        found.notes.append(f"{', '.join(names)}: {note}")
