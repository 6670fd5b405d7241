"""Splitting, tuning, intervals and diagnostics."""

from pathlib import Path

import numpy as np
import pytest

import lm
from lm.experiments.learning_curve import smaller_texts
from lm.ngram import diagnostics
from lm.ngram.counted import CountedText
from lm.ngram.posterior import dirichlet_intervals
from lm.ngram.transitions import coverage, frequent_contexts, frequent_followers, tally_so_far
from lm.ngram.tuning import loss_and_gradient
from lm.text.splitting import count_repeats

NAMES = lm.read_documents(Path(__file__).parent.parent / "data" / "names.txt", by="line")[:3000]
PARTS = lm.split(NAMES)


def test_a_split_deals_every_document_once_and_follows_its_seed():
    assert sorted(PARTS.training + PARTS.validation + PARTS.test) == sorted(NAMES)
    assert (len(PARTS.validation), len(PARTS.test)) == (300, 300)
    assert lm.split(NAMES) == PARTS != lm.split(NAMES, seed=1)
    assert lm.split(NAMES, validation=0.3).test == PARTS.test
    assert lm.split(NAMES, test=0).validation == lm.split(NAMES, test=0.3).validation == PARTS.validation


@pytest.mark.parametrize("documents", [NAMES, [" ".join(NAMES)]], ids=["documents", "stream"])
def test_a_split_knows_where_each_document_came_from(documents):
    parts = lm.split(documents)
    for part, origins in zip((parts.training, parts.validation, parts.test), parts.origins, strict=True):
        assert all(documents[at].startswith(text, start) for text, (at, start) in zip(part, origins, strict=True))


def test_duplicates_can_be_kept_together():
    apart, together = lm.split(NAMES * 2), lm.split(NAMES * 2, group_duplicates=True)
    assert count_repeats(apart.test, apart.training) > 400
    assert count_repeats(together.test + together.validation, together.training) == 0


def test_a_stream_is_cut_into_contiguous_blocks_between_words():
    stream = " ".join(NAMES)
    parts = lm.split([stream])
    blocks = sorted(parts.training + parts.validation + parts.test, key=stream.index)
    assert "".join(blocks) == stream
    assert len("".join(parts.test)) == pytest.approx(len(stream) / 10, rel=0.1)
    assert set(" ".join(parts.validation).split()) <= set(NAMES)


def test_a_streams_interval_covers_the_luck_of_its_split(corpora):
    stream = lm.read_documents(corpora / "shakespeare.txt", by="file")
    splits = (lm.split(stream, seed=seed) for seed in range(20))
    intervals = [lm.loss_interval(lm.fit(each.training, order=3, markers=False).score(each.test)) for each in splits]
    mean = np.mean([interval.estimate for interval in intervals])
    assert sum(interval.low <= mean <= interval.high for interval in intervals) >= 17


def test_duplicates_that_were_split_together_are_resampled_together():
    model = lm.fit(PARTS.training)
    once, repeated = lm.loss_interval(model.score(PARTS.test)), lm.loss_interval(model.score(PARTS.test * 5), True)
    assert (repeated.units, repeated.low, repeated.high) == pytest.approx((once.units, once.low, once.high))


@pytest.mark.parametrize("documents", [["hello"], ["one", "two"]])
def test_too_little_text_is_all_training(documents):
    assert lm.split(documents) == lm.Split(documents, [], [])


@pytest.mark.parametrize(
    ("method", "grid"),
    [
        (lm.AddAlpha, np.geomspace(1e-3, 10, 50)),
        (lm.JelinekMercer, np.linspace(0, 1, 50)),
        (lm.AbsoluteDiscount, np.linspace(0, 1, 50)),
    ],
)
def test_tuning_is_as_good_as_a_fine_grid(method, grid):
    model = lm.fit(PARTS.training, order=3, smoothing=method())
    best_on_grid = model.events(PARTS.validation).curve(map(method, grid)).min()
    assert lm.tune(model, PARTS.validation).score(PARTS.validation).loss <= best_on_grid + 1e-5


def test_the_kneser_ney_gradient_matches_finite_differences():
    events = lm.fit(PARTS.training, order=3, smoothing=lm.KneserNey()).events(PARTS.validation)
    values = np.tile([0.6, 1.1, 1.4, 0.5], (3, 1))

    def method(values):
        return lm.KneserNey(tuple(map(tuple, values[:, :3])), tuple(values[:, 3]))

    loss, gradient = loss_and_gradient(events, events.evidence(), method(values))
    nudged = events.curve(method(values + 1e-6 * nudge.reshape(3, 4)) for nudge in np.eye(12))
    assert gradient.ravel() == pytest.approx((nudged - loss) / 1e-6, abs=1e-6)


