"""Links: what they carry, what a hand-edited one does, and that released ones still open."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from hypothesis import given
from hypothesis import strategies as st

from ngram_explorer.state.settings import FIELDS, PRESETS, Settings, from_query
from ngram_explorer.visit import Desk

STORED = Path(__file__).parent / "stored"


def valid_values(field):
    if "range" in field.metadata:
        return (st.integers if field.type is int else st.floats)(*field.metadata["range"])
    if "choices" in field.metadata:
        return st.sampled_from(field.metadata["choices"])
    return st.booleans() if field.type is bool else st.text(max_size=20) | st.sampled_from(["lesson", "names"])


@given(st.fixed_dictionaries({}, optional={name: valid_values(field) for name, field in FIELDS.items()}))
def test_a_link_carries_every_setting(changes):
    settings = Settings().changed(changes)
    assert from_query(dict(parse_qsl(urlencode(settings.to_query()), keep_blank_values=True))) == settings


def test_a_hand_edited_link_falls_back_one_setting_at_a_time():
    query = "order=99&alpha=nan&temperature=inf&draws=1e99&unit=x&markers=maybe&seed=-1&size=2.5&nonsense=1&top_p=0.5"
    assert from_query(dict(parse_qsl(query)) | {"prompt": "a" * 10_000}) == Settings(top_p=0.5)


def test_the_defaults_that_version_1_links_rely_on_have_not_changed():
    stored = json.loads((STORED / "link-defaults-1.json").read_text())
    assert {name: getattr(Settings(), name) for name in stored["defaults"]} == stored["defaults"]
    assert {name: PRESETS[name] for name in stored["presets"]} == stored["presets"]
    for name, choices in stored["choices"].items():
        assert set(choices) <= set(FIELDS[name].metadata["choices"])


def test_a_corpus_takes_its_own_settings_with_it():
    desk = Desk(Settings(alpha=2, cut="file", markers=False, guesses="a"))
    desk.change({"corpus": "lesson"})
    assert desk.settings == Settings(corpus="lesson", alpha=2, unit="whitespace", unknown=False, seed=8670)
    desk.change({"corpus": "stories"})
    assert desk.settings == Settings(alpha=2)
