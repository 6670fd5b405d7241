"""A counting model's own sampler must write what the plain one, which lays out whole rows, writes."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lm
from lm.memo import Recent
from lm.ngram.explaining import only_by_smoothing
from tests.test_properties import METHODS, orders

documents = st.lists(st.text("aaabbcdefghijklm ", max_size=60), min_size=1, max_size=8).filter(any)
decodings = st.builds(
    lm.Decoding,
    st.sampled_from([0, 1e-300, 0.01, 0.05, 0.1, 0.7, 1, 1, 2.5, 100, math.inf]),
    st.sampled_from([None, None, None, None, 1, 3, 40]),
    st.sampled_from([1, 1, 1, 1, 0, 0.6, 0.95]),
)
EXTREMES = [lm.AddAlpha(1e-100), lm.AddAlpha(1e12), lm.JelinekMercer(0), lm.AbsoluteDiscount(0), lm.AbsoluteDiscount(1)]


def plainly(model):
    plain = model.using()
    plain.sampler = partial(lm.Model.sampler, plain)
    return plain


@pytest.mark.parametrize("method", [*METHODS, *EXTREMES, *map(lm.StupidBackoff, (0, 0.4, 1))], ids=repr)
@settings(max_examples=120)
@given(documents, orders, st.booleans(), st.booleans(), decodings, st.text("abz", max_size=3))
def test_the_quick_sampler_writes_what_the_plain_one_does(method, documents, order, markers, unknown, decoding, prompt):
    model = lm.fit(documents, order=order, smoothing=method, markers=markers, unknown=unknown)
    for seed in range(3):
        arguments = {"seed": seed, "max_tokens": 40, "prompt": prompt, **vars(decoding)}
        assert model.generate(**arguments) == plainly(model).generate(**arguments)


@pytest.mark.parametrize("unit", ["word", "char"])
def test_models_that_share_a_book_keep_their_rows_apart(corpora, unit):
    counted = lm.fit(lm.read_documents(corpora / "alice.txt"), unit)
    for method in [*METHODS, lm.AddAlpha(0.001), lm.StupidBackoff()]:
        for model in (counted.using(order=order, smoothing=method) for order in (1, 2, 4, 3)):
            for temperature in (0.05, 0.8, 3):
                assert model.generate(1, temperature) == plainly(model).generate(1, temperature)


def test_backoff_draws_true_where_a_follower_is_far_likelier_in_the_base():
    followers = [chr(0x100 + number) for number in range(40)]
    model = lm.fit(["a" * 500, "x", "xa", *(f"x{each}" for each in followers)], smoothing=lm.StupidBackoff(1))
    for seed in range(20):
        assert model.generate(seed, 0.05, 1, "x") == plainly(model).generate(seed, 0.05, 1, "x")


@given(documents, orders, st.booleans())
def test_a_token_is_marked_if_its_count_is_zero(documents, order, markers):
    model = lm.fit(documents, order=order, markers=markers)
    sample = model.generate(0, max_tokens=20)
    contexts = [model.context(sample.history + sample.ids[:at]) for at in range(len(sample.ids))]
    expected = [model.counted.row(context)[token] == 0 for context, token in zip(contexts, sample.ids, strict=True)]
    assert only_by_smoothing(model.counted, order - 1, sample) == expected


def test_a_generator_gives_one_number_for_each_token_and_a_seed_gives_the_same():
    model = lm.fit(["aaaaaaaaab"], smoothing=lm.AddAlpha(0), markers=False)
    random = np.random.default_rng(5)
    samples = [model.generate(random, prompt="a") for _ in range(3)]
    draws = [draw for sample in samples for draw in sample.draws]
    assert {sample.stop_reason for sample in samples} == {"dead end"}
    assert draws == np.random.default_rng(5).random(len(draws)).tolist()
    endless = model.using(smoothing=lm.AddAlpha(1)).generate(5, max_tokens=200)
    assert list(endless.draws) == np.random.default_rng(5).random(200).tolist()


def test_recent_values_stay_within_their_room_and_one_in_use_is_kept():
    recent = Recent(100)
    recent.keep("in use", "x")
    for key in range(50):
        recent.keep(key, "x", 10)
        assert recent.find("in use")
        assert recent.size <= 100
    assert [key for key in range(40) if recent.find(key)] == []
    assert recent.find(49)
