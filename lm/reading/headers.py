"""Finds a table's header row, which may lie under a title or be missing, and names its columns."""

import regex

from lm.errors import InputError

Row = list[str]

MAX_COLUMNS = 16_384  # as in Excel
TITLE_ROWS = 20  # how far down a header is looked for
COMMON_NAMES = regex.compile(
    r"(?i)(?:[a-z]{1,20}_)?(?:id|text|name|word|title|body|content|comment|review|sentence|message|tweet|answer|response"
    r"|label|date|timestamp|author|rating)s?"
)


def find_header(rows: list[Row], wanted: str | None) -> tuple[int, bool]:
    """The index of the table's first row, and whether that row is a header. `wanted` is a column asked for."""
    filled = [index for index, row in enumerate(rows) if reach(row)]
    reaches = sorted(reach(rows[index]) for index in filled)
    narrowest = min(2, reaches[len(reaches) * 3 // 4])
    first, *later = [index for index in filled if reach(rows[index]) >= narrowest]

    for index in later[:TITLE_ROWS]:
        if _outranks(rows[index], rows[first], wanted, after_gap=not reach(rows[index - 1])):
            return index, True
    lone_name_above = first > 0 and familiar_names(rows[first - 1], wanted) > familiar_names(rows[first], wanted)
    if lone_name_above and reach(rows[first]) == 2:  # "text" is a header, even above a row that was split in two
        return first - 1, True
    if _is_header(rows[first], [rows[index] for index in later], wanted):
        return first, True
    return filled[0], False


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


def cell(row: Row, index: int) -> str:
    return row[index].strip() if index < len(row) else ""


def reach(row: Row) -> int:
    """The number of cells up to the last one that is filled."""
    return next((count for count in range(len(row), 0, -1) if row[count - 1].strip()), 0)


def is_wordy(text: str) -> bool:
    """Whether a cell holds words, not a number, a date or a code."""
    return sum(map(str.isalpha, text[:200])) > sum(map(str.isdigit, text[:200]))


def familiar_names(row: Row, wanted: str | None) -> int:
    """How many cells are usual names for a column, or the name that was asked for."""
    names = [name.strip().casefold() for name in row[:MAX_COLUMNS]]
    return sum(bool(COMMON_NAMES.fullmatch(name)) or name == (wanted or "\0").casefold() for name in names)


def _could_be_names(row: Row) -> bool:
    """Names are not numbers, nor sentences. A survey's columns are named by questions, though."""
    names = [name.strip() for name in row[:MAX_COLUMNS] if name.strip()]
    return not any(
        (name[0].isdigit() and not is_wordy(name))
        or (" " in name and name.endswith((".", "!")))
        or (name.count(" ") > 8 and "?" not in name)
        for name in names
    )


def _outranks(row: Row, above: Row, wanted: str | None, after_gap: bool) -> bool:
    """Whether `row` is the header, and `above` a title that spans cells, like "Exported:, 3 May"."""
    familiar = familiar_names(row, wanted)
    if not _could_be_names(row) or familiar <= familiar_names(above, wanted) > 0:
        return False
    return familiar > 1 or (after_gap and (familiar > 0 or reach(row) > reach(above)))


def _is_header(row: Row, below: list[Row], wanted: str | None) -> bool:
    if familiar_names(row, wanted) > (0 if wanted or _could_be_names(row) else 1):
        return True
    if not below or not _could_be_names(row):
        return False
    name, values = cell(row, 0), [cell(other, 0) for other in below if other != row]
    if reach(row) > 1:
        return not name or name not in values  # "spam" above more "spam" is a value
    # A list without a heading must not lose its first item, so a lone name has to stand out.
    if name.endswith("?"):
        return not any(value.endswith("?") for value in values)
    return name.isidentifier() and 2 * sum(" " in value for value in values) > len(values)
