"""The main interaction of each page, on the lesson's corpus wherever its figures are known."""

import math
import re
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest
from playwright.sync_api import expect

import lm
from benchmarks.harness import ROOT, serve
from benchmarks.visitor import PAGES
from lm.experiments.guessing import choose_positions

NAMES = lm.split(lm.read_documents(ROOT / "data" / "names.txt"))


def test_every_page_opens_by_its_address_on_a_fresh_server_under_a_base_path(new_tab):
    with serve((sys.executable, "-m", "streamlit", "run", "app.py", "--server.baseUrlPath=class/ngrams")) as server:
        tab = new_tab(f"{server.url}/class/ngrams")
        for path in reversed(PAGES):
            tab.open(path)
            expect(tab.page.get_by_role("heading", level=1)).to_contain_text(
                path.replace("_", " ").capitalize() or "Playground"
            )
            expect(tab.page.locator(".introduction")).to_contain_text("Try:")
            expect(tab.page.locator(".live-panel")).to_be_in_viewport(ratio=1)
            assert (
                min(
                    cell.bounding_box()["height"]
                    for cell in tab.page.locator(".live-cell:not([data-cell=status], [data-cell=glimpse])").all()
                )
                > 80
            )
        tab.page.get_by_role("button", name="Formulas").click()
        expect(tab.page.locator(".katex").first).to_be_visible()
        expect(tab.page.locator(".katex-error")).to_have_count(0)


def test_what_to_try_follows_the_tab(tab):
    tab.open("generate")
    attempt = tab.page.locator(".introduction span")
    expect(attempt).to_contain_text("press Step")
    tab.choose("Monte Carlo")
    expect(attempt).to_contain_text("drag Draws")
    expect(tab.page.get_by_role("slider", name="Draws")).to_be_visible()


def test_counts_opens_a_cell(tab):
    tab.open("counts?corpus=lesson&sort=alphabet")
    tab.click_at("heatmap", 7, 1)
    expect(tab.cell("arithmetic")).to_contain_text("(2 + 0.5) / (5 + 0.5 × 9) = 0.2632")
    assert tab.cell("places").locator("p").all_inner_texts() == [
        "line 1data support models",
        "line 6data support learning",
    ]
    tab.select("shade", "Log-probabilities")
    tab.type("find_rows", "data")
    assert tab.traces("heatmap")[0]["z"][0][7] == round(math.log(2.5 / 9.5), 3)


def test_counts_walks_and_draws_a_graph(tab):
    tab.open("counts?corpus=lesson&view=walk")
    tab.press("Step")
    expect(tab.cell("text")).to_contain_text("“support” follows “data”: add one to that cell, making 1.")
    tab.button("Play").click()
    expect(tab.cell("text")).to_contain_text("Pair 5 of 24")
    tab.button("Pause").click()
    tab.type("walked", 24)
    assert sum(map(sum, tab.traces("tally")[0]["customdata"])) == 24
    tab.choose("Graph")
    assert any(
        "<span>data</span> → <span>support</span>: 0.263" in each.get("hovertext", []) for each in tab.traces("graph")
    )


def test_generate_steps_picks_and_undoes(tab):
    tab.open("generate?corpus=lesson")
    tokens = tab.cell("text").locator(".chip")
    tab.press("Step")
    expect(tokens).to_have_text(["data", "⟨eos⟩"])
    expect(tab.cell("counted")).to_contain_text("Counts after “data”")
    tab.click_at("tempered", 1, 0.1)
    expect(tokens).to_have_text(["data", "support"])
    expect(tab.cell("landing")).to_contain_text("you picked “support”, which had probability 0.263")
    with tab.changing():
        tokens.first.click()
    expect(tab.cell("landing")).to_contain_text("between 0.0000 and 0.3333, which is “data”")
    tab.press("Undo")
    expect(tokens).to_have_text(["data", "⟨eos⟩"])
    with tab.changing():
        tab.page.get_by_text("Top-k and top-p").click()
    tab.type("top_k", 1)
    expect(tab.cell("tempered")).to_contain_text("Entropy (nats) 0.000")


