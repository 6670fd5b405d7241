"""The learned table, the network and the mixture."""

import math
import tracemalloc
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pytest

import lm
from lm.neural import network
from lm.neural.cutoff import least_min_count
from lm.neural.embeddings import embedding_maps, neighbours
from lm.neural.examples import Examples, sampled_events
from lm.neural.recipe import parameter_count, shapes
from lm.neural.table import table_step
from lm.neural.training import checkpoint_steps, checkpoints, sampled_loss
from lm.neural.unseen import unseen_contexts
from lm.text.encoded import Text

DATA = Path(__file__).parent.parent / "data"
NAMES = lm.split(lm.read_documents(DATA / "names.txt")[::5])
COOK = lm.split(lm.read_documents(DATA / "voice-cook.txt"))
TRAINING = Text.for_training(NAMES.training)
HELD_OUT = Text(NAMES.validation, TRAINING.vocab)
SMALL = {"context": 4, "embedding": 8, "hidden": 32, "steps": 400}
RECIPE = lm.Recipe.for_text(TRAINING, **SMALL)


@pytest.fixture(scope="module")
def run():
    return list(checkpoints(TRAINING, HELD_OUT, RECIPE))


@pytest.fixture(scope="module")
def learned(run):
    return lm.LearnedModel(TRAINING.vocab, run[-1].weights)


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    recipe = replace(RECIPE, context=3, embedding=2, hidden=4)
    weights = {name: random.normal(size=shape) for name, shape in shapes(recipe, 5).items()}
    contexts, tokens = random.integers(6, size=(9, 3)), random.integers(5, size=9)
    _, gradients = network.backward(weights, contexts, tokens)
    for name, array in weights.items():
        for cell in np.ndindex(array.shape):
            losses = []
            for change in (1e-6, -2e-6):
                array[cell] += change
                losses.append(network.backward(weights, contexts, tokens)[0])
            array[cell] += 1e-6
            assert gradients[name][cell] == pytest.approx((losses[0] - losses[1]) / 2e-6, abs=1e-6)


@pytest.mark.parametrize("alpha", [0, 0.001, 1, 100])
@pytest.mark.parametrize(("markers", "unknown"), [(True, True), (False, True), (True, False), (False, False)])
def test_the_table_converges_to_add_alpha(alpha, markers, unknown):
    table = lm.learn(COOK.training, context=1, hidden=0, alpha=alpha, markers=markers, unknown=unknown)
    counted = lm.fit(COOK.training, smoothing=lm.AddAlpha(alpha), markers=markers, unknown=unknown)
    for after in ["", "ж", *counted.vocab.types]:
        expected = counted.distribution(after)
        assert table.distribution(after) == pytest.approx(expected if expected.any() else 1 / len(expected), abs=1e-5)
    assert table.score(COOK.training).loss == pytest.approx(counted.score(COOK.training).loss, abs=1e-4)


def test_a_table_of_words_converges_too():
    table, counted = lm.learn(COOK.training, "word", hidden=0, alpha=0.01), lm.fit(COOK.training, "word")
    contexts, tokens = [(token,) for token in range(table.vocab.bos + 1)], range(table.vocab.size)
    expected = counted.using(smoothing=lm.AddAlpha(0.01)).rows(contexts, tokens)
    assert np.abs(table.rows(contexts, tokens) - expected).max() < 1e-3


@pytest.mark.parametrize("markers", [True, False])
def test_an_opened_step_is_the_step_that_training_takes(markers):
    text = Text.for_training(NAMES.training, markers=markers)
    recipe = lm.Recipe.for_text(text, hidden=0, alpha=1, steps=12)
    run = list(checkpoints(text, None, recipe))
    assert run[0].training_loss == pytest.approx(math.log(text.vocab.size)) and run[0].held_out_loss is None
    for before, after in pairwise(run):
        for token in (0, text.vocab.unk, text.vocab.bos):
            step = table_step(text, recipe, before.weights, token)
            assert np.array_equal(step.new_logits, after.weights["logits"][token])
            assert np.array_equal(step.new_logits, step.logits - step.step_sizes * step.gradient)
            assert step.targets == pytest.approx((step.counts + 1) / (step.counts + 1).sum())
            assert step.new_probabilities == pytest.approx(
                lm.LearnedModel(text.vocab, after.weights).row((token,)), 1e-5
            )


