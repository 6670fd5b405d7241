"""Subwords, the scoreboard and the transformer, as a class meets them."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve
from tests.browser.tab import PHONE

STEPPING = "generate?v=2&prompt=The+old+man"


@pytest.fixture(scope="module")
def with_transformer(browser, transformer_record):
    with serve(environment={"NGRAM_TRANSFORMER": transformer_record}) as server:
        yield server


def chips(tab, name):
    return tab.cell(name).locator(".chip")


def test_a_sentence_fuses_during_a_drag_and_the_model_takes_those_merges(tab):
    tab.open("counts?v=2&view=merges&merges=0")
    tab.type("sentence", "the other é")
    expect(chips(tab, "fusing")).to_have_count(12)
    tab.slide("Merges", 1)
    expect(chips(tab, "fusing")).to_have_text(["t", "he", "␣other", "␣", "<0xC3>", "<0xA9>"])
    tab.let_go()
    tab.type("merges", 100)
    tab.press("Use these subwords")
    tab.reload()
    tab.go_to("Corpus")
    expect(tab.cell("vocabulary")).to_contain_text("V = 357")


def test_the_scoreboard_fills_in_and_says_how_to_add_a_transformer(new_tab):
    tab = new_tab(**PHONE)
    tab.open("evaluate?v=2&view=scoreboard&corpus=cook")
    expect(tab.cell("chart").locator(".figure")).to_contain_text("Network + counts", timeout=90_000)
    expect(tab.cell("chart")).not_to_contain_text("Still to come")
    expect(tab.cell("board")).to_contain_text("python run.py transformer")
    assert tab.save("chart", "CSV").decode("utf-8-sig").count("\n") == 9


def test_the_transformer_streams_follows_a_drag_and_survives_a_reload(new_tab, with_transformer):
    tab = new_tab(with_transformer.url)
    tab.open(STEPPING)
    with tab.changing():
        tab.page.get_by_text("Transformer", exact=True).click()
    expect(chips(tab, "its_text")).to_have_count(1, timeout=90_000)
    height = tab.cell("its_bars").locator(".trace.bars").nth(1).locator("path").first
    before = height.get_attribute("d")
    tab.slide("Temperature", 0.1)
    expect(height).not_to_have_attribute("d", before)
    tab.let_go()
    tab.press("20 steps")
    expect(chips(tab, "its_text")).to_have_count(21, timeout=60_000)
    written = chips(tab, "its_text").all_inner_texts()
    tab.reload()
    expect(chips(tab, "its_text")).to_have_text(written)
    tab.go_to("Guess", "Class activities")
    with tab.changing():
        tab.cell("question").get_by_role("button", name="the", exact=True).click()
    expect(tab.cell("question")).to_contain_text("The transformer guessed")


def test_a_visitor_behind_a_proxy_can_score_but_not_prompt(new_tab, with_transformer):
    tab = new_tab(with_transformer.url, extra_http_headers={"X-Forwarded-Proto": "http"})
    tab.open(f"{STEPPING}&transformer=1")
    expect(tab.cell("text")).to_contain_text("only on the host's own screen")
    (frame,) = tab.page.request.get(f"{tab.url}/live/stepping/frames?v=2&transformer=1").json()["frames"]
    assert frame
    assert "its_text" not in frame
    tab.open("evaluate?v=2&view=sentence&transformer=1")
    expect(tab.cell("its_sentence")).to_contain_text("Bits in all", timeout=90_000)
