"""The Playground and its live sliders."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import lm
from benchmarks.harness import settle
from benchmarks.visitor import PAGES
from tests.browser.tab import PHONE

CELLS = ("text", "glimpse", "heatmap", "loss", "bars")

CELLS_WITH_DROPPED_TOOLS = """cells => cells.filter(cell => {
  const [title, tools] = ["h3", ".tools"].map(part => cell.querySelector(part).getBoundingClientRect());
  return tools.top >= title.bottom;
}).map(cell => cell.dataset.cell)"""


def test_a_newcomer_sees_everything_without_scrolling(tab):
    tab.open()
    parts = [tab.page.get_by_role("slider", name=name) for name in ("Alpha", "Temperature")]
    for part in parts + [tab.cell(name) for name in CELLS]:
        expect(part).to_be_in_viewport(ratio=1)
    expect(tab.cell("heatmap")).to_contain_text(re.compile("Context.*Next token|Next token.*Context"))
    expect(tab.cell("heatmap")).to_contain_text("⟨eos⟩")
    expect(tab.cell("glimpse")).to_contain_text("A Ticket for the Goat")
    expect(tab.page.locator("header img").first).to_be_in_viewport()
    areas = {name: tab.cell(name).evaluate("cell => cell.offsetWidth * cell.offsetHeight") for name in CELLS}
    assert max(areas, key=areas.get) == "text"
    tab.choose("Characters")
    expect(tab.cell("heatmap")).to_contain_text("␣")


def test_typing_and_tapping_start_the_text(tab):
    tab.open()
    box = tab.page.get_by_placeholder("Start it off…")
    box.press_sequentially("She was", delay=120)
    expect(tab.cell("text").locator(".lines .given").first).to_have_text("She was")
    key = tab.cell("text").locator(".key.chip").first
    word = key.inner_text()
    with tab.changing():
        key.click()
    expect(box).to_have_value(f"She was {word}")
    tab.reload()
    expect(box).to_have_value(f"She was {word}")
    tab.press("Clear")
    expect(box).to_have_value("")


def test_dragging_alpha_lets_marked_tokens_in(tab):
    tab.open("?v=2&alpha=0")
    expect(tab.cell("text").locator(".lines .smoothed")).to_have_count(0)
    tab.slide("Alpha", 0.8)
    expect(tab.cell("text").locator(".lines .smoothed").nth(20)).to_be_attached()


def test_on_a_phone_a_slider_stays_in_view_with_its_effect(new_tab):
    tab = new_tab(**PHONE)
    tab.open()
    expect(tab.page.get_by_role("slider", name="Temperature")).to_be_in_viewport(ratio=1)
    expect(tab.cell("text").locator(".lines p").first).to_be_in_viewport(ratio=1)
    for path in PAGES:
        tab.open(path)
        assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        tab.page.locator(".live-cell").last.evaluate("cell => cell.scrollIntoView({block: 'end'})")
        for slider in tab.page.get_by_role("slider").all():
            expect(slider).to_be_in_viewport(ratio=1)
            slider.hover()  # nothing covers it
        assert tab.page.locator(".live-cell:has(.tools button)").evaluate_all(CELLS_WITH_DROPPED_TOOLS) == []


def test_pin_change_and_compare_with_a_link(tab, new_tab):
    tab.open("?v=2&corpus=cook")
    tab.button("Pin").first.click()
    expect(tab.button("Compare with A")).to_be_visible()
    tab.select("method", "Kneser-Ney")
    tab.reload()
    tab.press("Compare with A")
    expect(tab.cell("difference")).to_contain_text(re.compile("B is lower by .* unlikely to be chance"))
    other = new_tab()
    other.open(tab.page.url.rpartition("/")[2])
    assert other.rows("losses") == tab.rows("losses")
    tab.select("corpus", "First names (US)")
    expect(tab.cell("difference")).to_contain_text("different held-out text")
    expect(tab.cell("a_text")).to_contain_text("A home cook")


def test_a_cell_goes_on_a_slide_with_its_title_legend_and_settings(tab):
    def words(name):
        picture = ElementTree.fromstring(tab.save(name, "SVG"))
        return " ".join("".join(text.itertext()) for text in picture.iter("{http://www.w3.org/2000/svg}text"))

    tab.open("smoothing?v=2&corpus=cook&view=methods&alpha=0.25")
    for wanted in ("Held-out loss", "Witten-Bell", "Kneser-Ney", "Loss (nats)", "A home cook", "alpha 0.25"):
        assert wanted in words("methods")
    assert tab.rows("numbers")[4][5] in words("numbers")
    tab.save("numbers", "CSV")
    assert re.match(r"numbers_A-home-cook_words_Add-alpha-alpha-0\.25_.*\.csv", tab.downloaded)
    with tab.changing():
        tab.page.get_by_label("Show losses in").select_option("perplexity")
    assert "Perplexity" in words("methods")
    tab.open("?v=2&prompt=<b>%26")
    assert "<b>&" in words("text")


def test_a_cell_fills_the_screen_and_still_follows_its_slider(tab):
    tab.open("?corpus=lesson")
    tab.cell("loss").get_by_role("button", name="Fill the screen").click()
    assert tab.cell("loss").bounding_box()["width"] > 1300
    with tab.changing():
        tab.page.get_by_role("slider", name="Alpha").press("Home")
    expect(tab.cell("loss")).to_contain_text("Held-out ∞")
    expect(tab.cell("text")).to_be_hidden()
    tab.page.keyboard.press("Escape")
    expect(tab.cell("text")).to_be_in_viewport(ratio=1)


def test_upload_a_book_and_move_both_sliders(tab, corpora):
    tab.open("?v=1")
    tab.upload(corpora / "alice.txt")
    parts = lm.split(lm.read_documents(corpora / "alice.txt"))
    model, losses = lm.fit(parts.training), tab.cell("loss").locator(".readouts")
    expect(losses).to_contain_text(f"Held-out {model.score(parts.validation).loss:.3f}")
    shown, table, text = losses.inner_text(), tab.traces("heatmap")[0]["z"], tab.cell("text").inner_text()

    tab.slide("Temperature", 0)
    expect(tab.cell("text")).to_contain_text(model.generate(temperature=0, max_tokens=40).text)
    assert "temperature" not in tab.query  # still held
    tab.let_go()
    assert tab.cell("text").inner_text() != text
    assert (losses.inner_text(), tab.traces("heatmap")[0]["z"]) == (shown, table)

    tab.slide("Alpha", 1)
    flattened = model.using(smoothing=lm.AddAlpha(1000))
    expect(losses).to_contain_text(f"Held-out {flattened.score(parts.validation).loss:.3f}")
    tab.let_go()
    assert np.ptp(tab.traces("heatmap")[0]["z"]) < np.ptp(table) / 2
    assert (float(tab.query["alpha"]), float(tab.query["temperature"])) == (1000, 0)

    tab.go_to("Evaluate", "Look inside")
    expect(tab.cell("baselines")).to_contain_text(f"Held-out {flattened.score(parts.validation).loss:.3f}")


def test_an_exact_zero_is_infinite_and_names_its_cause(tab):
    tab.open("?corpus=lesson")
    expect(tab.cell("loss")).to_contain_text("Training 1.381Held-out 1.816")
    with tab.changing():
        tab.page.get_by_role("slider", name="Alpha").press("Home")
    expect(tab.cell("loss")).to_contain_text("Held-out ∞")
    expect(tab.cell("loss")).to_contain_text("“support” never followed “models”")


def test_typed_values(tab):
    tab.open("?corpus=lesson")
    tab.type("alpha", "0,123")
    assert tab.query["alpha"] == "0.123"
    box = tab.page.locator("input[data-setting=alpha]")
    box.fill("-4")
    box.press("Enter")
    assert box.evaluate("box => box.validationMessage") == "Type a number from 0 to 1000."
    assert tab.query["alpha"] == "0.123"


def test_touch(new_tab):
    tab = new_tab(has_touch=True)
    tab.open()
    slider = tab.page.get_by_role("slider", name="Temperature")
    with tab.changing():
        slider.tap(position={"x": slider.bounding_box()["width"] - 3, "y": 10})
    assert float(tab.query["temperature"]) == 3
    with tab.changing():
        tab.cell("heatmap").locator(".nsewdrag").tap(position={"x": 5, "y": 5})
    expect(tab.cell("bars")).to_contain_text("What comes after “⟨bos⟩”")


@pytest.mark.parametrize(("query", "theme"), [("corpus=lesson", "light"), ("corpus=names", "dark")])
def test_a_drag_shows_what_plotly_draws_after_it_and_nothing_shifts(new_tab, query, theme):
    tab = new_tab(color_scheme=theme)
    tab.open(f"?{query}")

    def picture():
        tab.page.wait_for_timeout(500)
        images = (
            Image.open(io.BytesIO(tab.cell(name).screenshot())).convert("RGB") for name in ("heatmap", "loss", "bars")
        )
        return [np.asarray(image, dtype=int) for image in images]

    def frame():
        return tab.page.eval_on_selector_all(
            ".nsewdrag, .xtick, .ytick", "all => all.map(each => JSON.stringify(each.getBoundingClientRect()))"
        )

    before, axes = picture(), frame()
    tab.slide("Alpha", 1)
    during = picture()
    assert frame() == axes
    tab.let_go()
    for first, moving, settled in zip(before, during, picture(), strict=True):
        moved, mismatched = ((np.abs(moving - other).max(axis=2) > 24).mean() for other in (first, settled))
        assert mismatched < moved / 10
    assert (before[0].mean() < 100) == (theme == "dark")


def test_a_row_a_new_sample_and_a_reload(tab):
    tab.open("?corpus=lesson")
    assert tab.click_at("heatmap", 4, 1) == "data then supportcount 2probability 0.263"
    tab.click_at("heatmap", 0, 2)
    expect(tab.cell("bars")).to_contain_text("What comes after “models”")
    first = tab.cell("text").inner_text()
    tab.press("New sample")
    second = tab.cell("text").inner_text()
    assert second != first
    tab.page.reload()
    settle(tab.page)
    assert tab.cell("text").inner_text() == second


def test_downloads(tab):
    tab.open("?corpus=lesson")
    table = tab.save("heatmap", "CSV").decode("utf-8-sig")
    assert f"\ndata,support,2,{2.5 / 9.5}," in table
    image = Image.open(io.BytesIO(tab.save("heatmap", "PNG")))
    assert image.width > 1000
    assert len(image.getcolors(10**6)) > 20


def test_controls_keep_their_values_across_pages_and_back_goes_back_a_page(tab):
    tab.open("?unit=word&order=3")
    tab.go_to("Counts", "Look inside")
    expect(tab.page.get_by_role("radio", name="Words", exact=True)).to_be_checked()
    expect(tab.page.locator(".st-key-set-order input")).to_have_value("3")
    tab.type("order", 4)
    tab.type("alpha", 2)
    tab.page.go_back()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Playground")
    expect(tab.page.locator(".st-key-set-order input")).to_have_value("4")
