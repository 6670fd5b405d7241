"""The pages with a transformer beside the model, and without one."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from lm.seeds import numbered_seed
from ngram_explorer import network
from ngram_explorer.live.host import is_at_this_computer
from ngram_explorer.results.transformer import HOW_TO_ADD
from ngram_explorer.storage import adding_transformer
from ngram_explorer.storage.pretrained import installed
from ngram_explorer.views import rival
from ngram_explorer.views.controls import settings_of
from tests.visits import cell, paste, press, trained, visit_to, words_in

BESIDE = [("Generate", "stepping"), ("Evaluate", "sentence"), ("Evaluate", "compare"), ("Guess", "guess")]


@pytest.fixture
def added(transformer_record, monkeypatch):
    monkeypatch.setenv("NGRAM_TRANSFORMER", transformer_record)


def host_at(page, **changes):
    visit = visit_to(page, transformer=True, **changes)
    visit.visitor.remember("host", "", True)
    return trained(visit)


def all_words(visit):
    return "\n".join(words_in(cell(visit, name)) for name in visit.view.panel(visit.experiment).cells)


@pytest.mark.parametrize(("page", "view"), BESIDE)
def test_without_it_a_link_shows_the_model_and_how_to_add_it(page, view):
    visit = visit_to(page, view=view, transformer=True)
    visit.pin()
    assert all_words(visit).count(HOW_TO_ADD) == 1
    assert "transformer" not in settings_of(visit.view.controls(visit.experiment))


def test_the_server_never_imports_pytorch(added):
    program = (
        "import sys; from tests.visits import *; visit = visit_to('Evaluate', view='sentence', transformer=True)\n"
        "print(cell(visit, 'its_sentence').awaits, {'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "{} set()"


def test_stepping_is_our_sampler_on_its_rows_and_takes_picks(added, pretrained):
    visit = host_at("Generate", prompt="The old man", step=3, temperature=0.8, top_k=20)
    expected = pretrained.generate(numbered_seed(1, 0), 0.8, 4, "The old man", top_k=20)
    assert "".join(span.text for span in cell(visit, "its_text").lines[0]).replace("␣", " ") == expected.text
    ours = words_in(cell(visit, "text"))
    visit.change(cell(visit, "its_bars").clicks["x"][5])
    assert "you picked" in cell(trained(visit), "its_bars").note
    assert words_in(cell(visit, "text")) == ours
    press(visit, "text", "Undo")
    assert "falls between" in cell(trained(visit), "its_bars").note


def test_bars_follow_a_drag_without_asking_the_network_again(added):
    visit = host_at("Generate", prompt="A dog")
    frames = [visit.view.frame(visit.experiment.using(temperature=each), ["temperature"]) for each in (0.3, 2)]
    assert [each["its_bars"]["awaits"] for each in frames] == [None, None]
    cool, hot = (each["its_bars"]["figure"]["data"][1]["y"][0] for each in frames)
    assert cool > 10 * hot


def test_a_sentence_costs_what_lm_says(added, pretrained):
    visit = host_at("Evaluate", view="sentence", sentence="Seven days make one week.")
    expected = pretrained.by_lines.score(["Seven days make one week."]).bits_per_character
    assert float(cell(visit, "its_sentence").readouts[1].value) == pytest.approx(expected, abs=0.01)
    assert "does not pay for spacing" in cell(visit, "sentence").note
    visit.change({"unit": "char"})
    assert "does not pay" not in cell(visit, "sentence").note
    visit.change({"sentence": "鬱" * 500})
    assert "does not pay for spelling unknown characters" in cell(visit, "sentence").note
    assert "takes up to 400 tokens" in words_in(cell(visit, "its_sentence"))


def test_it_guesses_only_once_the_class_has(added):
    visit = host_at("Guess")
    assert "transformer guessed" not in all_words(visit)
    visit.change({"guesses": "the"})
    assert "The transformer guessed" in all_words(trained(visit))
    assert list(cell(visit, "score").table.columns)[-1] == "Transformer"


def test_compare_and_the_scoreboard_score_the_same_characters(added, pretrained):
    visit = visit_to("Evaluate", view="compare", transformer=True, unit="subword")
    paste(visit, "\n".join(f"The goat ate {number} tickets on the bus." for number in range(60)))
    visit.visitor.remember("host", "", True)
    assert "paired 95% interval" in words_in(cell(trained(visit), "difference"))
    ours, its = cell(visit, "difference").figure["data"][0]["x"]
    held_out = visit.experiment.data.held_out_text.documents
    assert ours == pytest.approx(visit.experiment.model.score(held_out).bits_per_character, abs=1e-4)
    assert its == pytest.approx(pretrained.by_lines.score(held_out).bits_per_character, abs=1e-3)
    visit.change({"view": "scoreboard"})
    numbers = cell(trained(visit), "chart").data().set_index("model")["bits per character"]
    assert [numbers["Your model"], numbers["Transformer"]] == pytest.approx([ours, its], abs=1e-4)
    assert "Transformer" in cell(visit, "board").data()["model"].tolist()
    visit.visitor.remember("host", "", False)
    assert "Transformer" not in cell(visit, "board").data()["model"].tolist()


def test_the_host_decides_who_may_prompt_it(added, capsys):
    student = visit_to("Generate", transformer=True, prompt="A dog")
    assert rival.CLOSED in all_words(student)
    adding_transformer.main(["--prompts", "everyone"])
    try:
        assert "its_text" in student.view.panel(student.experiment).cells
    finally:
        adding_transformer.main(["--prompts", "host"])
    assert "its_text" not in student.view.panel(student.experiment).cells
    assert "unfiltered" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("client", "headers", "is_host"),
    [
        (None, {"Origin": "http://localhost:8501"}, True),
        (None, {"Origin": "http://[::1]:8501"}, True),
        ("192.0.2.1", {"Origin": "http://192.0.2.1:8501"}, True),  # the address that --classroom opens
        ("192.0.2.7", {"Origin": "http://192.0.2.1:8501"}, False),
        ("192.0.2.7", {"Origin": "http://192.0.2.7:8501"}, False),
        ("192.0.2.7", {"Origin": "http://localhost:8501"}, False),
        ("192.0.2.1", {"Origin": "http://192.0.2.1"}, False),
        (None, {"Origin": "https://school.example"}, False),
        (None, {"Origin": "http://localhost:8501", "X-Forwarded-Proto": "https"}, False),
        (None, {}, False),
    ],
)
def test_only_a_browser_on_this_computer_is_the_host(client, headers, is_host, monkeypatch):
    monkeypatch.setattr(network, "addresses", lambda: [SimpleNamespace(ip="192.0.2.1")])
    assert is_at_this_computer(client, headers, 8501) == is_host


def test_the_command_adds_a_folder_keeps_it_after_a_mistake_and_removes_it(pretrained, tmp_path, monkeypatch):
    monkeypatch.setenv("NGRAM_TRANSFORMER", str(tmp_path / "new"))
    adding_transformer.main([pretrained.card.folder])
    assert (installed().card.parameter_count, installed().is_open) == (pretrained.parameter_count, False)
    with pytest.raises(SystemExit, match=r"no safetensors.*Nothing was changed"):
        adding_transformer.main([str(tmp_path)])
    assert installed().card.folder == pretrained.card.folder
    adding_transformer.main(["--remove"])
    assert installed() is None
