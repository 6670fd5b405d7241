"""Every view, drawn without a browser on awkward corpora and at the ends of every slider."""

import asyncio
import contextlib
import json
import random
import re
from pathlib import Path
from urllib.parse import urlencode

import plotly.graph_objects as go
import pytest
from starlette.requests import Request

from lm import InputError
from ngram_explorer.exports.report import report
from ngram_explorer.exports.worksheet import answer_key
from ngram_explorer.live.routes import routes
from ngram_explorer.state.links import to_query
from ngram_explorer.state.methods import METHODS
from ngram_explorer.state.settings import limits
from ngram_explorer.storage.visitors import COOKIE
from ngram_explorer.views.catalogue import PAGES, VIEWS
from tests.visits import upload, visit_to, wait_for_training

INPUTS = Path(__file__).parent / "inputs"
EVERY_VIEW = [(page, view.name) for page, views in PAGES.items() for view in views]
TEXTS = {
    "one word": b"hello",
    "one letter": b"a\n" * 12,
    "lookalikes": (INPUTS / "lookalikes.txt").read_bytes() * 5,
    "scripts": (INPUTS / "sentences-other-scripts.txt").read_bytes(),
    "stream": b"to be or not to be " * 30,
}
CHOICES = {
    "unit": ["char", "word", "subword"],
    "merges": [0, 3, 20_000],
    "transformer": [False, True],
    "order": [1, 2, 3, 10],
    "method": list(METHODS),
    "markers": [True, True, False],
    "unknown": [True, True, False],
    "hold_out": ["some", "some", "some", "auto"],
    "shade": ["count", "probability", "log", "reconstituted"],
    "population": ["categorical", "chain"],
    "find_rows": ["", "", "a", "zebra"],
    "find_columns": ["", "", "zebra"],
    "after": ["", "", "a", "zebra"],
    "next_token": ["", "", "zebra"],
    "prompt": ["", "zebra a"],
    "sentence": ["", " ", "zebra"],
    "context": ["", "<s>", "</s>", "a <s>", "%"],
    "picks": ["", "0:a 1:</s> x:y 2:<s>"],
    "guesses": ["", "a <unk>"],
    "step": [0, 499],
    "loss_in": ["nats", "bits", "perplexity"],
    "beside": ["nothing", "sources", "temperatures"],
    "posterior": [False, True],
    "code": [False, True],
    "pinned": ["v=2&corpus=lesson", "v=2&corpus=cook&hold_out=none&order=1"],
    "tuned": [False, True],
    "depth": [2, 3],
    "draws": [1, 50],
    "training_size": [1, 10_000],
    **{name: [0, 0.5, limits(name)[1]] for name in ("weight", "discount", "strength", "factor", "top_p")},
    "alpha": [None, 0, 0.5, 1000],
    "temperature": [0, 1e-9, 1, 100],
    "top_k": [0, 1, 10**6],
}


def visits(text, how_many):
    choose = random.Random(text)
    for _ in range(how_many):
        visit = visit_to(corpus="lesson")
        if text in TEXTS:
            upload(visit, ("text.txt", TEXTS[text]))
        changes = {name: choose.choice(values) for name, values in CHOICES.items()}
        visit.change(changes | {"authors": f"{visit.settings.texts.corpus}|lesson"})
        assert not visit.problem
        yield visit


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("text", ["lesson", *TEXTS])
def test_no_setting_gives_nan_or_a_traceback(text):
    frames = []
    for visit in visits(text, 14):
        for page, name in EVERY_VIEW:
            visit.open(page, {})
            visit.change({"view": name})
            with contextlib.suppress(InputError):  # shown as a plain message
                visit.view.controls(visit.experiment)
                visit.view.caption(visit.experiment)
                frames.append(visit.view.frame(visit.experiment))
        assert "Answer key" in answer_key(visit.experiment)
    assert len(frames) > 12 * 20
    sent = json.dumps(frames, allow_nan=False, ensure_ascii=False)
    assert not re.findall(r".{40}\b(?:nan|inf)\b", sent, re.IGNORECASE)
    assert not re.findall(r".{30}(?<![\d.,−] )(?<![\w.,])1 (?:document|context|event|place|line|draw|time)s", sent)


@pytest.mark.parametrize("text", ["lesson", "one word", "stream"])
def test_a_report_can_be_made_of_any_scored_model(text):
    for visit in visits(text, 4):
        visit.change({"tuned": visit.settings.tokens.unknown})
        if visit.settings.model.method != "backoff":
            assert "Reproduce it" in report(visit.experiment)


def fetch(visit, route, more=None, **path):
    """Through the route alone, with nothing but an address and a cookie."""
    (endpoint,) = (each.endpoint for each in routes("") if each.path.endswith(route))
    query = urlencode(to_query(visit.settings) | (more or {})).encode()
    headers = [(b"cookie", f"{COOKIE}={visit.visitor.id}".encode())]
    scope = {"type": "http", "query_string": query, "headers": headers, "path_params": path}
    return asyncio.run(endpoint(Request(scope, asyncio.Event().wait)))


@pytest.mark.parametrize(("page", "name"), EVERY_VIEW)
def test_figures_are_valid_plotly_and_frames_match_reruns(page, name):
    visit, view = visit_to(page, corpus="cook", view=name), VIEWS[name]
    visit.pin()
    visit.experiment.looks.add_current()
    before = view.frame(visit.experiment)
    for cell_name, cell in before.items():
        assert cell["title"] or cell_name == "status"
        if cell["figure"]:
            assert go.Figure(cell["figure"]).data
        if cell["data"]:
            assert fetch(visit, ".csv", view=name, cell=cell_name).body.count(b"\n") > 1
    for slider in view.panel(visit.experiment).sliders:
        moved = {slider.setting: slider.stops[3]}
        wait_for_training(view, visit.experiment.using(**moved))
        (frame,) = json.loads(fetch(visit, "/frames", {"moves": json.dumps([moved])}, view=name).body)["frames"]
        visit.change(moved)
        rerun = json.loads(json.dumps(view.frame(visit.experiment)))
        assert frame
        assert frame == {cell: rerun[cell] for cell in frame}


@pytest.mark.parametrize("moved", ["[", "", "3", '{"alpha": -1}', '{"nonsense": 1}', '{"corpus": "upload:none"}'])
def test_a_bad_request_for_a_frame_is_refused(moved):
    assert fetch(visit_to(), "/frames", {"moves": f"[{moved}]"}, view="playground").status_code == 400
