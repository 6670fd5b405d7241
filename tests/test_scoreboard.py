"""Bits per character, the page that ranks models by it, and the page that shows merges."""

import math

import numpy as np
import pytest

import lm
from lm.experiments.ruler import LONGEST_DOCUMENT, Discard, Ruler, Uniform, discards
from ngram_explorer.paths import DATA
from ngram_explorer.results.transformer import HOW_TO_ADD
from ngram_explorer.views.scoreboard import YOURS, Standings
from tests.visits import cell, paste, press, trained, visit_to, words_in

STORIES = lm.read_documents(DATA / "stories.txt")
CHARACTERS = lm.Tokeniser()


def measured(model, documents):
    ruler = Ruler(documents, CHARACTERS, 10**6)
    return ruler.per_character(ruler.bits(model, model.encode(ruler.documents)))


@pytest.mark.parametrize("unit", ["char", "subword"])
def test_the_ruler_is_the_score_in_bits_per_character(unit):
    model = lm.fit(STORIES, unit, 3, lm.KneserNey())
    found = measured(model, STORIES[:200])
    assert found.estimate == pytest.approx(model.score(STORIES[:200]).bits_per_character)
    assert found.low < found.estimate < found.high


def test_ends_and_unknown_characters_are_paid_for():
    uniform = Uniform(lm.fit(["ab"]).vocab, 0)  # a, b, <eos> and <unk>: two bits an event
    assert measured(uniform, ["ab", "a"]).estimate == pytest.approx(5 * 2 / 3)
    assert measured(uniform, ["aé"]).estimate == pytest.approx((3 * 2 + math.log2(0x110000)) / 2)


def test_a_sample_is_seeded_and_a_long_document_is_cut_without_loss():
    first, second = (Ruler(STORIES, CHARACTERS, 2000) for _ in range(2))
    assert first.is_sample
    assert first.documents == second.documents
    assert 1900 < first.lengths.sum() < 2300
    long = " ".join(STORIES[:100]) + "x" * 2500
    whole = Ruler([long], CHARACTERS, 10**6)
    assert not whole.is_sample
    assert "".join(whole.documents) == long
    assert whole.lengths.max() <= LONGEST_DOCUMENT


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, []),
        ({"unit": "subword"}, []),
        ({"lowercase": True, "markers": False}, [Discard.CASE, Discard.ENDS]),
        ({"alphabet": "ab"}, [Discard.CHARACTERS]),
        ({"unit": "word"}, [Discard.UNKNOWN_WORDS, Discard.SPACING]),
    ],
)
def test_what_a_model_throws_away(arguments, expected):
    assert discards(lm.fit(["a b"], **arguments).encode(["a c"])) == expected


@pytest.fixture(scope="module")
def board():
    visit = visit_to("Evaluate", view="scoreboard", prompt="She")
    paste(visit, "\n".join(STORIES[:150]))
    return trained(visit)


def rows_of(visit):
    return {row.name: row for row in Standings(visit.experiment).rows}


def test_every_model_has_its_figures_and_they_are_those_of_lm(board):
    rows, data = rows_of(board), board.experiment.data
    bits = {name: row.interval.estimate for name, row in rows.items() if name != YOURS}
    assert len(bits) == 7
    assert list(bits.values()) == sorted(bits.values())
    assert bits["Uniform"] > bits["Unigram"] > bits["Bigram"] > bits["Kneser-Ney, characters"]
    assert bits["Network + counts"] <= min(bits["Network"], bits["Kneser-Ney, characters"]) + 1e-6
    training, held_out = data.training.documents, data.held_out_text.documents
    tuned = lm.tune(lm.fit(training, "subword", 5, lm.KneserNey()), held_out)
    assert bits["Kneser-Ney, subwords"] == pytest.approx(tuned.score(held_out).bits_per_character)
    assert all(row.time.startswith("trained in") for name, row in rows.items() if name not in ("Uniform", YOURS))
    assert cell(board, "board").data()["text"].str.startswith("She").tolist() == [True] * 8
    assert HOW_TO_ADD in cell(board, "board").note


def test_a_model_that_throws_text_away_is_listed_but_not_ranked(board):
    def is_ranked():
        return YOURS in "".join(cell(board, "chart").figure["layout"]["yaxis"]["ticktext"])

    assert not is_ranked()
    assert "Not ranked: it does not pay for spelling unknown words or spacing." in words_in(cell(board, "board"))
    board.change({"unit": "char"})
    assert is_ranked()
    board.change({"lowercase": True})
    assert not is_ranked()
    board.change({"unit": "word", "lowercase": False})


def test_the_merges_page_tells_what_the_model_then_gets():
    visit = visit_to("Counts", view="merges", merges=200, sentence="The other goat")
    shown, latest, tokens = cell(visit, "shortening"), cell(visit, "latest"), cell(visit, "fusing").data()["token"]
    press(visit, "fusing", "Use these subwords")
    data = visit.experiment.data
    assert [each.value for each in shown.readouts[:2]] == [
        f"{len(data.vocab.types):,}",
        f"{data.training.token_count:,}",
    ]
    assert tokens.tolist() == data.vocab.tokeniser.tokens("The other goat")
    newest = latest.data().iloc[-1]
    assert newest["count"] == data.training.frequencies[data.vocab.id_of(newest["token"])]


def test_a_small_text_runs_out_of_merges_and_says_so():
    visit = visit_to("Counts", view="merges", corpus="lesson")
    assert "no pair occurs twice" in cell(visit, "latest").note


def test_a_learned_model_gets_fewer_merges_and_no_unknown_token():
    visit = visit_to(unit="subword", merges=5000, min_count=3, family="table")
    assert visit.experiment.data.vocab.size == 2000
    assert not np.any(visit.experiment.data.held_out_text.ids == visit.experiment.data.vocab.unk)