def test_the_tables_gradient_matches_finite_differences():
    recipe = lm.Recipe.for_text(TRAINING, hidden=0)
    step = table_step(TRAINING, recipe, list(checkpoints(TRAINING, None, recipe))[5].weights, 0)

    def loss(logits):
        return np.log(np.exp(logits).sum()) - step.targets @ logits

    slopes = [(loss(step.logits + h) - loss(step.logits - h)) / 2e-6 for h in np.eye(len(step.logits)) * 1e-6]
    assert step.gradient == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("choices", [{"context": 3, "hidden": 8, "steps": 30}, {"hidden": 0}])
@pytest.mark.parametrize(("markers", "unknown"), [(True, True), (False, True), (True, False), (False, False)])
def test_the_quick_ways_agree_with_rows(choices, markers, unknown):
    documents = ["abcab", "", "b", "cabbac"]
    learned = lm.learn(documents, markers=markers, unknown=unknown, **choices)
    counted = lm.fit(documents, order=3, smoothing=lm.WittenBell(), markers=markers, unknown=unknown)
    for model in (learned, lm.mix(counted, learned, ["abc", "bzb"]), lm.Mixture(learned, counted, 0)):
        text = model.encode(["", "cab", "a", "azbcabca"])
        assert model.token_losses(text) == pytest.approx(lm.Model.token_losses(model, text), abs=1e-5)
        contexts, tokens = [model.context_after(after) for after in ("", "a", "abca", "z")], range(model.vocab.size)
        assert model.rows(contexts, tokens) == pytest.approx(lm.Model.rows(model, contexts, tokens), abs=1e-6)
        assert model.rows(contexts, tokens).sum(axis=1) == pytest.approx(1)
        assert model.generate(seed=1, max_tokens=9).text == model.generate(seed=1, max_tokens=9).text


def test_a_seed_reproduces_a_run_however_often_it_stops(learned):
    same, other = (lm.learn(NAMES.training, seed=seed, **SMALL).distribution("an") for seed in (0, 1))
    assert same == pytest.approx(learned.distribution("an"), abs=1e-6) and same != pytest.approx(other, abs=1e-3)


def test_checkpoints(run, learned):
    steps = [each.step for each in run]
    assert steps == checkpoint_steps(400) and steps[:2] == [0, 1] and steps[-1] == 400 and len(set(steps)) == 48
    assert checkpoint_steps(3) == [0, 1, 2, 3]
    assert run[-1].held_out_loss == pytest.approx(learned.score(HELD_OUT).loss)
    assert run[-1].training_loss == pytest.approx(sampled_loss(learned, TRAINING))
    assert run[-1].held_out_loss < sampled_loss(lm.fit(NAMES.training), HELD_OUT) < run[0].held_out_loss
    assert learned.parameter_count == parameter_count(RECIPE, TRAINING.vocab.size)


def test_every_model_is_measured_on_the_same_sample(learned):
    assert len(set(sampled_events(TRAINING)) & set(TRAINING.event_positions)) == 10_000 < TRAINING.event_count
    in_disguise = lm.Mixture(lm.fit(NAMES.training), learned, 1)
    assert sampled_loss(in_disguise, TRAINING) == pytest.approx(sampled_loss(learned, TRAINING))


@pytest.mark.parametrize(("unit", "rival_order"), [("char", 3), ("word", 1)])
def test_the_defaults_suit_a_small_text(unit, rival_order):
    rival = lm.tune(lm.fit(COOK.training, unit, rival_order), COOK.validation)
    assert lm.learn(COOK.training, unit).score(COOK.validation).loss < rival.score(COOK.validation).loss


def test_an_epoch_has_every_event_once():
    text = Text.for_training(["abcde", "", "fgh"])
    batches = Examples.of(text).batches(4, 2, np.random.default_rng(0))
    tokens = np.concatenate([tokens for _, tokens in islice(batches, 11)])
    assert np.array_equal(np.bincount(tokens, minlength=text.vocab.size), 4 * text.frequencies)


