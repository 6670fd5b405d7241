"""What every model offers, tried on the counting model and on one that has no counts."""

import gc
import math
import weakref
from typing import ClassVar

import numpy as np
import pytest

import lm
from lm.experiments.guessing import Game, choose_positions
from lm.text import units
from lm.text.encoded import Text
from lm.text.tokens import UNITS

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


class OnlyRows(lm.Model):
    """Another model's rows, and nothing else of it."""

    def __init__(self, model):
        super().__init__(model.vocab, model.context_length)
        self._row = model.row

    def row(self, context):
        return self._row(context)


@pytest.mark.parametrize("unknown", [True, False])
@pytest.mark.parametrize("smoothing", [lm.AddAlpha(0.1), lm.KneserNey()], ids=repr)
def test_rows_are_all_that_a_model_must_give(smoothing, unknown):
    counted = lm.fit(SAM, order=3, smoothing=smoothing, unknown=unknown)
    other, held_out = OnlyRows(counted), counted.encode(["Sam and I", "am I ham", "I like Xmas"])
    ours, theirs = other.score(held_out), counted.score(held_out)
    assert ours.token_losses == pytest.approx(theirs.token_losses)
    assert (ours.loss, ours.event(3)) == (pytest.approx(theirs.loss), theirs.event(3))
    assert lm.loss_interval(ours).high == pytest.approx(lm.loss_interval(theirs).high)
    assert other.generate(5, prompt="I", top_k=4) == counted.generate(5, prompt="I", top_k=4)
    assert other.top("a") == counted.top("a")
    contexts = [counted.context_after(after) for after in ("", "I", "Sam", "zz")]
    assert other.rows(contexts, [3, 0, 3]) == pytest.approx(counted.rows(contexts, [3, 0, 3]))
    positions = choose_positions(held_out, 20, seed=0).tolist()
    assert len({Game(each, held_out, positions, "a" * 20).model_points for each in (other, counted)}) == 1
    if unknown:
        assert lm.difference(ours, theirs).estimate == pytest.approx(0)


@pytest.mark.parametrize("smoothing", [lm.AddAlpha(0), lm.KneserNey()], ids=repr)
def test_counts_are_raw_under_any_method(smoothing):
    model = lm.fit(SAM, "word", smoothing=smoothing, unknown=False)
    assert [model.count("am", after) for after in ("I", "Sam I", "Sam", "zebra")] == [2, 2, 0, 0]
    assert (model.count("I"), model.count("<eos>", "am"), model.count("zebra", "I")) == (2, 1, 0)
    assert model.using(order=3).count("am", after="I") == 1  # it sees the document's start too
    table = model.table(["I", "am", "", lm.BOS], ["am", "Sam", "zebra", "am"])
    assert table.to_numpy().tolist() == [[2, 0, 0, 2], [0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]]
    shares = model.table(["I", "am"], ["am", "Sam", "zebra"], values="probability")
    assert shares.loc["I"].tolist() == pytest.approx([model.probability(token, "I") for token in shares.columns])
    assert (model.table([], ["am"]).shape, model.table(["I"], []).shape) == ((0, 1), (1, 0))


def test_top_and_bits_per_character():
    model = lm.fit(SAM, "word", smoothing=lm.AddAlpha(0))
    assert model.top(after="I", n=2) == [("am", pytest.approx(2 / 3)), ("do", pytest.approx(1 / 3))]
    assert len(model.top(n=99)) == len(model.vocabulary)
    assert model.score(["I am Sam"]).bits_per_character == pytest.approx(math.log2(9) / 8)


def test_a_unit_learns_from_the_training_part_alone(monkeypatch):
    class CommonLetters(units.Characters):
        taught: ClassVar = []

        def learn(self, documents, merges=None):
            self.taught.append(documents)
            learned = CommonLetters()
            learned.commonest = max(documents[0], key=documents[0].count)
            return learned

        def cut(self, documents):
            return super().cut(["".join(c if c == self.commonest else "-" for c in each) for each in documents])

    monkeypatch.setitem(UNITS, "common", CommonLetters())
    dataset = lm.Dataset.prepare(lm.Split(["AAB"], ["bbba"], []), lm.Tokeniser("common", lowercase=True))
    assert CommonLetters.taught == [["aab"]]
    assert dataset.validation.excerpt(1, 5, 0).focus == list("---a")


def test_a_scored_text_is_not_kept_alive_by_the_model():
    model = lm.fit(SAM)
    text = Text(["ham"], model.vocab)
    assert model.events(text) is model.using(smoothing=lm.AddAlpha(3)).events(text)
    gc.disable()
    try:
        events = weakref.ref(model.events(text))
        del text
        assert events() is None
    finally:
        gc.enable()


def test_changing_a_row_does_not_change_the_model():
    model = lm.fit(SAM, order=2, smoothing=lm.WittenBell())
    for after in ("z", "a", "z", "a"):
        row = model.distribution(after)
        assert row.sum() == pytest.approx(1)
        row[:] = np.nan
