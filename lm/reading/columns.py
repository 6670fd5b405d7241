"""Chooses the column that holds a table's text. Identifiers, addresses and times are never taken for it."""

from lm.reading.cells import PERSON_NAME, PRIVATE_NAME, PROMPT, TEXT_NAME, Kind, usual_kind
from lm.reading.options import ChoiceError
from lm.reading.results import Findings

LONGEST_ADDRESS = 70  # on average; a longer "email" or "address" is a letter or a speech


def text_columns(columns: dict[str, list[str]]) -> list[str]:
    """Of the columns, each given with its filled cells, those that could be the text."""
    texts = [name for name, cells in columns.items() if cells and usual_kind(cells) is Kind.TEXT]
    texts = [name for name in texts if not _is_private(name, columns[name])]
    # Names are the text of a class list, but beside answers they only say who answered.
    others = [name for name in texts if not PERSON_NAME.fullmatch(name)]
    answered = any(_asks_for_text(name) or _mean_length(columns[name]) > 25 for name in others)
    stamped = any(":" in cells[0] and usual_kind(cells) is Kind.TIME for cells in columns.values() if cells)
    return others if others and (answered or stamped) else texts


def choose_column(columns: dict[str, list[str]], texts: list[str], found: Findings) -> str:
    """The column with the most text that is not repeated, as a label or a ticked box is."""
    candidates = texts or [
        name
        for name, cells in columns.items()
        if cells and (usual_kind(cells) is Kind.NUMBER or len(columns) == 1) and not _is_private(name, cells)
    ]
    if not candidates:
        raise ChoiceError(
            "No column holds text: the table has only identifiers, addresses or times. To read one, choose it.",
            "column",
        )
    amounts = {name: sum(map(len, set(columns[name]))) * (3 if _asks_for_text(name) else 1) for name in candidates}
    chosen = max(amounts, key=amounts.__getitem__)
    if len(columns) > 1:
        found.notes.append(f"Read the column “{chosen}”, which has the most text.")
        if not texts:
            found.ask("column", "No column seems to hold words. Which one should be read?")
        elif sum(2 * amount > amounts[chosen] for amount in amounts.values()) > 1:
            found.ask("column", "Several columns hold text. Which one should be read?")
    return chosen


def _is_private(name: str, cells: list[str]) -> bool:
    return usual_kind(cells) is Kind.ADDRESS or (
        bool(PRIVATE_NAME.search(name)) and _mean_length(cells) < LONGEST_ADDRESS
    )


def _asks_for_text(name: str) -> bool:
    return bool(TEXT_NAME.fullmatch(name) or PROMPT.search(name))


def _mean_length(cells: list[str]) -> float:
    return sum(map(len, cells)) / len(cells)
