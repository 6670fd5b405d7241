import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from ngram_explorer.lessons.checking import step_values
from ngram_explorer.lessons.files import lesson_files, read_lesson
from tests.browser.tab import INPUTS, as_file


@pytest.mark.parametrize("key", ["counting", "probabilities", "chatbots", "textbook"])
def test_walk_every_step(tab, key):
    lesson = read_lesson(lesson_files()[key])
    tab.open("lessons")
    with tab.changing():
        tab.page.locator(f".st-key-start-{key} button").click()
    text = tab.page.locator("[class*=st-key-lesson-text]")
    for number, step in enumerate(lesson.steps, start=1):
        assert int(tab.query.get("lesson_step", 1)) == number
        expect(text).to_contain_text("Work it out." if step.answer else "Predict.")
        expect(tab.page.locator(".live-panel")).to_have_count(0 if step.hide_view else 1)
        if step.answer:
            box, right = tab.page.get_by_label("Your answer"), step_values(lesson, step)["answer"]
            for typed, verdict in ((right * 1.1, "Not yet"), (right, "Right")):
                box.fill(f"{typed:.3g}")
                box.press("Enter")
                expect(text).to_contain_text(verdict)
        tab.press("Show the answer")
        expect(text).to_contain_text("Answer.")
        expect(tab.page.locator(".live-cell h3").first).to_be_visible()
        settle(tab.page)
        expect(tab.page.locator(".live-panel")).to_be_in_viewport(ratio=0.95)
        expect(tab.page.locator(".message[role=alert], .katex-error, .live-cell:has(h3:empty)")).to_have_count(0)
        if step.controls is not None:
            shown = tab.page.eval_on_selector_all(
                ".live-slider [data-setting]", "all => all.map(each => each.dataset.setting)"
            )
            assert set(shown) <= set(step.controls)
        assert "{{" not in text.inner_text()
        tab.press("Next" if number < len(lesson.steps) else "Back")
    assert int(tab.query["lesson_step"]) == len(lesson.steps) - 1


def test_a_lesson_leaves_the_visitors_corpus_and_settings_alone(tab):
    tab.open("?alpha=2")
    tab.upload(INPUTS / "clean.txt")
    table, corpus = tab.traces("heatmap")[0]["z"], tab.query["corpus"]
    tab.open(f"lessons?corpus={corpus}&alpha=2&lesson=probabilities&lesson_step=10")
    tab.page.get_by_role("slider", name="Alpha").press("Home")
    expect(tab.cell("arithmetic")).to_contain_text("(1 + 0) / (5 + 0 × 9) = 0.2")
    tab.page.get_by_role("button", name="Copy link").click()
    expect(tab.page.locator("pre code")).to_have_text(
        f"{tab.url}/lessons?v=2&lesson=probabilities&lesson_step=10&adjusted=alpha%3D0.0"
    )
    tab.go_to("Playground")
    assert tab.traces("heatmap")[0]["z"] == table


def test_every_lesson_can_be_started_without_scrolling_and_lists_its_steps(tab):
    tab.open("lessons")
    expect(tab.button("Start")).to_have_count(len(lesson_files()))
    for start in tab.button("Start").all():
        expect(start).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("button", name="Steps").first.click()
    expect(tab.page.get_by_role("listitem").filter(has_text="Training is a tally")).to_be_visible()


def test_a_broken_lesson_is_reported_with_its_line(tab, drop_folder):
    (drop_folder / "lessons").mkdir()
    broken = drop_folder / "lessons" / "mine.toml"
    broken.write_text('format = 1\ntitle = "Mine"\n\n[[step]]\ntitle = "A"\ntext = "B"\nview = "heatmop"\n')
    tab.open("lessons")
    broken.unlink()
    expect(tab.page.locator(".message")).to_contain_text("mine.toml, line 7: There is no view 'heatmop'")
    expect(tab.button("Start")).to_have_count(len(lesson_files()))


def test_homework_outlives_a_reload_and_goes_into_one_file(tab, new_tab, tmp_path):
    text, essay = tab.page.locator("[class*=st-key-lesson-text]"), "A <b>log</b> of *mine*.\nIt has two lines."
    tab.open("lessons?v=2&lesson=homework")
    tab.upload(as_file("log.txt", "".join(f"We saw {n % 7} ships and {n % 5} whales today.\n" for n in range(60))))
    tab.page.get_by_label("Your answer").fill(essay)
    tab.reload()  # before it was sent
    expect(tab.page.get_by_label("Your answer")).to_have_value(essay)
    tab.press("Next")
    size = int(re.search(r"vocabulary of (\d+)", text.inner_text())[1])
    tab.page.get_by_label("Your number").fill(str(size * size))
    expect(text).to_contain_text("Right")
    tab.page.get_by_label("Your explanation").fill("Saw always follows we.")
    tab.press("Next")
    tab.press("Next")
    expect(tab.page.locator(".live-panel")).to_have_count(0)
    text.get_by_text("Infinite").click()
    expect(tab.page.locator(".live-panel")).to_have_count(1)

    tab.page.evaluate("localStorage.clear()")
    tab.open("lessons?v=2&lesson=homework&revealed=1")  # the teacher's link again, which names no text
    expect(tab.page.get_by_label("Your answer")).to_have_value(essay)
    assert tab.query["corpus"].startswith("upload:")
    expect(tab.button("Show the answer")).to_have_count(0)
    tab.button("Hand in").click()
    tab.button("Download the hand-in file").click()
    expect(tab.page.locator(".message")).to_contain_text("Type your name first")
    tab.page.get_by_label("Your name").fill("Zoë <i>")
    (tmp_path / "handed.html").write_bytes(tab.download(tab.button("Download the hand-in file")))
    assert tab.downloaded == "homework_Zoë-i.html"

    reader = new_tab().page
    reader.goto((tmp_path / "handed.html").as_uri())
    expect(reader.locator("h1")).to_have_text("Homework: your own text: Zoë <i>")
    expect(reader.locator("blockquote")).to_have_text([essay, str(size * size), "Saw always follows we.", "Infinite"])
    expect(reader.locator("body")).to_contain_text("Steps with a question still open: 3, 4, 5, 6.")
    expect(reader.locator("p", has_text="Settings: log.txt · words · lowercase on")).to_have_count(5)  # one is hidden
    expect(reader.locator(".js-plotly-plot .heatmaplayer image").first).to_be_attached()
