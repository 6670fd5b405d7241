"""What a change takes with it. A setting that has lost its meaning goes back to its default."""

from ngram_explorer.state.settings import (
    DATA_GROUPS,
    DEFAULTS,
    HELD,
    PRESETS,
    Changes,
    Settings,
    names_in,
    starting_settings,
)

# These suit one text and not the next. They are put away with it, and come back when it is chosen again.
OWN_TO_A_TEXT = (
    *names_in("reading", "held_reading"),
    "held_out",
    "looks",
    "alphabet",
    "min_count",
    "markers",
    "hold_out",
)
_ABOUT_ITS_WORDS = (*names_in("selection", "query"), "find_rows", "find_columns")

# When one of the first changes, the second are forgotten.
_DEPENDENTS: list[tuple[tuple[str, ...], tuple[str, ...]]] = [
    (names_in(*DATA_GROUPS), (*names_in("stepping"), "guesses", "round", "openings")),
    (names_in(*DATA_GROUPS), names_in("film")),
    (("table_alpha",), ("table_step",)),
    (tuple(set(names_in("learning")) - {"family", "table_alpha"}), ("training_step",)),
    (("game",), ("guesses", "round", "openings")),
    (("prompt", "seed"), ("picks", "transformer_picks")),
    (("corpus", "method"), ("tuned",)),
    (("cuts",), ("top_k", "top_p")),
    (("prompt",), ("context",)),
    (("held_out",), names_in("held_reading")),
    (("walk",), ("walked",)),
    (("context", "token"), names_in("query")),
    *(((text + "sheet",), (text + "header_row", text + "column")) for text in ("", HELD)),
    *(((text + "separator", text + "header_row", text + "encoding"), (text + "column",)) for text in ("", HELD)),
]


def apply(settings: Settings, changes: Changes) -> Settings:
    """The changes, with their consequences. What they name themselves always stands."""
    differing = settings.changed(changes).differences(settings)
    implied: dict[str, object] = {}
    for causes, dependents in _DEPENDENTS:
        if differing.keys() & causes:
            implied |= DEFAULTS.values(dependents)
    if differing.keys() & {"top_k", "top_p"}:
        implied["cuts"] = True
    if "corpus" in differing:
        old, new = settings.texts.corpus, differing["corpus"]
        preset = (*PRESETS.get(old, {}), *PRESETS.get(new, {}))
        implied |= starting_settings(new).values((*OWN_TO_A_TEXT, *_ABOUT_ITS_WORDS, *preset))
    elif "cut" in differing and "file" in (differing["cut"], settings.reading.cut):
        implied["markers"] = differing["cut"] != "file"  # a stream has no documents to mark
    return settings.changed(implied | dict(changes))
