"""The Playground's defaults and marks, Compare, and the textbook's tables."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import lm
from lm.ngram.count_of_counts import count_classes
from lm.ngram.explaining import components, explain, only_by_smoothing
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.content import LOSS_SWITCH
from tests.visits import cell, paste, press, visit_to, words_in

SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


def marked_share(visit):
    experiment = visit.experiment
    samples = [experiment.generate(seed, 40) for seed in range(40)]
    return np.mean(
        [new for s in samples for new in only_by_smoothing(experiment.data.counted, experiment.model.context_length, s)]
    )


@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("order", [2, 3, 6])
def test_the_starting_alpha_seldom_strays_until_the_visitor_sets_their_own(unit, order):
    visit = visit_to(unit=unit, order=order)
    assert marked_share(visit) < 0.1
    assert math.isfinite(visit.experiment.fitted.loss("validation"))
    visit.change({"alpha": 100})
    visit.change({"order": order + 1, "corpus": "cook"})
    assert visit.experiment.model.smoothing == lm.AddAlpha(100)
    assert marked_share(visit) > 0.5


def test_the_first_screen_has_a_u_shaped_held_out_curve_above_the_training_one():
    table = cell(visit_to(), "loss").data().iloc[1:]
    held_out = table["held-out"].tolist()
    assert held_out[0] - 2 > min(held_out) < held_out[-1] - 2
    assert (table["held-out"] - table["training"])[table["alpha"] <= 0.001].min() > 2


def test_exactly_the_tokens_that_never_followed_their_context_are_marked():
    visit = visit_to(corpus="lesson", alpha=2)
    model, lines = visit.experiment.model, cell(visit, "text").lines
    checked = Counter()
    for line in lines:
        so_far = ""
        for span in (span for span in line if span.style != "faint" and span.text != "⟨eos⟩"):
            for word in span.text.split():
                assert (model.count(word, so_far) == 0) == (span.style == "smoothed")
                checked[span.style] += 1
                so_far += f" {word}"
    assert min(checked["smoothed"], checked[""]) > 0


def test_a_tapped_key_extends_the_prompt_and_the_bars_follow():
    visit = visit_to(corpus="lesson", prompt="data")
    keys = cell(visit, "text").box.keys
    assert [key.text for key in keys[:2]] == ["support", "guide"]
    visit.change(keys[0].click)
    assert (visit.settings.draw.prompt, cell(visit, "bars").title) == ("data support", "What comes after “support”")


def test_a_list_of_names_is_read_by_characters():
    visit = visit_to()
    paste(visit, "ann\nbob\ncy")
    assert visit.settings.tokens.unit == "char"


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"method": "kneser-ney"}, "B is lower by"),
        ({"temperature": 2}, "same held-out loss"),
        ({"corpus": "captain"}, "different held-out text"),
        ({"split_seed": 4}, "different held-out text"),
        ({"unit": "char"}, "different tokens"),
        ({"min_count": 2}, "different vocabularies"),
        ({"hold_out": "none"}, "no held-out text"),
    ],
)
def test_compare_gives_the_paired_interval_or_the_reason_for_none(changes, verdict):
    visit = visit_to(corpus="cook")
    before = visit.experiment.fitted.loss("validation")
    visit.pin()
    visit.change(changes)
    visit = visit_to(
        "Evaluate",
        f"v=2&view=compare&{'&'.join(f'{k}={v}' for k, v in ({'corpus': 'cook'} | changes).items())}",
        visit.visitor,
    )
    assert verdict in words_in(cell(visit, "difference"))
    assert cell(visit, "losses").table["Held-out"][0] == before
    press(visit, "a_text", "Unpin")
    assert not visit_to(visitor=visit.visitor).has_pin


def test_every_view_with_a_loss_has_the_switch_and_follows_it():
    with_switch = set()
    for page, view in ((page, view) for page, views in PAGES.items() for view in views):
        visit = visit_to(page, corpus="cook", view=view.name, pinned="v=2&corpus=cook&order=1")
        nats = view.frame(visit.experiment)
        visit.change({"loss_in": "perplexity"})
        if view.frame(visit.experiment) != nats:
            assert LOSS_SWITCH in [each["switch"] for each in nats.values()], view.name
            with_switch.add(view.name)
    assert with_switch >= {"playground", "scores", "compare", "sentence", "learning", "cost", "methods"}
    assert "Held-out 6.144" in words_in(cell(visit_to(corpus="lesson", loss_in="perplexity"), "loss"))
    assert "Held-out 2.619" in words_in(cell(visit_to(corpus="lesson", loss_in="bits"), "loss"))


def test_the_table_has_row_totals_and_reconstituted_counts():
    drawn = cell(visit_to("Counts", corpus="lesson", alpha=1, shade="reconstituted"), "heatmap")
    table = drawn.data().set_index(["context", "next token"])
    assert table.loc["data", "support"][["row total", "reconstituted count"]].tolist() == pytest.approx([5, 3 * 5 / 14])
    assert "data (5)" in drawn.figure["layout"]["meta"]["y"]


@pytest.mark.parametrize("method", [lm.JelinekMercer(0.6), lm.WittenBell(), lm.KneserNey(), lm.AddAlpha(1)], ids=repr)
@pytest.mark.parametrize("after", ["I am", "ham I", "ham zebra"])
def test_the_weighted_sum_is_the_probability(method, after):
    model = lm.fit(SAM, "word", 3, method)
    terms = components(explain(model, model.context_after(after), model.vocab.id_of("Sam")))
    assert sum(each.weight for each in terms) == pytest.approx(1)
    assert sum(each.weight * each.probability for each in terms) == pytest.approx(model.probability("Sam", after))
    if (method, after) == (lm.JelinekMercer(0.6), "I am"):
        assert [each.weight for each in terms] == pytest.approx([0.064, 0.096, 0.24, 0.6])
        assert [each.probability for each in terms[1:]] == pytest.approx([2 / 17, 1 / 2, 1 / 2])


def test_the_count_of_counts_table_matches_plain_counting():
    documents = visit_to(corpus="cook").experiment.data.training.documents
    text, halves = lm.fit(documents, "whitespace").training, lm.split(documents, 0.5, 0)
    first, second = (
        Counter(pair for each in half for pair in pairwise(["<s>", *each.split(), "</s>"]))
        for half in (halves.training, halves.validation)
    )
    scale = first.total() / second.total()
    zeros, *seen = count_classes(text, 2, highest=3)
    assert zeros.members == text.vocab.size**2 - len(first)
    for each in seen:
        members = [pair for pair, count in first.items() if count == each.count]
        higher = sum(count == each.count + 1 for count in first.values())
        assert (each.members, each.good_turing) == (
            len(members),
            pytest.approx((each.count + 1) * higher / len(members)),
        )
        assert each.held_out == pytest.approx(scale * np.mean([second[pair] for pair in members]))
