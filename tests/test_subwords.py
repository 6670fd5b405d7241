"""Byte-pair tokens, against a plain implementation and over all of Unicode."""

import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm.text.encoded import Text
from lm.text.subwords import _STRETCHES, BYTES, Subwords, as_bytes
from ngram_explorer.labels import visible
from ngram_explorer.paths import DATA

STORIES = lm.read_documents(DATA / "stories.txt")
MIXED = [*STORIES[:300], "naïve café 你好，世界 👩‍👩‍👧 नमस्ते", "<0xE4> <eos> Ġ\n\n\t  x"] * 2
MODEL = lm.fit(MIXED, unit="subword", merges=400, smoothing=lm.KneserNey())
TOKENISER = MODEL.vocab.tokeniser


@given(st.lists(st.text() | st.sampled_from(["<0xE4>", "<0x", "E4>", "<eos>", "Ġ", " ", "\r\n", "’", "e\u0301"])))
def test_any_text_comes_back_exactly_and_nothing_is_unknown(parts):
    text = "".join(parts)
    assert TOKENISER.join(TOKENISER.tokens(text)) == text
    score = MODEL.score([text])
    assert score.unknown_rate == 0
    assert np.isfinite(score.loss)


def test_every_character_of_unicode_comes_back():
    everything = "".join(chr(point) for point in range(sys.maxunicode + 1) if not 0xD800 <= point < 0xE000)
    cut = TOKENISER.cut([everything])
    spelled = list(map(as_bytes, cut.types))
    assert b"".join(map(spelled.__getitem__, cut.codes.tolist())).decode() == everything


def test_half_a_surrogate_pair_is_refused():
    for attempt in (lambda: lm.fit(["a\ud800"], unit="subword"), lambda: MODEL.score(["a\ud800"])):
        with pytest.raises(lm.InputError, match="surrogate"):
            attempt()


def test_each_merge_is_a_commonest_pair_and_has_its_count():
    text = Text.for_training(["the cat sat on the mat and the other cat sat there aaaaa"] * 2, lm.Tokeniser("subword"))
    unit, words = text.vocab.tokeniser.rules, text.documents[0].replace(" ", "| ").split("|") * 2
    pieces = [list(word) for word in words]
    for rank, (merge, count) in enumerate(zip(unit.merges, unit.merge_counts(text.frequencies), strict=True), start=1):
        pairs = Counter(pair for word in pieces for pair in pairwise(word))
        assert pairs[merge.left, merge.right] == max(pairs.values())
        before = sum(map(len, pieces))
        for word in pieces:
            for at in range(len(word)):
                if word[at : at + 2] == [merge.left, merge.right]:
                    word[at : at + 2] = [merge.token]
        assert before - sum(map(len, pieces)) == count
        assert unit.split(text.documents[0], rank) * 2 == [token for word in pieces for token in word]
    assert list(map(len, pieces)) == [1] * len(words)


@pytest.mark.parametrize("merges", [0, 1, 37, 250])
def test_fewer_merges_are_the_first_of_more(merges):
    fewer = lm.fit(MIXED, unit="subword", merges=merges)
    assert len(fewer.vocabulary) == BYTES + merges + 1
    assert fewer.vocab.tokeniser.rules.merges == TOKENISER.rules.merges[:merges]
    assert fewer.vocab.tokeniser.tokens(STORIES[-1]) == TOKENISER.rules.split(STORIES[-1], merges)


def test_only_the_training_part_is_learned_from():
    parts = lm.Split(["low lower lowest"], ["zzz zzz zzz zzz"], [])
    dataset = lm.Dataset.prepare(parts, lm.Tokeniser("subword"))
    assert dataset.validation.token_count == 15
    assert dataset.validation.unknown_count == 0


def test_tokens_are_readable():
    assert {" the", "\n", "<0xE4>"} <= set(MODEL.vocabulary)
    assert [visible(token) for token in (" the", "\n\n", "\x00\x00")] == ["␣the", "↵↵", "⟨U+0000⟩⟨U+0000⟩"]
    assert "Ġ" not in "".join(lm.fit(STORIES, unit="subword").vocabulary)
    assert MODEL.probability("<0xE4>") == MODEL.distribution()[MODEL.vocabulary.index("<0xE4>")]


def test_bytes_that_make_no_character_are_written_as_one_mark():
    assert TOKENISER.join(["<0xC3>", "<0xA9>", "<0xE4>", "a", "<0xE4>"]) == "é\ufffda\ufffd"


@pytest.mark.parametrize(
    "smoothing", [lm.AddAlpha(0.1), lm.JelinekMercer(), lm.WittenBell(), lm.AbsoluteDiscount(), lm.KneserNey()]
)
def test_every_method_gives_every_token_a_share(smoothing):
    row = MODEL.using(order=3, smoothing=smoothing).distribution("She said")
    assert row.min() > 0
    assert row.sum() == pytest.approx(1)


def test_a_network_learns_subwords_and_mixes_with_counts():
    network = lm.learn(MIXED, unit="subword", merges=400, steps=60)
    mixed = lm.mix(MODEL, network, STORIES[-100:])
    assert mixed.score(STORIES[-100:]).loss <= MODEL.score(STORIES[-100:]).loss + 1e-6


@pytest.mark.parametrize(
    "arguments",
    [{"unit": "word", "merges": 5}, {"unit": "subword", "merges": -1}, {"unit": "subword", "min_count": 2}],
)
def test_arguments_that_do_not_fit_are_refused(arguments):
    with pytest.raises(lm.InputError, match="merges"):
        lm.fit(["a b"], **arguments)


@given(st.lists(st.text("ab1 ,\n\t\u00a0\u3000я", max_size=12), max_size=4))
def test_many_documents_are_cut_as_their_stretches_are_one_by_one(documents):
    unit = Subwords().learn(["ab  ab,  ba \n\n \u00a0 \u3000  я 11\t  "] * 2)
    cut = unit.cut(documents)
    expected = [[token for stretch in _STRETCHES.findall(each) for token in unit.split(stretch)] for each in documents]
    assert [cut.types[code] for code in cut.codes] == [token for each in expected for token in each]
    assert cut.lengths.tolist() == list(map(len, expected))
