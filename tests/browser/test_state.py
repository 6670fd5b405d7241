"""Reloads, restarts, dropped connections and quick hands: the page stays the one that its address shows."""

import random
import zipfile
from contextlib import ExitStack
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serve, settle
from tests.browser.tab import INPUTS, PHONE, Tab, as_file

CONNECTED = "[data-test-connection-state=CONNECTED]"
TABLE = "title,text\n" + "".join(f"Trip,We went to the sea number {n} times and came home.\n" for n in range(40))


class Restartable:
    def __init__(self, folder):
        self._environment, self._running, self.url = {"NGRAM_STORE": str(folder)}, ExitStack(), ""
        self.start()

    def start(self):
        port = urlsplit(self.url).port or 0
        self.url = self._running.enter_context(serve(environment=self._environment, port=port)).url

    def stop(self, *tabs):
        self._running.close()
        for tab in tabs:
            tab.page.locator(CONNECTED).wait_for(state="detached")

    def restart(self, tab):
        self.stop(tab)
        self.start()
        tab.page.locator(CONNECTED).wait_for(timeout=90_000)


@pytest.fixture
def own_server(tmp_path):
    server = Restartable(tmp_path)
    yield server
    server.stop()


def test_every_action_counts_after_a_restart(own_server, new_tab):
    tab = new_tab(own_server.url)
    tab.open("?order=3")
    own_server.restart(tab)
    tab.slide("Temperature", 1)
    tab.let_go()
    tab.type("order", 1)
    tab.select("corpus", "First names (US)")
    expect(tab.cell("loss")).to_contain_text("Training 2.823Held-out 2.830")
    assert float(tab.query["temperature"]) == 3

    own_server.stop(tab)
    tab.page.get_by_role("slider", name="Temperature").press("Home")
    own_server.start()
    tab.page.wait_for_url("**temperature=0.0*", timeout=90_000)


def test_the_first_action_counts_even_if_it_beats_the_rerun_after_a_restart(own_server, new_tab):
    tab = new_tab(own_server.url)
    tab.open("?v=2&corpus=cook")
    tab.page.evaluate("livePost.deliver = () => {}")  # so that reconnecting asks for no rerun
    own_server.restart(tab)
    tab.page.locator(".st-key-set-order input").fill("4")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_url("**order=4*")
    own_server.restart(tab)
    tab.button("Tune on validation").click()
    tab.page.wait_for_url("**alpha=0.*")


def test_texts_and_their_choices_outlive_a_restart_and_only_their_owner_deletes_them(own_server, new_tab):
    tab = new_tab(own_server.url)
    tab.open("corpus")
    expect(tab.page.locator(".drop-zone").first).to_contain_text(
        "until you delete it on the Corpus page, or it goes unopened for 90 days"
    )
    tab.upload(INPUTS / "clean.txt")
    tab.page.get_by_label("Or paste", exact=True).fill("a pasted text")
    with tab.changing():
        tab.button("Use this text").first.click()
    tab.upload(as_file("trips.csv", TABLE))
    tab.section("Reading")
    tab.select("column", "title")
    tab.section("Split")
    with tab.changing():
        tab.send(INPUTS / "blank-lines.txt", which=1)
    tab.section("Text")
    link, parts = tab.page.url, tab.rows("parts")
    tab.select("corpus", "First names (US)")

    own_server.restart(tab)
    tab.reload()
    assert tab.options("corpus")[-4:] == ["clean.txt", "pasted.txt", "trips.csv", "blank-lines.txt"]
    tab.select("corpus", "trips.csv")
    assert (tab.page.url, tab.rows("parts")) == (link, parts)

    student = new_tab(own_server.url)
    student.open(link.rpartition("/")[2])
    assert student.rows("parts") == parts
    expect(student.page.get_by_role("button", name="Delete")).to_have_count(0)
    tab.page.get_by_role("button", name="Delete").nth(1).click()
    with tab.changing():
        tab.page.locator("button:visible", has_text="Delete for good").click()
    assert "trips.csv" not in tab.options("corpus")
    student.reload()
    expect(student.page.locator(".message")).to_contain_text("Its owner deleted it")


def test_a_reload_is_not_a_second_look_at_the_test_part(tab):
    tab.open("evaluate?corpus=cook&view=test")
    tab.button("Show the test score").click()
    expect(tab.cell("test")).to_contain_text("Test loss")
    tab.reload()
    tab.select("corpus", "First names (US)")
    tab.select("corpus", "A home cook (model-written)")
    expect(tab.cell("test")).to_contain_text("looked at on the test part: 1.")
    tab.go_to("Report and worksheet", "Class activities")
    assert b"looked at on the test part: 1." in tab.download(tab.button("Download the lab report"))


