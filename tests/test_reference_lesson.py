"""The figures printed in the lesson's worked example."""

import math
from pathlib import Path

import numpy as np
import pytest

import lm
from lm.decoding import entropy, temper
from lm.experiments.monte_carlo import monte_carlo
from lm.ngram.explaining import SmoothedRow

DATA = Path(__file__).parent.parent / "data"
TRAINING, TEST = (lm.read_documents(DATA / f"lesson-{part}.txt", by="line") for part in ("training", "test"))
FITTED = np.array([0.6, 0.3, 0.1])


def lesson_model(order=2):
    return lm.fit(TRAINING, "whitespace", order, lm.AddAlpha(0.5), unknown=False)


def categorical(observations, alpha):
    return lm.fit([observations], order=1, smoothing=lm.AddAlpha(alpha), markers=False, unknown=False)


def test_maximum_likelihood_and_its_held_out_loss():
    fitted, uniform = categorical("aaaaaabbbc", 0), categorical("abc", 0)
    assert fitted.distribution() == pytest.approx(FITTED)
    scores = [model.score(["abccba"]) for model in (fitted, uniform)]
    assert [(round(s.loss, 3), round(s.perplexity, 3)) for s in scores] == [(1.339, 3.816), (1.099, 3.0)]


def test_smoothing_an_unseen_category():
    row = SmoothedRow.of_counts(np.array([4, 1, 0]), lm.AddAlpha(0.5))
    assert row.before == pytest.approx([0.8, 0.2, 0])
    assert row.after.round(3).tolist() == [0.692, 0.231, 0.077]
    assert -math.log(row.unseen_mass) == pytest.approx(2.5649493574615367)
    assert row.data_weight == pytest.approx(5 / 6.5)
    assert SmoothedRow.of_counts(np.array([8, 2, 0]), lm.AddAlpha(1)).after == pytest.approx(np.array([9, 3, 1]) / 13)


def test_independent_draws():
    sample = categorical("aaaaaabbbc", 0).generate(seed=2026, max_tokens=12)
    assert sample.ids == (0, 1, 0, 0, 0, 1, 2, 0, 1, 0, 2, 2)


def test_monte_carlo_frequencies_and_standard_errors():
    check = monte_carlo(FITTED, 10_000, seed=21)
    assert check.frequencies.tolist() == [0.5935, 0.3052, 0.1013]
    assert check.standard_errors.round(4).tolist() == [0.0049, 0.0046, 0.003]
    random = np.random.default_rng(7)
    checks = [monte_carlo(FITTED, draws, random) for draws in (100, 1_000, 10_000)]
    assert [(c.frequencies[0], c.standard_errors[0].round(4)) for c in checks] == [
        (0.63, 0.049),
        (0.606, 0.0155),
        (0.5921, 0.0049),
    ]


@pytest.mark.parametrize(
    ("temperature", "expected", "nats", "ratio"),
    [(0.5, [0.783, 0.196, 0.022], 0.594, 4), (1, [0.6, 0.3, 0.1], 0.898, 2), (2, [0.473, 0.334, 0.193], 1.038, 2**0.5)],
)
def test_temperature(temperature, expected, nats, ratio):
    tempered = temper(FITTED, temperature)
    assert tempered.round(3).tolist() == expected
    assert round(entropy(tempered), 3) == nats
    assert tempered[0] / tempered[1] == pytest.approx(ratio)


def test_vocabulary_and_the_row_for_data():
    model = lesson_model()
    assert " ".join(model.vocabulary) == "data explain generate guide improves learning models support <eos>"
    assert model.training.event_count == 24
    assert model.distribution("data") * 9.5 == pytest.approx([0.5, 0.5, 0.5, 1.5, 0.5, 0.5, 0.5, 2.5, 2.5])
    assert model.probability("support", after="data") == model.probability("<eos>", "data") == pytest.approx(2.5 / 9.5)


@pytest.mark.parametrize(
    ("order", "expected"), [(1, (1.975588, 1.994420, 7.347943)), (2, (1.381290, 1.815518, 6.144257))]
)
def test_losses(order, expected):
    model = lesson_model(order)
    test = model.score(TEST)
    assert (model.score(TRAINING).loss, test.loss, test.perplexity) == pytest.approx(expected, abs=5e-7)


def test_one_sentence():
    log_probability = lesson_model().score(["data support models"]).log_probability
    assert (round(log_probability, 4), round(math.exp(log_probability), 6)) == (-5.1237, 0.005954)


def test_five_generated_sentences():
    model, random = lesson_model(), np.random.default_rng(8670)
    samples = [model.generate(random, max_tokens=15) for _ in range(5)]
    assert [sample.text for sample in samples] == [
        "data",
        "",
        "data guide learning support improves generate support support",
        "learning data generate generate",
        "learning",
    ]
    assert {sample.stop_reason for sample in samples} == {"eos"}
