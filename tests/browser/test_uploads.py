"""People's own text: how it gets in, stays text, and is neither lost nor leaked."""

import csv
import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from benchmarks.visitor import PAGES
from tests.browser.tab import INPUTS

LOOKALIKES = (INPUTS / "lookalikes.txt").read_text().split()


def as_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_several_files_survive_a_page_switch_and_a_reload_but_only_for_the_link(tab, new_tab):
    tab.open("corpus")
    tab.upload(INPUTS / "windows-ansi.txt", INPUTS / "excel-semicolon.csv")
    expect(tab.cell("reading")).to_contain_text(re.compile("windows-ansi.txt 2 documents.*excel-semicolon.csv 2 doc"))
    assert sum(int(row[1]) for row in tab.rows("parts")) == 4
    tab.go_to("Playground")
    table = tab.traces("heatmap")[0]["z"]
    tab.page.reload()
    settle(tab.page)
    assert tab.traces("heatmap")[0]["z"] == table
    tab.page.get_by_role("button", name="Copy link").click()
    expect(tab.page.get_by_text("Anyone you give it to can read your uploaded text")).to_be_visible()
    link = tab.page.locator("pre code").inner_text()

    other = new_tab()
    other.open()
    other.page.locator(".st-key-set-corpus").get_by_role("combobox").click()
    expect(other.page.get_by_role("option").first).to_be_visible()
    assert "windows-ansi" not in other.page.content()
    other.open("?" + link.partition("?")[2])
    assert other.traces("heatmap")[0]["z"] == table


def test_pasting_cutting_and_a_separate_held_out_text(tab):
    tab.open("corpus?unit=word")
    tab.page.get_by_label("Or paste", exact=True).fill("A cat sat. A dog sat.\n\nA cat ran.")
    with tab.changing():
        tab.button("Use this text").first.click()
    tab.page.get_by_role("tab", name="Split").click()
    tab.page.get_by_label("Or paste a held-out text").fill("A fox sat.")
    with tab.changing():
        tab.button("Use this text").last.click()
    tab.page.get_by_role("tab", name="Reading").click()
    tab.select("cut", "Each paragraph")
    assert tab.rows("parts") == [["Training", "2", "12", "0%"], ["Validation", "1", "4", "25%"]]
    expect(tab.cell("vocabulary")).to_contain_text("V = 8")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (INPUTS / "empty.txt", "empty"),
        (INPUTS / "picture-renamed.txt", "picture|image|binary"),
        (as_file("short.txt", "a"), "too short"),
        (as_file("![](x.png) <b>.odt", "text"), re.escape("![](x.png) <b>.odt: Files that end in .odt")),
    ],
    ids=["empty", "binary", "short", "unknown"],
)
def test_a_bad_file_gets_a_message_and_changes_nothing(tab, file, cause):
    tab.open("?corpus=lesson")
    tab.send(file)
    expect(tab.page.locator(".message[role=alert]")).to_contain_text(re.compile(cause))
    expect(tab.cell("loss")).to_contain_text("Held-out 1.816")
    assert tab.query["corpus"] == "lesson"


def test_one_word_is_counted_but_not_evaluated(tab):
    tab.open("?alpha=0&temperature=0")
    tab.upload(INPUTS / "one-word.txt")
    expect(tab.cell("text")).to_contain_text("hell")
    expect(tab.cell("loss")).to_contain_text("too little text to hold any out")


def test_a_link_to_a_lost_upload_says_so(tab):
    tab.open("counts?corpus=upload:AAAAAAAAAAAAAAAAAAAAAA&order=3")
    expect(tab.page.locator(".message")).to_contain_text("no longer on the server")
    expect(tab.page.locator(".js-plotly-plot")).to_have_count(0)
    tab.press("Use the built-in stories instead")
    expect(tab.cell("heatmap")).to_contain_text("what follows what")
    assert tab.query == {"v": "1", "order": "3"}


def test_lookalikes_stay_text(tab, new_tab, tmp_path):
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))
    tab.open("?unit=whitespace")
    tab.upload(as_file("<i>*a* ![](x.png).txt", (INPUTS / "lookalikes.txt").read_text() * 10))
    query = f"corpus={tab.query['corpus']}&unit=whitespace&authors={tab.query['corpus']}|cook"
    ticks = tab.cell("heatmap").locator("g.xtick").all_text_contents()
    assert sorted(ticks) == sorted([*LOOKALIKES, "⟨eos⟩", "⟨unk⟩"])
    assert " then <b>count" in tab.click_at("heatmap", ticks.index("<b>"), 0)

    saved = tab.download(tab.cell("heatmap").get_by_role("button", name="Download as CSV")).decode("utf-8-sig")
    cells = {row["next token"] for row in csv.DictReader(saved.splitlines())}
    assert {"'=1+1", "'@cmd", "'2020-01-01", "'10", "null", "NA", "<b>", "&amp;", "<eos>", "⟨eos⟩"} <= cells

    for path, view in ((path, view) for path, views in PAGES.items() for view in views):
        tab.open(f"{path}?{query}&view={view}&sentence=<b> *a* $x$&mystery=<b> $x$")
        expect(
            tab.page.locator(".stMain").locator("img:not([src^=data]), em, i, s, .katex, [data-testid=stException]")
        ).to_have_count(0)
    (tmp_path / "report.html").write_bytes(tab.download(tab.button("Download the lab report")))
    reader = new_tab().page
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.locator("h1")).to_have_text("Lab report: <i>*a* ![](x.png).txt")
    assert sorted(reader.locator("figure").first.locator("g.xtick").all_text_contents()) == sorted(ticks)
    assert not [url for url in requested if url.endswith("x.png")]