def test_a_download_has_the_value_that_was_still_being_typed(tab):
    def type_only(setting, value):
        tab.page.locator(f".st-key-set-{setting} input, input[data-setting={setting}]").fill(str(value))

    tab.open("smoothing?corpus=cook&method=witten-bell")
    type_only("order", 4)
    tab.page.get_by_role("button", name="Export").click()
    assert b"ngram 4=" in tab.download(tab.page.get_by_role("button", name="ARPA").first)
    tab.open("?corpus=lesson")
    type_only("alpha", 1)
    assert f"data,support,2,{3 / 14}".encode() in tab.save("heatmap", "CSV")
    type_only("order", 1)
    assert b"(no context)" in tab.save("heatmap", "CSV")
    tab.open("report?corpus=cook")
    type_only("seed", 77)
    assert b"(seed 77)" in tab.download(tab.button("Download a worksheet"))
    type_only("order", 3)
    assert b"order 3" in tab.download(tab.button("Download the lab report"))
    type_only("order", 5)
    assert b"order=5" in zipfile.ZipFile(BytesIO(tab.download(tab.button("Its script and text")))).read("reproduce.py")


def test_ten_quick_presses_are_ten_steps(tab):
    tab.open("generate?markers=0")
    tab.button("Step").click(click_count=10)
    expect(tab.cell("text").locator(".chip")).to_have_count(11)
    tab.open("lessons?lesson=probabilities")
    for _ in range(4):
        tab.button("Next").click(delay=30)
    tab.page.wait_for_url("**lesson_step=5*")


@pytest.mark.parametrize("device", [{}, {"has_touch": True}], ids=["mouse", "touch"])
def test_a_typed_value_goes_along_to_another_page(new_tab, device):
    tab = new_tab(**device)
    tab.open("?corpus=lesson")
    tab.page.locator("input[data-setting=alpha]").fill("1,000")
    link = tab.page.locator("a:visible").get_by_text("Corpus", exact=True)
    link.tap() if device else link.click()
    tab.page.wait_for_url("**/corpus?*alpha=1000.0*")


def test_back_returns_to_the_tab_that_was_open_even_after_a_reload(tab):
    tab.open("counts?corpus=lesson")
    tab.choose("Graph")
    tab.go_to("Corpus")
    tab.section("Tokens")
    tab.go_to("Generate", "Look inside")
    tab.choose("Monte Carlo")
    tab.reload()
    tab.page.go_back()
    expect(tab.page.get_by_role("tab", name="Tokens")).to_have_attribute("aria-selected", "true")
    settle(tab.page)
    tab.page.go_back()
    expect(tab.page.get_by_role("radio", name="Graph")).to_be_checked()


def test_a_long_passage_is_judged_and_an_overlong_one_stays_in_its_box(tab):
    tab.open("who_wrote_it?v=2&unit=char")
    box = tab.page.get_by_label("The text to judge")
    tab.type("mystery", "Honestly, you'll love it! " * 54)
    expect(tab.cell("verdict").locator(".chip")).to_have_count(26 * 54 + 1)
    box.fill("x" * 5001)
    box.press("Enter")
    expect(tab.page.locator(".message")).to_contain_text("takes up to 5,000 characters, and that is 5,001")
    expect(tab.cell("verdict")).to_have_count(0)
    expect(box).to_have_value("x" * 5001)
    tab.type("mystery", "The vessel was hove to, and the wind westerly.")
    expect(tab.cell("verdict")).to_contain_text("Likelier from “A captain's journal”")


def test_copy_link_copies_by_keyboard_with_no_clipboard_api(tab):
    tab.page.add_init_script("delete Navigator.prototype.clipboard")
    tab.open("generate?corpus=lesson")
    tab.page.locator("input[data-setting=alpha]").fill("2")
    tab.page.get_by_role("button", name="Copy link").press("Enter")
    expect(tab.page.locator(".notice")).to_have_text("The link is copied.")
    expect(tab.page.locator(".address")).to_contain_text("alpha=2")
    settle(tab.page)
    tab.page.keyboard.press("Escape")
    tab.page.get_by_label("Prompt").press("Control+V")
    expect(tab.page.get_by_label("Prompt")).to_have_value(f"{tab.url}/generate?v=2&corpus=lesson&alpha=2.0")


