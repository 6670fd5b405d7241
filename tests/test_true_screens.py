"""Nothing is left out, carried over or claimed without the page saying so."""

import re
from itertools import pairwise

import pytest

import lm
from lm.experiments.guessing import choose_positions
from ngram_explorer.arrivals import Role
from ngram_explorer.results.authors import cast_for
from ngram_explorer.results.data import MendableError
from ngram_explorer.views.heatmap import search_contexts
from tests.visits import cell, paste, press, upload, visit_to, words_in

FIVE = "the cat sat on the mat\nthe dog sat on the log\nthe cat saw the dog\n\na dog saw a cat\nthe cat ate the fish"


def test_a_small_text_is_counted_whole_until_a_loss_needs_some_held_out():
    visit = visit_to("Counts", unit="word")
    paste(visit, FIVE)
    visit.change({"context": "the", "token": "cat"})
    assert "The count is 3, out of 8" in words_in(cell(visit, "arithmetic"))
    assert "All 5 lines are counted." in cell(visit, "heatmap").note
    assert [line[0].text for line in cell(visit, "places").lines] == ["line 1", "line 3", "line 6"]

    visit.open("Evaluate", {})
    with pytest.raises(MendableError, match="none is held out"):
        visit.view.panel(visit.experiment)
    visit.open("Playground", {})
    press(visit, "loss", "Hold some out")
    assert "Held-out" in words_in(cell(visit, "loss"))
    visit.open("Counts", {})
    assert "Counted: 3 of 5 lines; the rest is held out." in cell(visit, "heatmap").note
    lines = FIVE.split("\n")
    for tag, *spans in cell(visit, "places").lines:
        assert "".join(span.text for span in spans) == lines[int(tag.text.split()[1]) - 1]
    press(visit, "places", "Count all of it")
    assert "The count is 3, out of 8" in words_in(cell(visit, "arithmetic"))


def test_validation_can_be_0():
    data = visit_to(corpus="cook", validation_percent=0).experiment.data
    assert list(data.parts) == ["training", "test"]
    assert data.nothing_held_out().changes["validation_percent"] == 10


@pytest.mark.parametrize("cut", ["sentence", "paragraph", "file"])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_places_are_the_users_own_lines_however_the_text_is_cut(cut, unit):
    lines = [
        f"and the {'zebra' if n % 9 == 4 else 'horse'} walked on, for a mile or two, past gate number {n}"
        for n in range(300)
    ]
    lines = [f"{line}.\n\nThen" if n % 7 == 6 else line for n, line in enumerate(lines)]
    text = "\n".join(lines)
    visit = visit_to("Counts", unit=unit)
    paste(visit, text)
    visit.change({"cut": cut, "context": "z" if unit == "char" else "zebra"})
    numbers = [int(line[0].text.split()[1]) for line in cell(visit, "places").lines]
    assert len(numbers) == 12
    assert all("zebra" in text.split("\n")[number - 1] for number in numbers)


def pick(visit, token):
    bars = cell(visit, "tempered")
    visit.change(bars.clicks["x"][bars.figure["layout"]["meta"]["x"].index(token)])


def test_a_pick_lapses_with_the_text_before_it():
    visit = visit_to("Generate", corpus="lesson", step=1)
    pick(visit, "support")
    assert "you picked “support”" in cell(visit, "landing").title
    visit.change({"temperature": 1.01})
    assert "you picked" in cell(visit, "landing").title
    visit.change({"alpha": 1000, "top_k": 0, "temperature": 100})
    assert cell(visit, "text").lines[0][0].text != "data"
    assert "you picked" not in cell(visit, "landing").title

    visit = visit_to("Generate", corpus="lesson", prompt="data")
    pick(visit, "⟨eos⟩")
    assert "you picked ⟨eos⟩" in words_in(cell(visit, "text"))
    visit.change({"prompt": "models"})
    assert "picked" not in words_in(cell(visit, "text")) + cell(visit, "landing").title


@pytest.mark.parametrize("seed", range(6))
def test_the_charts_hold_the_token_that_they_explain(seed):
    visit = visit_to("Generate", unit="word", alpha=0.5, seed=seed)
    drawn = cell(visit, "text").lines[0][0].text
    for name in ("counted", "smoothed", "tempered"):
        assert drawn in cell(visit, name).figure["layout"]["meta"]["x"]


def test_all_methods_says_which_are_tuned():
    visit = visit_to("Smoothing", corpus="cook", view="methods", method="kneser-ney")
    untuned = cell(visit, "numbers").table["Kneser-Ney"].tolist()
    visit.change({"tuned": True})
    assert "Kneser-Ney, tuned" in cell(visit, "numbers").note
    assert cell(visit, "numbers").table["Kneser-Ney"].tolist() != untuned
    visit.change({"method": "add-alpha"})
    assert "Kneser-Ney, strength 0" in cell(visit, "numbers").note
    assert cell(visit, "numbers").table["Kneser-Ney"].tolist() == untuned


