"""Finds a table's header row, which may lie under a title or be missing, and names its columns."""

from itertools import islice
from statistics import median

from lm.errors import InputError
from lm.reading.cells import ADDRESSED, PROMPT, Kind, Row, cell, is_familiar, is_text, kind_of, reach, usual_kind

MAX_COLUMNS = 16_384  # as in Excel
TITLE_ROWS = 20  # how far down a header is looked for
JUDGED_COLUMNS = 50
SURVEY_LABELS = ('{"ImportId"', "Open-Ended Response")  # in the lower header rows of Qualtrics and SurveyMonkey


def find_header(rows: list[Row], wanted: str | None) -> tuple[int, bool]:
    """The header's row number, or 0 for none, and whether that is a close guess. `wanted` is a column asked for."""
    filled = [index for index, row in enumerate(rows) if reach(row)]
    reaches = sorted(reach(rows[index]) for index in filled)
    narrowest = min(2, reaches[len(reaches) * 3 // 4])
    first, *later = [index for index in filled if reach(rows[index]) >= narrowest]

    for index in later[:TITLE_ROWS]:
        if _outranks(rows[index], rows[first], wanted, after_gap=not reach(rows[index - 1])):
            return index + 1, False
    lone_name_above = first > 0 and familiar_names(rows[first - 1], wanted) > familiar_names(rows[first], wanted)
    if lone_name_above and reach(rows[first]) == 2:  # "text" is a header, even above a row that was split in two
        return first, False
    below = [rows[index] for index in later if rows[index] != rows[first]]
    is_header, close = _is_header(rows[first], below, wanted)
    lone_rows_above = first > filled[0] and not title_rows(rows)
    return (first + 1, close) if is_header else (0, close or lone_rows_above)


def lower_header_rows(header: Row, below: list[Row]) -> int:
    """How many of the rows under a survey's header belong to it: the questions in full, or the tool's own labels."""
    filled = list(islice(((count, row) for count, row in enumerate(below, 1) if row), 2))
    for count, row in reversed(filled):
        if any(text.strip().startswith(SURVEY_LABELS) for text in row):
            return count
    if len(filled) < 2:
        return 0
    (count, second), (_, third) = filled
    for index, name in enumerate(header):  # "Start Date" under "StartDate", and above dates
        squeezed = {"".join(text.split()).casefold() for text in (name, cell(second, index))}
        if len(squeezed) == 1 and name.strip() and not is_text(cell(third, index)):
            return count
    return 0


def title_rows(rows: list[Row]) -> int:
    """How many rows stand above a table of several columns with no header: comments, or a title and a gap."""
    start = next((index for index, row in enumerate(rows[:TITLE_ROWS]) if reach(row) > 1), 0)
    mostly_wide = 2 * sum(reach(row) > 1 for row in rows) > sum(map(bool, rows))
    set_apart = start > 0 and (not rows[start - 1] or all(row[0].startswith("#") for row in rows[:start] if row))
    return start if mostly_wide and set_apart else 0


def column_names(header: Row, count: int) -> tuple[str, ...]:
    """A distinct name for each of `count` columns."""
    if count > MAX_COLUMNS:
        raise InputError(f"The table has more than {MAX_COLUMNS:,} columns. Put each document in a row of its own.")
    names: dict[str, None] = {}
    for index in range(count):
        name = " ".join(cell(header, index).split()) or f"Column {index + 1}"
        while name in names:
            name += f" ({index + 1})"
        names[name] = None
    return tuple(names)


def familiar_names(row: Row, wanted: str | None) -> int:
    """How many cells are usual names for a column, or the name that was asked for."""
    names = [name.strip().casefold() for name in row[:MAX_COLUMNS]]
    return sum(is_familiar(name) or name == (wanted or "\0").casefold() for name in names)


def _could_be_names(row: Row) -> bool:
    """Names are not numbers or addresses, nor sentences. A survey's columns are named by its prompts, though."""
    names = [name.strip() for name in row[:MAX_COLUMNS] if name.strip() and not PROMPT.search(name.strip())]
    return not any(
        kind_of(name) in (Kind.NUMBER, Kind.TIME, Kind.ADDRESS)
        or (" " in name and name.endswith((".", "!")))
        or name.count(" ") > 8
        for name in names
    )


def _outranks(row: Row, above: Row, wanted: str | None, after_gap: bool) -> bool:
    """Whether `row` is the header, and `above` a title that spans cells, like "Exported:, 3 May"."""
    familiar = familiar_names(row, wanted)
    if not _could_be_names(row) or familiar <= familiar_names(above, wanted) > 0:
        return False
    return (familiar > 1 and not any("?" in text for text in above)) or (
        after_gap and (familiar > 0 or reach(row) > reach(above))
    )


def _is_header(row: Row, below: list[Row], wanted: str | None) -> tuple[bool, bool]:
    """Whether a row stands out from those below it, and whether that is close. A list must keep its first item."""
    columns = [
        (cell(row, index), values)
        for index in range(min(len(row), JUDGED_COLUMNS))
        if (values := [text for other in below if (text := cell(other, index))])
    ]
    repeated = [name for name, values in columns if name in values]  # "spam" above more "spam" is a value
    familiar = familiar_names([name for name in row if name.strip() not in repeated or reach(row) == 1], wanted)
    if familiar > (0 if wanted or _could_be_names(row) else 1):
        return True, False

    typed = [(name, kind) for name, values in columns if (kind := usual_kind(values)) is not Kind.TEXT]
    labelled = [kind for name, kind in typed if name and is_text(name)]
    alike = [
        kind for name, kind in typed if name and not is_text(name) and (kind_of(name) is kind or name[0].isdigit())
    ]
    if familiar and familiar_names(row[:1], wanted) and set(alike) <= {Kind.NUMBER, Kind.CODE}:  # "Name, 2023, 2024"
        return True, False
    if Kind.TIME in labelled or Kind.ADDRESS in labelled:
        return True, False
    if typed and not alike and not repeated and (any(name for name, _ in typed) or not cell(row, 0)):
        # "Emma Smith, absent" above "Bo Chan, 12" is a pupil without a mark.
        pupil = bool(cell(row, 0)) and all(map(_is_name, [cell(row, 0), *columns[0][1]]))
        unmarked = pupil and all(
            not name[:1].isupper() or name in ("N/A", "NA", "NaN", "Infinity") for name, _ in typed
        )
        return not unmarked, unmarked
    if alike or repeated or not columns:
        return False, bool(labelled)
    if any(PROMPT.search(name) and not any(map(PROMPT.search, values)) for name, values in columns):
        return True, not any(ADDRESSED.search(name) for name, _ in columns)
    if not _could_be_names(row):
        return False, False
    if any(_stands_out(name, values) for name, values in columns):
        return True, len(columns) == 1
    return False, len(columns) > 1


def _stands_out(name: str, values: list[str]) -> bool:
    """Whether a cell is a short label above phrases, has a case of its own, or heads a few values that recur."""
    phrases = name.count(" ") < median(value.count(" ") for value in values) and not all(map(_is_name, values[:20]))
    label = phrases and (name.isidentifier() or 3 * len(name) < median(map(len, values)))
    cased = (name[:1].isupper() and all(map(str.islower, values))) or (name.isupper() and all(map(str.istitle, values)))
    return label or (cased and len(values) > 1) or 5 * len(set(values)) < len(values)


def _is_name(text: str) -> bool:
    return text[0].isupper() and text.split()[-1][0].isupper() and text.count(" ") < 5
