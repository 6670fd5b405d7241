"""The Playground and its live sliders."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import lm
from benchmarks.harness import settle


def test_a_newcomer_sees_everything_without_scrolling(tab):
    tab.open()
    parts = [tab.page.get_by_role("slider", name=name) for name in ("Alpha", "Temperature")]
    for part in parts + [tab.cell(name) for name in ("heatmap", "loss", "bars", "text")]:
        expect(part).to_be_in_viewport(ratio=1)
    expect(tab.cell("heatmap")).to_contain_text(re.compile("Context.*Next token|Next token.*Context"))
    expect(tab.cell("heatmap")).to_contain_text("␣")
    expect(tab.cell("text")).to_contain_text("drew ⟨eos⟩")


def test_upload_a_book_and_move_both_sliders(tab, corpora):
    tab.open()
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
    expect(tab.cell("bars")).to_contain_text("What comes after “␣”")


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
    table = tab.download(tab.cell("heatmap").get_by_role("button", name="Download as CSV")).decode("utf-8-sig")
    assert f"data,support,2,{2.5 / 9.5}" in table.splitlines()
    image = Image.open(io.BytesIO(tab.download(tab.cell("heatmap").get_by_role("button", name="Download as an image"))))
    assert image.width > 1000
    assert len(image.getcolors(10**6)) > 20


def test_controls_keep_their_values_across_pages_and_back_goes_back_a_page(tab):
    tab.open("?unit=word&order=3")
    tab.go_to("Counts", "Look inside")
    expect(tab.page.get_by_role("radio", name="Words")).to_be_checked()
    expect(tab.page.locator(".st-key-set-order input")).to_have_value("3")
    tab.type("order", 4)
    tab.type("alpha", 2)
    tab.page.go_back()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Playground")
    expect(tab.page.locator(".st-key-set-order input")).to_have_value("4")
