"""Links: what they carry, what a hand-edited one does, and that released ones still open."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_explorer.lessons.files import lesson_files, read_lesson
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.links import from_query, to_query
from ngram_explorer.state.settings import DEFAULTS, FIELDS, PRESETS
from ngram_explorer.state.versions import declared_in, view_today
from ngram_explorer.views.catalogue import VIEWS
from tests.shown_numbers import numbers_in
from tests.visits import cell, visit_to, words_in

STORED = Path(__file__).parent / "stored"
RELEASED = [json.loads(line) for line in (STORED / "link-numbers-1.jsonl").read_text(encoding="utf-8").splitlines()]


def valid_values(field):
    if "range" in field.metadata:
        return (st.integers if field.type is int else st.floats)(*field.metadata["range"])
    if "choices" in field.metadata:
        return st.sampled_from(field.metadata["choices"])
    return st.booleans() if field.type is bool else st.text(max_size=20) | st.sampled_from(["lesson", "names"])


@given(st.fixed_dictionaries({}, optional={name: valid_values(each.field) for name, each in FIELDS.items()}))
def test_a_link_carries_every_setting(changes):
    settings = DEFAULTS.changed(changes)
    settings = settings.changed({"cuts": bool(settings.draw.cuts or settings.draw.top_k or settings.draw.top_p < 1)})
    assert from_query(dict(parse_qsl(urlencode(to_query(settings)), keep_blank_values=True))) == settings


def test_no_two_groups_share_a_name():
    assert len(FIELDS) == sum(len(vars(group)) for group in vars(DEFAULTS).values())


def test_a_hand_edited_link_falls_back_one_setting_at_a_time():
    query = "order=99&alpha=nan&temperature=inf&draws=1e99&unit=x&markers=maybe&seed=-1&size=2.5&nonsense=1&top_p=0.5"
    assert from_query(dict(parse_qsl(query)) | {"prompt": "a" * 10_000}) == from_query({"top_p": "0.5"})
    assert from_query({"top_p": "0.5"}).draw.top_p == 0.5


def test_the_defaults_that_version_1_links_rely_on_have_not_changed():
    stored = json.loads((STORED / "link-defaults-1.json").read_text())
    retired = {name: field.default for name, field in declared_in(1).items() if name not in FIELDS}
    assert from_query({"v": "1"}).values(stored["defaults"].keys() - retired) | retired == stored["defaults"]
    assert {name: PRESETS[name] for name in stored["presets"]} == stored["presets"]
    for name, choices in stored["choices"].items():
        assert set(choices) <= set(declared_in(1)[name].metadata["choices"])


def test_the_defaults_that_version_2_links_rely_on_have_not_changed():
    stored = json.loads((STORED / "link-defaults-2.json").read_text())
    assert from_query({"v": "2"}).values(stored["defaults"]) == stored["defaults"]
    assert {name: PRESETS[name] for name in stored["presets"]} == stored["presets"]
    assert set(stored["views"]) <= VIEWS.keys()
    for name, choices in stored["choices"].items():
        assert set(choices) <= set(declared_in(2)[name].metadata["choices"])


@pytest.mark.parametrize("released", RELEASED, ids=lambda released: released["view"])
def test_a_version_1_link_shows_the_numbers_that_it_did(released, monkeypatch):
    monkeypatch.setenv("NGRAM_CORPORA", str(STORED / "corpora"))
    view = VIEWS[view_today(released["view"])]
    settings = from_query(dict(parse_qsl(released["link"])), released["view"]).only(view.owns)
    assert from_query(to_query(settings)) == settings
    frame = view.frame(Experiment(settings))
    assert {name: " ".join(numbers_in(frame[name])) for name in released["cells"]} == released["cells"]


@pytest.mark.parametrize(
    ("page", "query", "view"),
    [
        ("Evaluate", "v=1&view=tuning", "scores"),
        ("Evaluate", "v=1&view=test", "scores"),
        ("Generate", "v=1&view=temperatures", "several"),
    ],
)
def test_an_old_views_name_opens_the_view_that_took_it_over(page, query, view):
    visit = visit_to(page, query)
    assert visit.view.name == view
    assert {"grid", "hot"} & visit.view.frame(visit.experiment).keys()


def test_a_version_1_comparison_keeps_both_models():
    visit = visit_to("Evaluate", "v=1&corpus=lesson&view=compare&rival_method=add-alpha&rival_order=1")
    assert cell(visit, "losses").table["Held-out"].round(6).tolist() == [1.994420, 1.815518]
    assert "B is lower by 0.1789 nats" in words_in(cell(visit, "difference"))


@pytest.mark.parametrize(
    ("step", "title"), [(2, "It learns by counting"), (3, "One word at a time"), (8, "So what is different?")]
)
def test_a_first_version_link_to_the_chatbot_lesson_opens_the_same_step(step, title):
    place = from_query({"v": "1", "lesson": "chatbots", "lesson_step": str(step)}).place
    assert read_lesson(lesson_files()["chatbots"]).steps[place.lesson_step - 1].title == title
