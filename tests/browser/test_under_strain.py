"""The app on a poor network, and on a server with little memory."""

import re

from playwright.sync_api import expect

from benchmarks.harness import serve, settle
from tests.browser.tab import PHONE


def test_a_first_visit_gets_compressed_scripts_and_no_font_of_icons(new_tab):
    for options in ({}, PHONE):
        tab, responses = new_tab(**options), []
        tab.page.on("response", lambda response, responses=responses: responses.append(response))
        tab.open()
        scripts = [each for each in responses if re.search(r"^http.*\.(js|css)($|\?)", each.url)]
        assert {each.headers.get("content-encoding") for each in scripts} == {"gzip"}
        assert not [each.url for each in responses if "MaterialSymbols" in each.url]
    assert "text/html" in tab.page.request.get(f"{tab.url}/static/js/none.js").headers["content-type"]


def test_a_slider_has_its_next_frames_before_it_moves_and_catches_up_after_a_stall(tab):
    tab.open("?v=2&corpus=names")
    slider, bars, held = tab.page.get_by_role("slider", name="Temperature"), tab.cell("bars").locator(".readouts"), []
    shown = [bars.inner_text()]
    slider.focus()
    tab.page.wait_for_function("document.querySelector('.live-panel').parentNode.livePanel.frames.known.size >= 6")
    assert bars.inner_text() == shown[0]
    tab.page.route("**/frames?*", lambda route: held.append(route))
    tab.slide("Temperature", 20 / 60, steps=1)
    for _ in range(3):
        slider.press("ArrowRight")
        expect(bars).not_to_have_text(shown[-1], use_inner_text=True)
        shown.append(bars.inner_text())
    for _ in range(12):
        slider.press("ArrowRight")
    assert bars.inner_text() == shown[-1]
    tab.page.unroute("**/frames?*")
    expect(bars).not_to_have_text(shown[-1], use_inner_text=True)
    tab.let_go()
    caught_up = bars.inner_text()
    tab.reload()
    assert (tab.query["temperature"], bars.inner_text(), len(held)) == ("1.75", caught_up, 1)


def test_an_order_that_will_not_fit_is_refused_and_can_be_lowered(new_tab, corpora, tmp_path):
    book = (corpora / "war-and-peace.txt").read_text(encoding="utf-8-sig")[2000:-20_000]
    (tmp_path / "long.txt").write_text("\n".join(book.split(".") + book[::-1].split(".")).replace("\n\n", "\n"))
    with serve(environment={"NGRAM_CORPORA": str(tmp_path), "NGRAM_MEMORY_MB": "640"}) as server:
        tab = new_tab(server.url)
        tab.open("?v=2&corpus=file:long.txt&cut=line&unit=char&order=10")
        for _ in range(2):
            expect(tab.page.get_by_role("alert")).to_contain_text(re.compile("order 10 needs about .* would fit up"))
            tab.reload()
        other = new_tab(server.url)
        other.open()
        expect(other.cell("loss")).to_contain_text("Held-out")
        tab.type("order", 3)
        settle(tab.page)
        expect(tab.cell("loss")).to_contain_text("Held-out")
