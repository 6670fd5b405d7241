"""Seeded property tests against the dictionary implementation in oracle.py."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lm
from lm.arrays import sort_together
from lm.ngram.explaining import SmoothedRow, explain
from lm.ngram.index.counts import Counts
from tests.oracle import Oracle

corpus = st.lists(st.text("abc ", max_size=14), min_size=1, max_size=8).filter(any)
held_out = st.lists(st.text("abcz", max_size=12), min_size=1, max_size=3).filter(any)
orders = st.integers(1, 10)
METHODS = [
    lm.AddAlpha(0),
    lm.AddAlpha(0.3),
    lm.JelinekMercer(0.6),
    lm.JelinekMercer(1),
    lm.WittenBell(),
    lm.AbsoluteDiscount(0.75),
    lm.KneserNey(),
    lm.KneserNey(strength=1.5),
]
every_method = pytest.mark.parametrize("method", METHODS, ids=repr)


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.integers(0, 2), max_size=25), min_size=1, max_size=6),
    orders,
    st.sampled_from([3, 100, 1000, 70_000, 2**21]),  # the width of the ids chooses the way of counting
    st.booleans(),
)
def test_counts_match_naive_counting(documents, order, boundary, markers):
    documents = [[boundary - 1 - token for token in document] for document in documents]
    counts = Counts(np.array([token for document in documents for token in (boundary, *document)]), boundary, markers)
    counts.level(order)
    for n in range(1, order + 1):
        sequences = [[boundary] * markers + document for document in documents]
        expected = Counter(tuple(s[at : at + n]) for s in sequences for at in range(len(s) - n + 1))
        if n == 1 and markers:
            expected[(boundary,)] = 0
        level = counts.level(n)
        grams = list(map(tuple, counts.token_ids(n, np.arange(len(level))).tolist()))
        assert list(zip(grams, level.counts.tolist(), strict=True)) == sorted(expected.items())
        if n > 1:
            assert counts.token_ids(n - 1, counts.suffixes(n)).tolist() == [list(gram[1:]) for gram in grams]


@every_method
@given(corpus, held_out, orders, st.booleans(), st.booleans())
def test_scores_match_the_oracle(method, documents, held_out, order, markers, unknown):
    oracle = Oracle(documents, order, method, markers, unknown)
    model = lm.fit(documents, order=order, smoothing=method, markers=markers, unknown=unknown)
    for text, encoded in ((held_out, held_out), (documents, model.training)):
        expected = [oracle.probability(*event) for document in text for event in oracle.events(document)]
        score = model.score(encoded)
        assert np.exp(-score.token_losses) == pytest.approx(expected, abs=1e-12)
        assert score.loss == pytest.approx(-np.log(expected).mean() if all(expected) else math.inf)


@every_method
@given(corpus, st.text("abcz", max_size=11), orders, st.booleans(), st.booleans())
def test_rows_sum_to_one(method, documents, after, order, markers, unknown):
    model = lm.fit(documents, order=order, smoothing=method, markers=markers, unknown=unknown)
    row = model.distribution(after)
    assert (row >= 0).all()
    if method == lm.AddAlpha(0) and not row.any():
        assert model.generate(prompt=after).stop_reason == "dead end"
    else:
        assert row.sum() == pytest.approx(1)


@pytest.mark.parametrize("method", [*METHODS, lm.StupidBackoff()], ids=repr)
@given(corpus, st.text("abc", max_size=11), orders, st.booleans())
def test_heatmap_sampler_scorer_and_arithmetic_agree(method, documents, after, order, markers):
    model = lm.fit(documents, order=order, smoothing=method, markers=markers)
    oracle = Oracle(documents, order, method, markers)
    history = model.vocab.history(after)
    context = tuple(history[max(0, len(history) - order + 1) :])
    token = model.vocabulary[0]
    oracle_context, _ = list(oracle.events(after + token))[len(after)]
    expected = [oracle.probability(oracle_context, each) for each in oracle.vocabulary]

    assert model.rows([(), context], range(len(model.vocabulary)))[1] == pytest.approx(expected)
    assert model.distribution(after) == pytest.approx(expected)
    assert SmoothedRow.of_context(model, context).after == pytest.approx(expected)
    top = explain(model, context, 0)[0]
    assert top.probability == pytest.approx(expected[0])
    assert (top.kept + top.reserved * top.lower) / top.total == pytest.approx(expected[0])
    if method.sums_to_one:
        assert math.exp(-model.score([after + token]).token_losses[len(after)]) == pytest.approx(expected[0])
    if any(expected):
        drawn = model.generate(seed=len(after), prompt=after, max_tokens=1)
        edges = np.append(0, np.cumsum(expected)) / sum(expected)
        assert edges[drawn.ids[0]] <= drawn.draws[0] < edges[drawn.ids[0] + 1]


@every_method
@given(corpus, held_out, orders, st.randoms(use_true_random=False))
def test_document_order_does_not_matter(method, documents, held_out, order, random):
    first, second = (
        lm.fit(each, order=order, smoothing=method).score(held_out).token_losses
        for each in (documents, random.sample(documents, len(documents)))
    )
    assert first.tolist() == second.tolist()


@every_method
def test_sampled_documents_come_up_as_often_as_they_are_scored(method):
    model = lm.fit(["ab", "abb", "ba", "a", "ab"], order=3, smoothing=method, unknown=False)
    random, draws = np.random.default_rng(5), 1500
    samples = [model.generate(random, max_tokens=4) for _ in range(draws)]
    frequencies = Counter(sample.text for sample in samples if sample.stop_reason == "eos")
    for document in ("", "a", "b", "ab", "ba", "abb", "aa"):
        p = math.exp(model.score([document]).log_probability)
        assert abs(frequencies[document] / draws - p) <= 4 * math.sqrt(p * (1 - p) / draws)


@given(corpus, held_out, st.integers(1, 4))
def test_counting_deeper_leaves_lower_orders_unchanged(documents, held_out, order):
    model = lm.fit(documents, order=order, smoothing=lm.KneserNey())
    before = model.score(held_out).loss
    model.using(order=10).score(held_out)
    assert model.using(order=order).score(held_out).loss == before


@given(st.lists(st.integers(0, 2**62), max_size=20) | st.lists(st.integers(0, 5), max_size=20))
def test_sorting_takes_passengers_along_whether_or_not_they_fit_the_key(keys):
    ordered, places = sort_together(np.array(keys, dtype=np.int64), np.arange(len(keys), dtype=np.int32))
    assert list(zip(ordered.tolist(), places.tolist(), strict=True)) == sorted(zip(keys, range(len(keys)), strict=True))