def test_a_heatmap_is_worked_by_keyboard(tab):
    tab.open("counts?corpus=lesson&sort=alphabet&context=data&token=guide")
    heatmap = tab.cell("heatmap").get_by_role("application")
    for key in ("ArrowUp", "ArrowLeft", "ArrowLeft", "ArrowLeft"):
        heatmap.press(key)
    expect(tab.cell("arithmetic")).to_contain_text("P(data | ⟨bos⟩) = 0.3333")


def test_the_truth_labs_draws_keep_their_numbers(tab):
    tab.open("truth_lab")
    for change in (lambda: tab.type("draws", 50), lambda: tab.press("New sample"), lambda: tab.type("alpha", 3)):
        change()
        texts = tab.cell("distributions").locator(".bartext, .textpoint text").all_text_contents()
        assert len([text for text in texts if text]) == 9


OVERLAPS = """plot => ['.xtick', '.ytick'].flatMap((kind) => {
  const shown = [...plot.querySelectorAll(`${kind} text`)].filter((text) => !text.querySelector('[style*="opacity"]'));
  const boxes = shown.map((text) => text.getBoundingClientRect());
  const middles = boxes.map((box) => (kind === '.xtick' ? box.x + box.width / 2 : box.y + box.height / 2));
  const title = plot.querySelector('.ytitle').getBoundingClientRect();
  const isOnTitle = (box) => kind === '.ytick' && box.left < title.right - 3;
  const isOnLast = (text, at) => !text.getAttribute('transform').includes('rotate(-45')
    && Math.abs(middles[at] - middles[at - 1]) < 0.85 * parseFloat(getComputedStyle(text).fontSize);
  return shown.filter((text, at) => isOnTitle(boxes[at]) || isOnLast(text, at)).map((text) => text.textContent);
})"""


@pytest.mark.parametrize("device", [{}, PHONE], ids=["projector", "phone"])
def test_labels_do_not_overprint_and_titles_are_whole(new_tab, device):
    tab = new_tab(**device)
    for query in ("size=80&unit=word", "size=80", "unit=word&order=6&markers=0"):
        tab.open(f"counts?{query}")
        assert tab.cell("heatmap").locator(".plot").first.evaluate(OVERLAPS) == []
    tab.open("generate")
    assert tab.page.eval_on_selector_all("h3", "all => all.filter(each => each.scrollWidth > each.clientWidth)") == []


def on_screen(tab):
    settle(tab.page)
    return tab.page.evaluate("""() => ({
      text: [...document.querySelectorAll('.live-cell > :not(.figure), .message')].map((each) => each.textContent),
      charts: [...document.querySelectorAll('.live-cell .figure:not([hidden]) .plot')].map((plot) => plot.data),
      boxes: [...document.querySelectorAll('[class*=st-key-set-] input, .live-slider input')].map((box) => box.value),
    })""")


def test_after_any_history_the_page_is_a_fresh_visit_to_its_address(own_server, new_tab):
    choose, tab = random.Random(3), new_tab(own_server.url)
    tab.open("?corpus=cook")
    page = tab.page

    def press_something():
        if actions := page.locator(".actions button:enabled, .chip.key").all():
            choose.choice(actions).click()

    def slide():
        if sliders := page.get_by_role("slider").all():
            choose.choice(sliders).press(choose.choice(["ArrowRight", "PageDown", "PageUp"]))

    def another(role):
        choose.choice(page.get_by_role(role, checked=False).all()).click()

    def move():
        title = choose.choice(
            [each for each in ("Counts", "Generate", "Evaluate", "Smoothing") if each not in page.title()]
        )
        tab.go_to(title, "Look inside")

    def another_corpus():
        now = page.locator(".st-key-set-corpus input").input_value()
        tab.select(
            "corpus", choose.choice([each for each in tab.options("corpus") if each != now and "Python" not in each])
        )

    def another_order():
        now = int(page.locator(".st-key-set-order input").input_value())
        tab.type("order", now % 4 + 1)

    def back():
        move()
        page.go_back()
        page.wait_for_timeout(300)

    acts = [press_something, slide, lambda: another("radio"), move, another_corpus, another_order, back] * 4
    acts += [tab.reload, tab.reload, lambda: tab.upload(as_file("trips.csv", TABLE))]
    acts += [lambda: own_server.restart(tab)] * 2
    choose.shuffle(acts)
    fresh = Tab(page.context.new_page(), own_server.url)
    for act in acts:
        page.bring_to_front()
        act()
        page.wait_for_timeout(250)
        shown = on_screen(tab)
        fresh.page.goto(page.url)
        assert (page.url, shown) == (fresh.page.url, on_screen(fresh))
        fresh.page.goto("about:blank")
