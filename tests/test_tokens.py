import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm.spelling import spell, unspell
from lm.text.tokens import UNITS
from lm.text.vocabulary import Marker
from lm.text.words import words_and_signs

short_and_long = pytest.mark.parametrize("padding", [0, 3000])  # they are cut in different ways


@pytest.mark.parametrize(
    ("tokeniser", "text", "tokens"),
    [
        (lm.Tokeniser("char"), "e\u0301 😀", ["é", " ", "😀"]),
        (lm.Tokeniser("word"), "'Don’t,' she said.", ["'", "Don’t", ",", "'", "she", "said", "."]),
        (lm.Tokeniser("word"), "किताब كَتَبَ дом", ["किताब", "كَتَبَ", "дом"]),
        (lm.Tokeniser("whitespace", lowercase=True), " A,\tb\u00a0C \n", ["a,", "b", "c"]),
        (lm.Tokeniser("char", alphabet="ab]-^"), "a c]b-^", ["a", "]", "b", "-", "^"]),
        (lm.Tokeniser("word", alphabet="ab"), "abc ba, c", ["ab", "ba"]),
    ],
)
def test_tokens(tokeniser, text, tokens):
    assert tokeniser.tokens(text) == tokens


@short_and_long
@given(st.lists(st.text("ab \t\n\u2003é\x00", max_size=8), max_size=5))
def test_whitespace_tokens_are_those_of_str_split(padding, documents):
    documents = [" " * padding, *documents]
    cut = lm.Tokeniser("whitespace").cut(documents)
    assert [cut.types[code] for code in cut.codes] == [token for document in documents for token in document.split()]
    assert cut.lengths.tolist() == [len(document.split()) for document in documents]
    assert cut.types == sorted(set(cut.types))


@short_and_long
@given(st.lists(st.text("a1_'’,-\u0301\u0600é猫 \n\t\x00", max_size=10), max_size=4))
def test_words_are_those_of_each_piece_on_its_own(padding, documents):
    documents = [" " * padding, *documents]
    cut = UNITS["word"].cut(documents)
    expected = [[word for piece in each.split() for word in words_and_signs(piece)] for each in documents]
    assert [cut.types[code] for code in cut.codes] == [word for each in expected for word in each]
    assert cut.lengths.tolist() == list(map(len, expected))


def test_text_that_looks_like_a_marker_is_an_ordinary_token():
    model = lm.fit(["a <eos> b", "<bos> <unk>"], "whitespace", smoothing=lm.AddAlpha(0))
    assert [isinstance(token, Marker) for token in model.vocabulary] == [False] * 5 + [True] * 2
    assert (model.probability("<eos>", after="a"), model.probability(lm.EOS, after="a")) == (1, 0)
    assert model.generate(prompt="a").text == "a <eos> b"


def test_rare_tokens_become_unknown():
    model = lm.fit(["a a b c"], "word", order=1, smoothing=lm.AddAlpha(0), min_count=2)
    assert model.vocabulary == ["a", "<eos>", "<unk>"]
    assert model.probability("zebra") == pytest.approx(2 / 5)
    assert model.score(["a b"]).unknown_rate == 0.5


def test_a_closed_vocabulary_names_the_token_it_cannot_score():
    score = lm.fit(["a b"], "word", unknown=False).score(["b", "a zebra b"])
    assert score.loss == score.perplexity == float("inf")
    event = score.first_impossible
    assert (event.context, event.token, event.known, score.impossible_count) == (("a",), "zebra", False, 1)


@given(st.text(min_size=1) | st.sampled_from(["<s>", "</s>", "<unk>", "%20", " ", "a\x1c"]))
def test_spelling_is_reversible_and_free_of_whitespace(token):
    assert spell(token).split() == [spell(token)]
    assert unspell(spell(token)) == token
    assert not isinstance(unspell(spell(token)), Marker)


@pytest.mark.parametrize("unit", ["word", "whitespace"])
def test_whitespace_at_the_very_end_is_no_token_whatever_was_in_memory_before(unit):
    for length in range(1, 200):
        pa.array([b"\x80" * 256] * 4, pa.large_binary())  # freed at once, for the next array to reuse
        assert lm.Tokeniser(unit).tokens(" " * 3000 + "a" * length + " b ") == ["a" * length, "b"]


def test_fitting_and_scoring_do_not_wait_for_pandas():
    script = """
import sys, lm
for unit in ("char", "word", "whitespace", "subword"):
    lm.fit(["a b, c"] * 999, unit).score(["b  d"] * 999)
print("pandas" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent.parent).strip() == b"False"
