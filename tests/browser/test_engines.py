"""What must work outside Chromium: in Firefox, and in WebKit, which every iPhone uses."""

import csv

import pytest
from selenium.webdriver import Keys

from benchmarks.harness import PROJECTOR, serve
from tests.browser import engines
from tests.browser.window import Window


@pytest.fixture(scope="module")
def url():
    with serve() as server:
        yield server.url


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit])
def engine(request, downloads):
    with request.param(downloads) as browser:
        browser.set_window_size(**PROJECTOR)
        yield browser


@pytest.fixture
def window(engine, url):
    window = Window(engine, url)
    yield window
    assert not window.faults()


def test_charts_follow_a_drag_and_its_value_reaches_the_address_on_release(window):
    window.open("?v=2&alpha=0")
    before = {name: window.picture(name) for name in ("heatmap", "loss", "bars")}
    window.slide("Alpha", 0.8)
    window.until(lambda: all(window.picture(name) != before[name] for name in before), "the charts to repaint")
    assert float(window.query["alpha"]) == 0
    held = float(window.find("input[data-setting=alpha]").get_property("value"))
    window.let_go()
    assert float(window.query["alpha"]) == held > 1


def test_the_keyboard_passes_a_token_and_opens_a_download_menu(window):
    window.open()
    token = window.find(".key.chip")
    token.send_keys(Keys.TAB)
    assert window.browser.switch_to.active_element != token
    window.find("[data-cell=loss] summary").send_keys(Keys.ENTER)
    assert window.find("details[open] button", "PNG")


def test_an_upload_is_read(window, tmp_path):
    (tmp_path / "zoë.txt").write_text("the naïve cat sat\nthe <b>dog</b> ran\n", encoding="utf-8")
    window.open("corpus")
    with window.changing():
        window.find("input[type=file]").send_keys(str(tmp_path / "zoë.txt"))
    assert window.query["corpus"].startswith("upload:")
    assert "zoë.txt 2 documents" in window.text("[data-cell=reading]")
    assert window.find(".chip", "naïve")


def test_back_after_a_reload_returns_to_the_page_and_view_before(window):
    window.open("counts?v=2&corpus=lesson")
    with window.changing():
        window.click("[role=radio]", "Graph")
    with window.changing():
        window.click("header a", "Corpus")
    window.browser.refresh()
    window.settle()
    with window.changing():
        window.browser.back()
    assert window.find("h1", "Counts")
    assert window.find("[role=radio][aria-checked=true]", "Graph")
    assert window.query == {"v": "2", "corpus": "lesson", "view": "graph"}


def test_a_download_holds_the_numbers(window, downloads):
    window.open("?corpus=lesson&alpha=0.5")
    window.click("[data-cell=heatmap] summary")
    window.click("[data-cell=heatmap] button", "CSV")
    (file,) = window.until(lambda: [each for each in downloads.rglob("heatmap*.csv") if each.stat().st_size], "a file")
    rows = list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))
    file.unlink()
    assert ["data", "support", "2", str(2.5 / 9.5)] in [row[:4] for row in rows]


def test_a_phone_joins_a_room_and_the_teacher_sees_its_sentence(window):
    window.open("room")
    window.click("button", "Start a room")
    invitation = window.find("a", "Try a pupil's page").get_property("search")
    window.click("[role=radio]", "Write")
    with window.another(f"join{invitation}") as phone:
        code = phone.until(lambda: phone.query.get("code"), "the code, which a loopback server's page does not show")
        phone.browser.delete_all_cookies()
        phone.browser.get(f"{phone.url}/join")
        phone.find(".code #typed").send_keys(code.lower())
        phone.click("form button")
        phone.find(".prose #typed").send_keys("the <b>cat</b> sat")
        phone.click("form button")
        assert phone.find(".item", "Waiting")
    assert window.find(".room-counts", "1 to approve")
    window.click("button", "Approve")
    window.click("button", "Approve all without reading")
    assert window.find("[data-cell=written] p", "the <b>cat</b> sat")