def test_an_alphabet_stays_with_its_text_and_says_what_it_drops():
    visit = visit_to(alphabet="letters")
    paste(visit, "今天天气很好。\n我们去公园 OK。")
    assert visit.experiment.data.training.token_count == 16
    visit.change({"alphabet": "letters"})
    assert "“Keep: A to Z and space”, on the Corpus page, drops about 81.2%" in cell(visit, "heatmap").note


def test_adopting_the_best_never_makes_the_loss_worse():
    visit = visit_to("Evaluate", unit="char", method="kneser-ney", order=7, tuned=True)
    grid = cell(visit, "grid")
    assert grid.actions[0].changes is None
    assert (
        "No cell beats the current settings, at 1.299. The best here is 1.361. That is the highest order" in grid.note
    )


def test_neighbouring_copies_are_marked_apart():
    lines = [line for seed in range(5) for line in cell(visit_to("Context", unit="char", seed=seed), "orders").lines]
    pairs = [pair for line in lines for pair in pairwise(line)]
    marked = [[span for span in line if "copied" in span.style] for line in lines]
    assert any(len({span.style for span in spans}) == 2 for spans in marked)
    assert not [pair for pair in pairs if "copied" in pair[0].style and pair[0].style == pair[1].style]
    assert all(re.match(r"Copied from line \d+: ", span.tip) for spans in marked for span in spans)


def test_a_search_moves_the_arithmetic_and_names_an_unknown_word():
    visit = visit_to("Counts", corpus="cook", unit="word", context="of", token="the")
    visit.change({"find_rows": "you"})
    assert re.fullmatch(r"P\(\S+ \| you\) = .*", cell(visit, "arithmetic").title)
    visit.change({"find_rows": "zebra"})
    assert "“zebra” is not in the vocabulary, so it is read as ⟨unk⟩." in cell(visit, "heatmap").note
    visit.open("Generate", {})
    visit.change({"prompt": "zebra"})
    assert "“zebra” is not in the vocabulary" in cell(visit, "text").note


def test_searching_for_contexts():
    visit = visit_to()
    paste(visit, "abab\nac")
    data, (a, b, c) = visit.experiment.data, range(3)
    assert search_contexts(data, 2, 99, "a") == [(data.vocab.bos, a), (b, a)]
    assert search_contexts(data, 2, 99, "cca") == [(c, c), (c, a)]


def test_who_wrote_it_states_the_size_that_its_models_share():
    visit = visit_to("Who wrote it", unit="word")
    (size,) = {sum(map(len, each.text.documents)) for each in cast_for(visit.settings).authors.training}
    assert f"Each model is trained on {size:,} characters" in cell(visit, "confusion").note


def test_authors_uploaded_one_at_a_time_replace_the_built_in_ones():
    visit = visit_to("Who wrote it")
    upload(visit, ("ann.txt", b"aaa\naab\naba"), role=Role.AUTHORS)
    with pytest.raises(lm.InputError, match="only author so far"):
        visit.view.panel(visit.experiment)
    upload(visit, ("bob.txt", b"bbb\nbba\nbab"), role=Role.AUTHORS)
    assert cast_for(visit.settings).names == ["ann.txt", "bob.txt"]


def test_a_game_never_opens_on_nothing_and_ends_with_a_result():
    visit = visit_to("Guess", corpus="names")
    text = visit.experiment.data.held_out_text
    assert all(text.ids[at - 1] != text.vocab.bos for seed in range(9) for at in choose_positions(text, 20, seed))
    visit.change({"guesses": " ".join("q" * 20), "round": 19})
    assert re.search(r"Game over. The model wins, \d+ to 0\.", words_in(cell(visit, "question")))


@pytest.mark.parametrize(("unit", "is_apart"), [("word", True), ("char", False)])
def test_the_token_to_guess_stands_apart_only_if_it_is_a_word(unit, is_apart):
    for guesses in ("", "a"):
        *before, _ = cell(visit_to("Guess", unit=unit, guesses=guesses), "question").lines[0]
        assert "".join(span.text for span in before).endswith(" ") == is_apart


def test_a_guess_with_the_other_apostrophe_is_right():
    visit = visit_to("Guess", unit="word")
    paste(visit, "the dog’s\n" * 200)
    text = visit.experiment.data.held_out_text
    visit.change({"game": next(s for s in range(99) if text.token_at(choose_positions(text, 20, s)[0]) == "dog’s")})
    (entry,) = visit.view.controls(visit.experiment)
    visit.change(entry.submit(visit.experiment, "dog's"))
    assert "The class 1" in words_in(cell(visit, "score"))


def test_a_rare_token_gets_enough_digits_to_tell_its_edges_apart():
    visit = visit_to("Generate", corpus="names", unit="word", temperature=100, prompt="zzz")
    edges = set()
    for seed in range(8):
        visit.change({"seed": seed})
        draw, low, high = re.findall(r"\d\.\d+", cell(visit, "landing").title)
        assert float(low) <= float(draw) <= float(high)
        assert low != high
        edges.add(len(low))
    assert max(edges) > len("0.1234")
