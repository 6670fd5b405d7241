"""Links and lesson files share one version number. Older ones are upgraded as they are read, and show what they did."""

from ngram_explorer.state.settings import HELD, Changes, names_in

VERSION = 2
_NEVER_SMALL = ("stories", "names", "lesson", "captain", "cook", "python")


def upgraded(values: Changes, version: int, view: str) -> dict[str, object]:
    """Settings written for an earlier version, as today's. `view` is the one that they open."""
    return _from_first(values, view) if version == 1 else dict(values)


def _from_first(old: Changes, view: str) -> dict[str, object]:
    new = dict(old)
    if old.get("corpus", "stories") not in _NEVER_SMALL:  # even a small text was split
        new.setdefault("hold_out", "some")
    if old.get("held_out"):  # it was read with the corpus's choices
        new = {HELD + name: old[name] for name in names_in("reading") if name in old} | new
    if old.get("guesses"):  # the guesses belong to the rounds as they were chosen then
        new.setdefault("openings", True)
    if view in ("monte-carlo", "row", "ladder"):  # their boxes were the table's
        renamed = {"find_rows": "after", "find_columns": "next_token"}
        new = {renamed.get(name, name): value for name, value in new.items()}
    return new
