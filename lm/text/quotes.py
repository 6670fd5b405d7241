"""Tell whether a quotation mark opens or closes, where the same mark can do both."""

from collections.abc import Mapping, Sequence

from lm.text.shapes import CLOSES, EDGE, OPENS, WORDS, shape, touches_next, touches_previous

STRAIGHT_QUOTES = frozenset("\"'`")
QUOTES = STRAIGHT_QUOTES | {"’", "”"}  # ’tis, and ”Swedish”
Key = tuple[str, ...]


def roles_as_written(tokens: Sequence[str], gaps: Sequence[str]) -> dict[int, str]:
    """The role of each quotation mark, by position, read from the spaces around it."""
    roles: dict[int, str] = {}
    latest: dict[str, str] = {}
    for at in _positions(tokens):
        before, mark, after = _around(tokens, at)
        free_before = before == EDGE or bool(gaps[at]) or touches_next(shape(before))
        free_after = after == EDGE or bool(gaps[at + 1]) or touches_previous(shape(after))
        takes_turn = mark in STRAIGHT_QUOTES and latest.get(mark) != OPENS
        opens = takes_turn if free_before == free_after else free_before
        roles[at] = latest[mark] = OPENS if opens else CLOSES
    return roles


def situations(tokens: Sequence[str], roles: Mapping[int, str]) -> list[tuple[Key, str]]:
    """What there is to learn from marks whose roles are known."""
    latest = _first_states(tokens)
    seen: list[tuple[Key, str]] = []
    for at, role in roles.items():
        seen += [(key, role) for key in _keys(latest[tokens[at]], *_around(tokens, at))]
        latest[tokens[at]] = role
    return seen


def guess_roles(tokens: Sequence[str], known: Mapping[int, str], usual: Mapping[Key, str]) -> dict[int, str]:
    """The role of each mark: as `known`, else as is `usual` in its situation, else by rule."""
    roles: dict[int, str] = {}
    latest = _first_states(tokens)
    for at in _positions(tokens):
        situation = (latest[tokens[at]], *_around(tokens, at))
        exact, rough = _keys(*situation)
        roles[at] = latest[tokens[at]] = known.get(at) or usual.get(exact) or usual.get(rough) or _by_rule(*situation)
    return roles


def with_roles(tokens: Sequence[str], roles: Mapping[int, str]) -> list[str]:
    marked = list(tokens)
    for at, role in roles.items():
        marked[at] += role
    return marked


def _by_rule(state: str, before: str, mark: str, after: str) -> str:
    if before == EDGE:
        return OPENS if shape(after) in WORDS or not touches_previous(after) else CLOSES
    if state == OPENS or mark not in STRAIGHT_QUOTES:
        return CLOSES
    if before in ":([":
        return OPENS
    if after == EDGE or after in ".,;:!?)]":
        return CLOSES
    if state == "odd":  # its partner is outside these tokens: before them, unless a quotation seems to start here
        return OPENS if shape(after) == "Word" and before not in "!?" else CLOSES
    return OPENS


def _first_states(tokens: Sequence[str]) -> dict[str, str]:
    """All that is known before a mark's first use: whether its uses pair up."""
    return {mark: "odd" if tokens.count(mark) % 2 else "even" for mark in QUOTES.intersection(tokens)}


def _keys(state: str, before: str, mark: str, after: str) -> tuple[Key, Key]:
    return ("exact", state, before, mark, after), ("rough", state, shape(before), mark, shape(after))


def _positions(tokens: Sequence[str]) -> list[int]:
    return [at for at, token in enumerate(tokens) if token in QUOTES]


def _around(tokens: Sequence[str], at: int) -> tuple[str, str, str]:
    return tokens[at - 1] if at else EDGE, tokens[at], tokens[at + 1] if at + 1 < len(tokens) else EDGE