def test_a_long_text_takes_less_memory_to_train_on_than_its_ids():
    text = Text.for_training(["abcdefgh" * 1000] * 2000)
    recipe = lm.Recipe.for_text(text, hidden=8, steps=20)
    assert text.frequencies.any()
    tracemalloc.start()
    *_, last = checkpoints(text, None, recipe, count=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < text.ids.nbytes and last.training_loss < 2


@pytest.mark.parametrize("choices", [SMALL | {"learning_rate": 10}, {"hidden": 0, "learning_rate": 100}])
def test_a_diverging_run_says_so(choices):
    with pytest.raises(lm.DivergenceError, match=r"diverged at step .* Lower the learning rate"):
        lm.learn(NAMES.training, **choices)


@pytest.mark.parametrize(
    "choices",
    [
        *({name: bad} for name in vars(RECIPE) for bad in (-1, "2", math.nan, True)),
        {"steps": 0},
        {"context": 2.5},
        {"hidden": 0, "context": 2},
        {"hidden": 0, "weight_decay": 0.1},
        {"alpha": 1},
        {"hidden": 60_000, "embedding": 4000},
        {"unit": "syllable"},
    ],
    ids=str,
)
def test_bad_arguments_are_refused(choices):
    with pytest.raises(lm.InputError):
        lm.learn(["ab"], **choices)


def test_the_mixture_has_the_best_weight(learned):
    counted = lm.fit(NAMES.training, order=6, smoothing=lm.KneserNey())
    mixed = lm.mix(counted, learned, NAMES.validation)
    assert mixed.weight == lm.mix(counted, learned, HELD_OUT).weight and mixed.context_length == 5
    for weight in (0, mixed.weight - 0.01, mixed.weight + 0.01, 1):
        assert mixed.score(NAMES.validation).loss < lm.Mixture(counted, learned, weight).score(NAMES.validation).loss


def test_what_cannot_be_mixed(learned):
    for other, validation in [
        (lm.fit(["abc"]), ["a"]),
        (lm.fit(NAMES.training, lowercase=True), ["a"]),
        (lm.fit(NAMES.training, smoothing=lm.StupidBackoff()), ["a"]),
        ("model", ["a"]),
        (learned, []),
        (learned, Text.for_training(["abc"])),
    ]:
        with pytest.raises(lm.InputError):
            lm.mix(other, learned, validation)


def test_maps_move_smoothly_and_never_change_afterwards(run):
    weights, tokens = [each.weights for each in run], range(26)
    maps = embedding_maps(weights, tokens)
    assert np.array_equal(maps[:9], embedding_maps(weights[:9], tokens))
    assert np.shape(maps) == (48, 26, 2) and np.linalg.norm(maps, axis=2).max() <= 1
    assert np.linalg.norm(np.diff(maps, axis=0), axis=2).mean(axis=1).max() < 0.15
    assert embedding_maps([{"embeddings": np.ones((3, 1))}], [0])[0].shape == (1, 2)


def test_neighbours_go_by_cosine():
    weights = {"embeddings": np.array([[1.0, 0], [0, 1], [30, 40], [-1, 0], [1, 0]])}
    assert neighbours(weights, 0) == [(2, pytest.approx(0.6)), (1, 0), (3, -1)]
    assert neighbours(weights, 0, 1, among=[0, 1, 3]) == [(1, 0)]


def test_unseen_contexts(learned):
    def contexts(text, positions):
        return [text.context_at(position, 3) for position in positions.tolist()]

    positions = unseen_contexts(TRAINING, HELD_OUT, 3)
    expected = set(contexts(HELD_OUT, HELD_OUT.event_positions)) - set(contexts(TRAINING, TRAINING.event_positions))
    assert sorted(contexts(HELD_OUT, positions)) == sorted(expected)
    assert not len(unseen_contexts(TRAINING, TRAINING, 3))


@pytest.mark.parametrize("size", [10, 100, 1000, 10_000])
def test_the_least_minimum_count(size):
    def text(min_count):
        return Text.for_training(COOK.training, lm.Tokeniser("word"), min_count=min_count)

    least = least_min_count(text(1), size)
    assert text(least).vocab.size <= size and (least == 1 or text(least - 1).vocab.size > size)
    assert least_min_count(text(5), size) == least