def test_generate_samples_copies_and_monte_carlo(tab):
    tab.open("generate?corpus=lesson&view=several")
    expect(tab.cell("samples").locator("p").nth(3)).to_have_text("learning data generate generatedrew ⟨eos⟩")
    tab.open("generate?corpus=lesson&view=several&alpha=0&order=4")
    expect(tab.cell("sources")).to_contain_text("Share of these samples 100%")
    expect(tab.cell("samples").locator(".copied").first).to_have_attribute("title", re.compile("Copied from line "))
    tab.open("generate?corpus=lesson&view=monte-carlo&find_rows=data")
    tab.type("draws", 10000)
    _, probability, frequency, error = next(row for row in tab.rows("numbers") if row[0] == "support")
    assert (probability, error) == ("0.2632", "0.004403")
    assert abs(float(frequency) - 0.2632) < 4 * 0.0044


def test_evaluate_on_the_lesson(tab):
    tab.open("evaluate?corpus=lesson")
    assert [(row[0], row[1], row[2], row[4]) for row in tab.rows("scores")[1:]] == [
        ("Unigram", "1.976", "1.994", "7.348"),
        ("Bigram (current)", "1.381", "1.816", "6.144"),
    ]
    expect(tab.cell("scores")).to_contain_text("only 3 held-out documents")
    expect(tab.cell("test")).to_contain_text("no validation part")
    tab.choose("One sentence")
    tab.type("sentence", "data support models")
    expect(tab.cell("sentence")).to_contain_text(re.compile("= 0.005954.*= −5.1237"))


def test_evaluate_tunes_on_validation_and_counts_looks_at_the_test_part(tab):
    tab.open("evaluate?corpus=names&view=tuning")
    tab.press("Adopt the best")
    assert (tab.query["order"], tab.query["alpha"]) == ("4", "0.1")
    loss = f"{lm.fit(NAMES.training, order=4, smoothing=lm.AddAlpha(0.1)).score(NAMES.test).loss:.3f}"
    assert loss not in tab.page.locator("body").inner_text()
    reveal = tab.page.get_by_role("button", name="Show the test score")
    reveal.click()
    expect(tab.cell("test")).to_contain_text(f"Test loss {loss}")
    tab.type("order", 3)
    reveal.click()
    expect(tab.cell("test")).to_contain_text("Test loss")
    tab.type("order", 4)
    expect(tab.cell("test")).to_contain_text(loss)
    expect(tab.cell("test")).to_contain_text("looked at on the test part: 2.")
    tab.open("evaluate?corpus=names&order=4&alpha=0.1&view=compare")
    expect(tab.cell("difference")).to_contain_text(re.compile("B is lower by .* unlikely to be chance"))


def test_context(tab):
    tab.open("context?corpus=names&alpha=0.001")
    expect(tab.cell("orders").locator("p")).to_have_count(10)
    copied, unseen = (trace["y"] for trace in tab.traces("shares"))
    assert (copied[-1] > 0.95, unseen[0], unseen == sorted(unseen)) == (True, 0, True)
    tab.choose("What it costs")
    assert tab.traces("size")[0]["y"][-1] == pytest.approx(9 * math.log10(28), 1e-5)
    training, held_out, _ = (trace["y"] for trace in tab.traces("losses"))
    assert training == sorted(training, reverse=True)
    assert held_out[0] > min(held_out) < held_out[-1]


