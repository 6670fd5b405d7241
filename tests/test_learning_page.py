"""The Learning page, and learned models on the other pages."""

import json

import pytest

import lm
from ngram_explorer.exports.catalogue import EXPORTS
from ngram_explorer.results.data import MOST_LEARNED_TOKENS
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.state.links import to_query
from ngram_explorer.views.catalogue import PAGES
from tests.visits import cell, paste, press, trained, visit_to, wait_for_training, words_in

SMALL = {"corpus": "cook", "steps": 60, "hidden": 16}
END = 10**6


def test_the_table_starts_flat_and_ends_as_the_counted_one():
    visit = visit_to("Learning", corpus="lesson", table_alpha=0.5, context="data")
    assert cell(visit, "learned").data()["probability"].tolist() == pytest.approx([1 / 9] * 81)
    step = cell(visit, "arithmetic").table.set_index("")["support"]
    assert step["target q"] == pytest.approx(2.5 / 9.5)
    assert step["gradient p − q"] == pytest.approx(1 / 9 - 2.5 / 9.5)
    assert step["z − s × (p − q)"] == pytest.approx(-step["step size s"] * step["gradient p − q"])

    visit.change({"table_step": 1})
    assert cell(trained(visit), "arithmetic").table.set_index("")["support"]["logit z"] == step["z − s × (p − q)"]
    visit.change({"table_step": END})
    learned, counted = (cell(trained(visit), name).data()["probability"] for name in ("learned", "target"))
    assert (learned - counted).abs().max() < 0.001


def test_the_last_frame_has_the_loss_that_the_other_pages_and_lm_give():
    visit = trained(visit_to("Learning", view="network", training_step=END, **SMALL))
    last = cell(visit, "losses").data().iloc[-1]
    visit.open("Evaluate", {})
    visit.change({"family": "mixture"})
    scores = cell(trained(visit), "scores").table.set_index("Model")["Held-out"]
    assert [last["held-out"], last["Kneser-Ney"], last["mixture"], last["bigram"]] == pytest.approx(
        scores[["Network", "Kneser-Ney", "Mixture (current)", "Bigram"]].tolist(), abs=1e-5
    )
    data = visit.experiment.data
    alone = lm.learn(data.training.documents, "word", steps=60, hidden=16)
    assert alone.score(data.held_out_text.documents).loss == pytest.approx(scores["Network"], abs=1e-5)


def test_a_step_that_is_not_reached_yet_says_so_and_can_be_stopped():
    visit = visit_to("Learning", view="network", corpus="cook", steps=10**6, training_step=END)
    status = cell(visit, "status")
    assert status.awaits == {"training_step": END}
    press(visit, "status", "Stop here")
    assert not cell(visit, "status").awaits


def test_no_page_shows_a_half_trained_model_as_the_chosen_one():
    visit = visit_to(corpus="cook", family="network", steps=10**6, training_seed=1)
    with pytest.raises(StillTrainingError):
        visit.view.frame(visit.experiment)


def test_a_run_that_diverges_says_so():
    visit = trained(visit_to("Learning", view="network", learning_rate=100, training_step=END, **SMALL))
    assert cell(visit, "status").failed
    assert "learning rate" in words_in(cell(visit, "status"))


def test_another_recipe_or_text_rewinds_the_film():
    visit = visit_to("Learning", view="network", training_step=5, table_step=7)
    visit.change({"hidden": 4})
    assert visit.settings.values(["training_step", "table_step"]) == {"training_step": 0, "table_step": 7}
    visit.change({"corpus": "cook"})
    assert visit.settings["table_step"] == 0


def test_views_of_counts_keep_counting_and_the_choice_comes_back():
    visit = visit_to(family="network", **SMALL)
    visit.open("Counts", {})
    assert isinstance(visit.experiment.model, lm.NgramModel)
    assert "family" not in to_query(visit.settings)
    visit.open("Generate", {})
    assert isinstance(trained(visit).experiment.model, lm.LearnedModel)
    assert "Answer key" in EXPORTS["answer-key.html"](visit.experiment)


def test_a_large_vocabulary_is_cut_for_both_sides_of_a_comparison():
    visit = visit_to("Evaluate", view="compare")
    assert visit.experiment.data.vocab.size > MOST_LEARNED_TOKENS
    visit.pin()
    visit.change({"family": "network", "steps": 20, "hidden": 4})
    assert "B − A has the 95% interval" in words_in(cell(trained(visit), "difference"))
    assert all("min count 2" in cell(visit, side).note for side in ("a_text", "b_text"))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("hello", {"family": "network"}),
        ("a\n" * 12, {"family": "table", "table_alpha": 0, "hold_out": "some", "unknown": False}),
        ("to be or not to be " * 90, {"family": "mixture", "markers": False, "loss_in": "perplexity"}),
        (
            "\n".join(f"<b> a{n} b{n % 3}" for n in range(30)),
            {"family": "mixture", "unknown": False, "hold_out": "some"},
        ),
    ],
    ids=["one word", "one letter", "stream", "closed"],
)
def test_every_view_that_takes_a_learned_model_draws_awkward_texts(text, changes):
    visit = visit_to()
    paste(visit, text)
    visit.change(changes | {"steps": 20, "hidden": 4, "training_step": END, "table_step": END})
    visit.pin()
    drawn = 0
    for page, view in ((page, view) for page, views in PAGES.items() for view in views if "learning" in view.owns):
        visit.open(page, {})
        visit.change({"view": view.name})
        try:
            sent = json.dumps(wait_for_training(view, visit.experiment), allow_nan=False)
        except lm.InputError:
            continue
        drawn += 1
        assert " nan" not in sent
    assert drawn >= 12


def test_what_the_lesson_says_is_so():
    visit = trained(visit_to("Evaluate", unit="char", family="mixture"))
    scores = cell(visit, "scores").table.set_index("Model")["Held-out"]
    assert scores["Mixture (current)"] < scores["Kneser-Ney"] < scores["Network"]
    scores = cell(trained(visit_to("Evaluate", family="mixture")), "scores").table.set_index("Model")["Held-out"]
    assert scores["Mixture (current)"] < scores["Network"] < scores["Kneser-Ney"]

    visit = trained(visit_to("Learning", view="network", unit="char", weight_decay=0, training_step=END))
    losses = cell(visit, "losses").data()
    assert losses["held-out"].iloc[-1] > losses["held-out"].min() + 0.1
    assert losses["training"].iloc[-1] < losses["training"].min() + 0.01

    for word, alike in (("was", {"is", "are", "were", "am"}), ("in", {"on", "at", "into", "from", "under", "by"})):
        visit = trained(visit_to("Learning", view="network", training_step=END, token=word))
        assert len(alike & {span.text for span in cell(visit, "map").lines[0]}) >= 2
