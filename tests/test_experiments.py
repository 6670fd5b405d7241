"""The Truth lab, the guessing game and attribution."""

import math
from pathlib import Path

import numpy as np
import pytest

import lm
from lm.experiments import truth
from lm.experiments.authors import Authors, accuracy
from lm.experiments.guessing import choose_positions, play
from ngram_explorer.views import populations

TESTS = Path(__file__).parent


def test_a_chains_expected_loss_is_exact():
    population = populations.chain("a 9 1, b 3 7")
    assert population.row_weights == pytest.approx([0.75, 0.25])
    model = np.array([[0.5, 0.5], [0.2, 0.8]])
    expected = population.expected_loss(model)
    (counts,) = population.observe([400_000], seed=0)
    assert expected.loss == pytest.approx(-(counts * np.log(model)).sum() / counts.sum(), abs=0.003)
    assert expected.loss == pytest.approx(expected.entropy + expected.divergence)
    assert population.expected_loss(population.rows).divergence == 0


def test_cycling_and_absorbing_chains():
    assert populations.chain("a 0 1, b 1 0").row_weights == pytest.approx([0.5, 0.5])
    assert populations.chain("a 1 1, b 0 1").row_weights.tolist() == [0, 1]
    with pytest.raises(lm.InputError, match="separate traps"):
        populations.chain("play 8 1 1, win 0 1 0, lose 0 0 1")
    (counts,) = truth.draw_counts(np.array([[0.0, 1], [0, 0]]), np.array([1.0, 0]), [10], seed=0)
    assert counts.tolist() == [[0, 1], [0, 0]]


def test_repeated_fits_scatter_as_theory_says():
    fits = populations.categorical("a 6, b 3, c 1").repeated_fits(size=10, alpha=1, times=3000, seed=0)[:, 0, 0]
    assert (fits.mean(), fits.std()) == pytest.approx((7 / 13, math.sqrt(10 * 0.6 * 0.4) / 13), abs=0.006)


@pytest.mark.parametrize("typed", ["a 1", "a 1, b", "a 1, b -2", "a 0, b 0", "a nan, b 1", "a 1, b 1e999"])
def test_a_bad_population_is_refused(typed):
    with pytest.raises(lm.InputError):
        populations.categorical(typed)


def test_the_model_cannot_score_by_guessing_unk():
    model = lm.fit(["a a b c d"], "word", order=1, min_count=2)
    unknown, known = (play(model, model.encode(["z a"]), position) for position in (1, 2))
    assert (unknown.truth, unknown.truth_rank, unknown.model_guess) == ("z", None, "a")
    assert (known.truth_rank, known.is_right("a"), known.is_right("b")) == (1, True, False)


def test_nine_languages_are_told_apart(corpora):
    texts = [lm.read_documents(path, by="line") for path in sorted((corpora / "udhr").glob("*.txt"))]
    confusion = Authors(texts, lm.Tokeniser("char")).confusion(3, lm.KneserNey())
    assert confusion.shape == (9, 10)
    assert accuracy(confusion) > 0.97


def test_evidence_adds_up_to_the_margin_and_a_tie_has_no_winner():
    authors = Authors([["aab"], ["abb"]], lm.Tokeniser())
    verdict = authors.judge("aaz", 1, lm.AddAlpha(1))
    assert (verdict.winner, verdict.margin) == (0, pytest.approx(2 * math.log(3 / 2)))
    assert verdict.evidence.sum() == pytest.approx(verdict.margin)
    assert authors.judge("z", 1, lm.AddAlpha(0)).winner is None


def test_an_author_with_more_text_gets_no_advantage():
    corpora = [lm.read_documents(TESTS.parent / "data" / name) for name in ("stories.txt", "voice-cook.txt")]
    confusion = Authors(corpora, lm.Tokeniser("word")).confusion(2, lm.AddAlpha(0.5))
    assert min(confusion.diagonal() / confusion.sum(axis=1)) > 0.65


def test_no_round_gives_a_later_one_away():
    text = lm.fit(["abcdef", "ghijkl"]).training
    positions = choose_positions(text, 20, seed=0, openings=True).tolist()
    for document in (0, 1):
        asked = [position for position in positions if text.document_at(position) == document]
        assert (asked, len(asked)) == (sorted(asked), 7)
