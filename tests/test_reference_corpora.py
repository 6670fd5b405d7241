"""Published and independently measured figures on public texts."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import lm
from lm.ngram.diagnostics import possible_contexts
from lm.ngram.explaining import explain
from lm.text.splitting import count_repeats


def every_tenth_held_out(path):
    lines = lm.read_documents(path, by="line")
    return [line for number, line in enumerate(lines, 1) if number % 10], lines[9::10]


def test_the_articles_claims_about_alice(corpora):
    (book,) = lm.read_documents(corpora / "alice.txt", by="file")
    model = lm.fit([book], smoothing=lm.AddAlpha(0), markers=False, unknown=False, alphabet=lm.SIMPLE_ALPHABET)
    kept = "".join(
        character for character in book.replace("’", "'").replace("‘", "'") if character in lm.SIMPLE_ALPHABET
    )
    text = model.generate(seed=1, max_tokens=20_000).text
    assert set(pairwise(text)) <= set(pairwise(kept))
    assert model.probability("u", after="q") > 0.99
    ours, theirs = Counter(text), Counter(kept)
    assert sum(abs(ours[c] / len(text) - theirs[c] / len(kept)) for c in theirs) / 2 < 0.03
    word_lengths = [np.mean([len(word) for word in each.split()]) for each in (text, kept)]
    assert word_lengths[0] == pytest.approx(word_lengths[1], rel=0.05)


def test_the_articles_table_sizes():
    assert possible_contexts(len(lm.SIMPLE_ALPHABET), 2) == 4900
    assert possible_contexts(len(lm.SIMPLE_ALPHABET), 20) == pytest.approx(7.98e36, rel=1e-3)


def test_names_bigram(corpora):
    names = lm.read_documents(corpora / "names.txt", by="line")
    model = lm.fit(names, smoothing=lm.AddAlpha(0), unknown=False)
    vocabulary = model.vocab
    assert (len(model.vocabulary), model.training.event_count) == (27, 228_146)
    assert model.score(names).loss == pytest.approx(2.454014, abs=5e-7)
    assert model.using(smoothing=lm.AddAlpha(1)).score(names).loss == pytest.approx(2.454577, abs=5e-7)
    assert explain(model, (vocabulary.id_of("n"),), vocabulary.eos)[0].count == 6763
    assert explain(model, (vocabulary.bos,), vocabulary.id_of("a"))[0].count == 4410


PUBLISHED_GRID = {
    0.03: [(2.1843, 2.2443), (1.8703, 2.1376), (1.4955, 2.3540)],
    0.1: [(2.1870, 2.2401), (1.9028, 2.1118), (1.6335, 2.2814)],
    0.3: [(2.1935, 2.2404), (1.9677, 2.1269), (1.8610, 2.3210)],
    1: [(2.2117, 2.2521), (2.1006, 2.2114), (2.2132, 2.4903)],
}


def test_names_grid_published_by_eureka_labs(corpora):
    train, val, test = ((corpora / "names-split" / f"{part}.txt").read_text() for part in ("train", "val", "test"))
    counted = lm.fit([train], markers=False, unknown=False)

    def loss(stream, order, alpha):
        return counted.using(order=order, smoothing=lm.AddAlpha(alpha)).score([stream]).token_losses[order - 1 :].mean()

    for alpha, row in PUBLISHED_GRID.items():
        for order, expected in enumerate(row, start=3):
            assert (loss(train, order, alpha), loss(val, order, alpha)) == pytest.approx(expected, abs=6e-5)
    assert min((loss(val, n, alpha), n, alpha) for n in (3, 4, 5) for alpha in PUBLISHED_GRID)[1:] == (4, 0.1)
    assert loss(test, 4, 0.1) == pytest.approx(2.10637, abs=6e-6)
    assert count_repeats(test.split(), train.split()) == 159


@pytest.mark.parametrize(
    ("name", "unit", "order", "perplexity"),
    [
        ("shakespeare", "whitespace", 2, 448.8450),
        ("shakespeare", "whitespace", 3, 434.7046),
        ("shakespeare", "whitespace", 5, 433.7114),
        ("shakespeare", "char", 3, 6.985124),
        ("shakespeare", "char", 6, 3.999411),
        ("names", "char", 4, 7.777088),
    ],
)
def test_kneser_ney_matches_kenlm(corpora, name, unit, order, perplexity):
    training, held_out = every_tenth_held_out(corpora / f"{name}.txt")
    assert lm.fit(training, unit, order, lm.KneserNey()).score(held_out).perplexity == pytest.approx(perplexity, 1e-5)


def test_kneser_ney_matches_kenlm_on_three_lines():
    model = lm.fit(["a b", "a c", "b"], "whitespace", 2, lm.KneserNey())
    assert model.probability("a") == pytest.approx(0.425)
    assert model.score(["a z"]).perplexity == pytest.approx(5.609069, rel=1e-6)


@pytest.mark.parametrize(
    ("method", "loss"),
    [
        (lm.AddAlpha(0.1), 2.091386),
        (lm.JelinekMercer(0.7), 2.086875),
        (lm.WittenBell(), 2.067880),
        (lm.AbsoluteDiscount(0.75), 2.080190),
    ],
)
def test_other_methods_on_names(corpora, method, loss):
    training, held_out = every_tenth_held_out(corpora / "names.txt")
    assert lm.fit(training, "char", 4, method).score(held_out).loss == pytest.approx(loss, abs=5e-7)


@pytest.mark.parametrize(
    ("name", "unit", "order", "least_gain"),
    [("names", "char", 6, 0.003), ("frankenstein", "char", 8, 0.005), ("frankenstein", "word", 4, 0.005)],
)
def test_tuned_kneser_ney_beats_kenlms_estimate_on_test_text(corpora, name, unit, order, least_gain):
    parts = lm.split(lm.read_documents(corpora / f"{name}.txt", by="line"))
    model = lm.fit(parts.training, unit, order, lm.KneserNey())
    gain = 1 - math.exp(lm.tune(model, parts.validation).score(parts.test).loss - model.score(parts.test).loss)
    print(f"test perplexity falls by {gain:.2%}")
    assert gain > least_gain
