"""Every view, drawn without a browser on awkward corpora and at the ends of every slider."""

import contextlib
import json
import random
import re
from pathlib import Path
from unittest.mock import MagicMock

import plotly.graph_objects as go
import pytest

from lm import InputError
from ngram_explorer.exports.report import report
from ngram_explorer.exports.worksheet import worksheet
from ngram_explorer.live import panel
from ngram_explorer.live.frames import Scene
from ngram_explorer.state.methods import METHODS
from ngram_explorer.state.settings import limits, starting_settings
from ngram_explorer.storage.uploads import Upload
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.visit import Desk

INPUTS = Path(__file__).parent / "inputs"
TEXTS = {
    "one word": b"hello",
    "one letter": b"a\n" * 12,
    "lookalikes": (INPUTS / "lookalikes.txt").read_bytes() * 5,
    "scripts": (INPUTS / "sentences-other-scripts.txt").read_bytes(),
    "stream": b"to be or not to be " * 30,
}
CHOICES = {
    "unit": ["char", "word"],
    "order": [1, 2, 3, 10],
    "method": list(METHODS),
    "markers": [True, True, False],
    "unknown": [True, True, False],
    "shade": ["count", "probability", "log"],
    "population": ["categorical", "chain"],
    "find_rows": ["", "", "a", "zebra"],
    "find_columns": ["", "", "zebra"],
    "prompt": ["", "zebra a"],
    "sentence": ["", " ", "zebra"],
    "context": ["", "<s>", "</s>", "a <s>", "%"],
    "picks": ["", "0:a 1:</s> x:y 2:<s>"],
    "guesses": ["", "a <unk>"],
    "step": [0, 499],
    "bits": [False, True],
    "tuned": [False, True],
    "depth": [2, 3],
    "draws": [1, 50],
    "training_size": [1, 10_000],
    **{name: [0, 0.5, limits(name)[1]] for name in ("alpha", "weight", "discount", "strength", "factor", "top_p")},
    "temperature": [0, 1e-9, 1, 100],
    "top_k": [0, 1, 10**6],
}


def desks(text, how_many):
    choose = random.Random(text)
    for _ in range(how_many):
        desk = Desk(starting_settings("lesson"))
        if text in TEXTS:
            desk.load(Upload.of([("text.txt", TEXTS[text])]))
        desk.change({name: choose.choice(values) for name, values in CHOICES.items()})
        desk.change({"authors": f"{desk.settings.corpus}|lesson"})
        assert not desk.problem
        yield desk


@pytest.fixture
def sent(monkeypatch):
    """What each panel would send to the browser."""
    payloads = []
    monkeypatch.setattr(panel, "_component", lambda: lambda data, **_: payloads.append(json.loads(data)))
    for module in (
        "ngram_explorer.layout.controls",
        "ngram_explorer.views.guess",
        "ngram_explorer.views.scores",
        "ngram_explorer.layout.shell",
    ):
        monkeypatch.setattr(f"{module}.st", MagicMock())
    monkeypatch.setattr(panel, "st", MagicMock(session_state={}))
    return payloads


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("text", ["lesson", *TEXTS])
def test_no_setting_gives_nan_or_a_traceback(text, sent):
    for desk in desks(text, 12):
        for view in VIEWS.values():
            with contextlib.suppress(InputError):  # shown as a plain message
                view(desk, MagicMock())
        assert "Answer key" in worksheet(desk.lab())
    assert len(sent) > 12 * 20
    assert not re.findall(r".{40}\b(?:nan|inf)\b", json.dumps([payload["cells"] for payload in sent]), re.IGNORECASE)


@pytest.mark.parametrize("text", ["lesson", "one word", "stream"])
def test_a_report_can_be_made_of_any_scored_model(text):
    for desk in desks(text, 4):
        desk.change({"tuned": desk.lab().dataset.validation is not None})
        if desk.settings.method != "backoff":
            assert "Reproduce it" in report(desk.lab(), with_test=True)


@pytest.mark.parametrize("name", VIEWS)
def test_figures_are_valid_plotly_and_frames_match_reruns(name, sent):
    desk = Desk(starting_settings("cook"))
    desk.look_at_test()
    VIEWS[name](desk, MagicMock())
    scene: Scene = panel.st.session_state["scenes"][-1]
    for cell_name, cell in sent[0]["cells"].items():
        assert cell["title"]
        if cell["figure"]:
            assert go.Figure(cell["figure"]).data
        if cell["data"]:
            assert scene.cells[cell_name].content(desk.lab()).to_csv().count(b"\n") > 1
    for slider in sent[0]["sliders"]:
        moved = {slider["setting"]: slider["stops"][3]}
        frame = json.loads(json.dumps(scene.frame(moved)))
        VIEWS[name](Desk(desk.settings.changed(moved)), MagicMock())
        assert frame
        assert frame == {cell: sent[-1]["cells"][cell] for cell in frame}
