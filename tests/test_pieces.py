"""Long texts are worked on in pieces and in threads. With tiny pieces, a short text must give the same answers."""

import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm import parallel
from lm.arrays import MISSING, narrowed
from lm.ngram.index import searching
from lm.ngram.index.levels import Level
from ngram_explorer.paths import DATA

PARTS = lm.split(lm.read_documents(DATA / "stories.txt")[:120])


def answers(unit, order, markers):
    model = lm.fit(PARTS.training, unit, order, markers=markers)
    found = [model.vocabulary, model.training.ids.tolist()]
    for smoothing in (lm.AddAlpha(0.1), lm.KneserNey()):
        for text in (model.training, PARTS.test):
            score = model.using(smoothing=smoothing).score(text)
            found += [score.loss, score.token_losses.tolist()]
            found += model.using(smoothing=smoothing).events(text).curve([smoothing]).tolist()
    return found


@pytest.mark.parametrize("markers", [True, False])
@pytest.mark.parametrize(("unit", "order"), [("char", 4), ("char", 10), ("word", 2), ("whitespace", 6), ("subword", 5)])
def test_the_size_of_the_pieces_changes_nothing(monkeypatch, unit, order, markers):
    expected, shares = answers(unit, order, markers), parallel.shares
    monkeypatch.setattr(parallel, "CORES", 2)
    monkeypatch.setattr("lm.text.encoded.BATCH", 7)
    monkeypatch.setattr("lm.text.cutting._SHORT", 0)
    monkeypatch.setattr("lm.ngram.events._MOST_SPREAD", 0)
    monkeypatch.setattr(searching, "_MANY", 0)
    monkeypatch.setattr("lm.ngram.index.counting._SMALL_TOKEN_BITS", 7)
    for module in [module for name, module in sys.modules.items() if name.startswith("lm.")]:
        if hasattr(module, "shares"):
            monkeypatch.setattr(module, "shares", lambda length, most: shares(length, length // 5 + 1))
        if hasattr(module, "CHUNK"):
            monkeypatch.setattr(module, "CHUNK", 50)
    assert answers(unit, order, markers) == expected


@pytest.mark.parametrize("repeats", [1, 2000], ids=["bisection", "bitmap"])
@given(st.sets(st.integers(0, 700)), st.lists(st.tuples(st.integers(MISSING, 120), st.integers(0, 7)), min_size=1))
def test_many_grams_are_found_as_each_one_is(repeats, keys, pairs):
    level = Level(np.array(sorted(keys), dtype=np.int32), np.ones(len(keys)), token_bits=3)
    contexts, tokens = np.tile(np.array(pairs).T, repeats)
    assert searching.find(level, contexts, tokens).tolist() == [level.index(*pair) for pair in pairs] * repeats


@pytest.mark.parametrize("count", [127, 128, 32_767, 32_768])
def test_counts_at_the_edge_of_a_narrow_type_do_not_overflow(count):
    assert narrowed(np.array([count])).tolist() == [count]
    model = lm.fit(["a" * (count + 1)], order=2, smoothing=lm.WittenBell(), markers=False, unknown=False)
    assert model.count("a", after="a") == count
    assert model.score(model.training).loss == pytest.approx(0)


def test_a_loss_does_not_depend_on_what_was_scored_before():
    model = lm.fit(PARTS.training, order=5)
    text = model.encode(PARTS.test)
    for order, smoothing in [
        *((order, lm.KneserNey()) for order in (2, 3, 5, 5, 4, 1)),
        *((order, lm.JelinekMercer(weight)) for order, weight in ((3, 0.5), (4, 0.6), (5, 0.6))),
    ]:
        other = model.using(order=order, smoothing=smoothing)
        assert other.score(text).loss == other.score(PARTS.test).loss


def test_a_method_that_is_changed_in_place_is_scored_afresh():
    class Mixing(lm.Smoothing):
        weight = 0.9

        def terms(self, seen, vocabulary_size):
            return lm.JelinekMercer(self.weight).terms(seen, vocabulary_size)

    own, model = Mixing(), lm.fit(PARTS.training, "char", order=3)
    losses = []
    for weight in (0.9, 0.2):
        own.weight = weight
        losses.append(model.using(smoothing=own).score(model.training).loss)
    built_in = [model.using(smoothing=lm.JelinekMercer(weight)) for weight in (0.9, 0.2)]
    assert losses == [each.score(model.training).loss for each in built_in]