def test_smoothing(tab):
    tab.open("smoothing?corpus=lesson")
    tab.type("after", "data")
    expect(tab.cell("row")).to_contain_text("Given to 6 unseen tokens 31.6%")
    expect(tab.cell("row")).to_contain_text("0.526 × before + 0.474 × uniform")
    tab.open("smoothing?corpus=names&view=ladder&order=3&find_rows=ann&find_columns=a")
    tab.select("method", "Kneser-Ney")
    model = lm.fit(NAMES.training, order=3, smoothing=lm.KneserNey())
    assert [row[0] for row in tab.rows("ladder")] == ["nn", "n *", "(no context) *", "uniform, 1 / 28"]
    assert tab.rows("ladder")[0][-1] == f"{model.probability('a', 'ann'):.4g}"
    tab.press("Tune on validation")
    assert tab.rows("ladder")[0][-1] == f"{lm.tune(model, NAMES.validation).probability('a', 'ann'):.4g}"
    tab.page.get_by_role("button", name="Export").click()
    assert tab.download(tab.page.get_by_role("button", name="ARPA").first).startswith(b"\\data\\\nngram 1=29\n")


def test_truth_lab(tab):
    def errors():
        return [float(each) for each in re.findall(r"([\d.]+)\s+\w+ error", tab.cell("accounts").inner_text())]

    tab.open("truth_lab?draws=20")
    estimation, sampling = errors()
    tab.type("draws", 100000)
    assert errors()[0] == estimation > 0.05
    assert errors()[1] < 0.01 < sampling
    tab.type("training_size", 100000)
    assert errors()[0] < 0.01
    tab.type("observed", "4 1 0")
    assert tab.traces("distributions")[1]["text"] == ["0.692", "0.231", "0.077"]
    tab.type("alpha", 0)
    expect(tab.cell("accounts")).to_contain_text(re.compile(r"0.898\s+entropy.*∞\s+expected loss", re.DOTALL))
    tab.choose("Markov chain")
    assert len(tab.traces("distributions")[0]["y"]) == 9


def test_guess_keeps_the_answer_on_the_server(tab, drop_folder):
    (drop_folder / "secrets.txt").write_text("".join(f"code zq{number}x\n" for number in range(100)))
    received = []
    tab.page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    text = lm.fit(["code"], "word").encode(lm.split(lm.read_documents(drop_folder / "secrets.txt")).validation)
    seed = next(seed for seed in range(99) if text.token_at(choose_positions(text, 20, seed)[0]).startswith("zq"))
    answer = text.token_at(choose_positions(text, 20, seed)[0])
    tab.open(f"guess?corpus=file:secrets.txt&unit=word&game={seed}")
    assert answer.encode() not in b"".join(received)
    tab.page.get_by_label("Type a guess").fill(answer)
    tab.press("Guess")
    assert answer.encode() in b"".join(received)
    expect(tab.cell("score")).to_contain_text("The class 1The model 0out of 1")
    tab.press("Next round")
    tab.press("code")
    expect(tab.cell("score")).to_contain_text("out of 2")


def test_who_wrote_it(tab, corpora):
    tab.open("who_wrote_it")
    tab.type("mystery", "Honestly, you'll love it!")
    expect(tab.cell("verdict")).to_contain_text("Likelier from “A home cook”")
    tab.upload(*(corpora / "udhr" / f"{name}.txt" for name in ("deu", "eng", "fra", "spa")))
    tab.type("mystery", "Nous sommes tous les amis de la paix.")
    expect(tab.cell("verdict")).to_contain_text("Likelier from “fra.txt”")
    assert len(tab.traces("confusion")[0]["z"]) == 4


def test_the_report_stands_alone_and_its_script_runs(tab, new_tab, tmp_path):
    tab.open("report?corpus=lesson")
    (tmp_path / "report.html").write_bytes(tab.download(tab.button("Download the lab report")))
    zipfile.ZipFile(BytesIO(tab.download(tab.button("Its script and text")))).extractall(tmp_path)
    assert b"Answer key" in tab.download(tab.button("Its answer key"))
    reader = new_tab().page
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.locator(".js-plotly-plot .cartesianlayer")).to_have_count(3)
    expect(reader.locator("body")).to_contain_text("1.8155")
    assert reader.locator("pre").text_content() == (tmp_path / "reproduce.py").read_text(encoding="utf-8")
    command = [sys.executable, "reproduce.py"]
    assert (
        "test Bigram 1.8155" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    )
