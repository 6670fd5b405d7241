"""The engine gives the numbers of `lm.plain`, which students read; and the starter notebook runs."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm import plain

ROOT = Path(__file__).parent.parent
corpus = st.lists(st.text("abc ", max_size=14), min_size=1, max_size=8).filter(any)


def both(documents, order, alpha):
    marked = [plain.mark(list(document)) for document in documents]
    simple = plain.Model(plain.count(marked, order), plain.vocabulary_of(marked), order, alpha)
    return simple, lm.fit(documents, order=order, smoothing=lm.AddAlpha(alpha))


@given(corpus, st.lists(st.text("abcz", max_size=9), min_size=1), st.integers(1, 6), st.sampled_from([0, 0.1, 2]))
def test_counts_and_losses_agree(documents, held_out, order, alpha):
    simple, engine = both(documents, order, alpha)
    assert engine.vocabulary == simple.vocabulary
    for end in range(len(documents[0]) + 1):
        after = documents[0][:end]
        row = simple.counts[plain.context_of([plain.BOS, *after], order)]
        assert [engine.count(token, after) for token in simple.vocabulary] == [row[t] for t in simple.vocabulary]
    marked = [plain.mark(list(document)) for document in held_out]
    assert engine.score(held_out).loss == pytest.approx(plain.loss(simple, marked))


@given(corpus, st.integers(1, 4), st.sampled_from([0, 0.3]), st.sampled_from([0.5, 1, 2]), st.integers(0, 99))
def test_the_same_draws_give_the_same_text(documents, order, alpha, temperature, seed):
    simple, engine = both(documents, order, alpha)
    written = plain.generate(simple, temperature, np.random.default_rng(seed).random)
    assert list(engine.generate(seed, temperature).tokens) == written


def test_it_fits_on_one_page():
    assert len(Path(plain.__file__).read_text(encoding="utf-8").splitlines()) < 100


def test_the_starter_notebook_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "docs")  # where Jupyter would start it
    notebook = json.loads(Path("starter.ipynb").read_text(encoding="utf-8"))
    names = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["model"].count("am", after="I") == 2
    assert "held-out loss" in capsys.readouterr().out