def test_tuning_copes_with_orders_longer_than_any_document():
    model = lm.fit(["ab", "ba", "aa"], order=10, smoothing=lm.KneserNey())
    assert lm.tune(model, ["bb"]).score(["bb"]).loss < model.score(["bb"]).loss


def test_intervals_cover_the_population_loss_when_tokens_are_dependent():
    model = lm.fit(["aaab"], order=1, markers=False)
    population = model.score(["ab"]).loss
    random = np.random.default_rng(0)
    intervals = [lm.loss_interval(model.score([c * 20 for c in random.choice(["a", "b"], 60)])) for _ in range(200)]
    assert 0.9 <= np.mean([interval.low <= population <= interval.high for interval in intervals]) <= 0.99


def test_a_paired_difference_is_tighter_than_either_loss():
    model = lm.fit(PARTS.training)
    first, second = model.score(PARTS.test), model.using(smoothing=lm.AddAlpha(10)).score(PARTS.test)
    paired, alone = lm.difference(first, second), lm.loss_interval(first)
    assert paired.estimate == first.loss - second.loss
    assert paired.high - paired.low < (alone.high - alone.low) / 2
    assert not paired.could_be_zero
    assert lm.difference(first, first).could_be_zero
    with pytest.raises(lm.InputError, match="different tokenisers"):
        lm.difference(first, lm.fit(PARTS.training, unit="word").score(PARTS.test))


def test_streams_are_resampled_in_blocks_and_few_documents_are_flagged():
    stream = lm.loss_interval(lm.fit(PARTS.training, markers=False).score(["".join(NAMES)]))
    assert (stream.unit, stream.units, stream.too_few) == ("blocks", 50, False)
    assert lm.loss_interval(lm.fit(NAMES).score(NAMES[:3])).too_few


def test_dirichlet_intervals_match_posterior_draws():
    draws = np.random.default_rng(0).dirichlet([9, 3, 1], 200_000)
    bounds = dirichlet_intervals(np.array([8, 2, 0]), total=10, size=3, alpha=1)
    assert np.array(bounds) == pytest.approx(np.quantile(draws, [0.025, 0.975], axis=0), abs=0.003)


def test_held_out_loss_falls_along_the_learning_curve():
    model = lm.fit(PARTS.training, order=3)
    texts = smaller_texts(model.training)
    assert texts[-1].token_count == pytest.approx(model.training.token_count / 2, rel=0.03)
    losses = [lm.NgramModel(CountedText(text), 3).score(PARTS.test).loss for text in [*texts, model.training]]
    assert len(losses) == 6
    assert losses == sorted(losses, reverse=True)


def test_contexts_seen_and_unseen():
    model = lm.fit(["abab", "ac"], order=3)
    assert [diagnostics.contexts_seen(model.counted, length) for length in range(3)] == [1, 4, 4]
    assert model.events(["abc"]).unseen_context_share() == 1 / 4


def test_a_frequent_word_with_one_preceder_is_found():
    documents = [f"{word} san francisco {word} glasses" for word in "abcdef"]
    model = lm.fit(documents, "word")
    narrow = diagnostics.versatility(model.counted)[0]
    assert (model.vocabulary[narrow.gram[0]], narrow.count, narrow.preceders) == ("francisco", 6, 1)
    assert model.vocabulary[narrow.usual_preceder] == "san"


def test_choosing_rows_and_columns():
    model = lm.fit(["abab", "ac"], order=3)
    a, b, c, bos = 0, 1, 2, model.vocab.bos
    everything = frequent_contexts(model.counted, 3, 99)
    assert everything == [(a, b), (bos,), (bos, a), (a, c), (b, a)]
    assert frequent_contexts(model.counted, 3, 99, ending=[a]) == [(bos, a), (b, a)]
    assert frequent_followers(model.counted, [(bos, a)], 2).tolist() == [b, c]
    assert coverage(model.counted, everything, range(5)) == 1
    assert coverage(model.counted, [(bos,)], [a]) == 2 / 8
    assert tally_so_far(model.training, 4)[a, b] == 2
