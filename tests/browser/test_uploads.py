"""People's own text: how it gets in, stays text, and is neither lost nor leaked."""

import csv
import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from benchmarks.visitor import PAGES
from tests.browser.tab import INPUTS, PHONE, as_file
from tests.reading_files import one_of_each_format

LOOKALIKES = (INPUTS / "lookalikes.txt").read_text().split()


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
    tab.section("Split")
    tab.page.get_by_label("Or paste a held-out text").fill("A fox sat.")
    with tab.changing():
        tab.button("Use this text").last.click()
    tab.section("Reading")
    tab.select("cut", "Each paragraph")
    assert tab.rows("parts") == [["Training", "2", "12", "0%"], ["Validation", "1", "4", "25%"]]
    expect(tab.cell("vocabulary")).to_contain_text("V = 8")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (INPUTS / "empty.txt", "empty"),
        (INPUTS / "picture-renamed.txt", "picture|image|binary"),
        (as_file("short.txt", "a"), "too short"),
        (as_file("![](x.png) <b>.odt", "text"), re.escape("![](x.png) <b>.odt: The file is damaged")),
    ],
    ids=["empty", "binary", "short", "damaged"],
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
    assert tab.query == {"v": "2", "order": "3", "unit": "char", "alpha": "0.5"}


def test_lookalikes_stay_text(tab, new_tab, tmp_path):
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))
    tab.open("?unit=whitespace")
    tab.upload(as_file("<i>*a* ![](x.png).txt", (INPUTS / "lookalikes.txt").read_text() * 10))
    query = f"corpus={tab.query['corpus']}&unit=whitespace&authors={tab.query['corpus']}|cook"
    ticks = tab.cell("heatmap").locator("g.xtick").all_text_contents()
    assert sorted(ticks) == sorted([*LOOKALIKES, "⟨eos⟩", "⟨unk⟩"])
    assert " then <b>count" in tab.click_at("heatmap", ticks.index("<b>"), 0)

    saved = tab.save("heatmap", "CSV").decode("utf-8-sig")
    cells = {row["next token"] for row in csv.DictReader(saved.splitlines())}
    assert {"'=1+1", "'@cmd", "'2020-01-01", "'10", "null", "NA", "<b>", "&amp;", "<eos>", "⟨eos⟩"} <= cells

    for path, view in ((path, view) for path, views in PAGES.items() for view in views):
        tab.open(f"{path}?{query}&view={view}&sentence=<b> *a* $x$&mystery=<b> $x$")
        expect(
            tab.page.locator(".stMain").locator(
                "img:not([src^=data]), em, i:not(.key), s, .katex, [data-testid=stException]"
            )
        ).to_have_count(0)
    (tmp_path / "report.html").write_bytes(tab.download(tab.button("Download the lab report")))
    reader = new_tab().page
    reader.goto((tmp_path / "report.html").as_uri())
    expect(reader.locator("h1")).to_have_text("Lab report: <i>*a* ![](x.png).txt")
    assert sorted(reader.locator("figure").first.locator("g.xtick").all_text_contents()) == sorted(ticks)
    assert not [url for url in requested if url.endswith("x.png")]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["projector", "phone"])
def test_an_oversized_file_is_named_in_view_and_its_companion_is_not_loaded_alone(new_tab, tmp_path, device):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(57 * 2**20)
    tab = new_tab(**device)
    tab.open("corpus?corpus=lesson")
    tab.page.get_by_label("Or paste", exact=True).scroll_into_view_if_needed()
    tab.page.mouse.wheel(0, 300)
    tab.send(INPUTS / "clean.txt", tmp_path / "huge.txt")
    refusal = tab.page.locator(".message[role=alert]")
    expect(refusal).to_contain_text("huge.txt is 57 MB, which is over the limit of 50 MB.")
    expect(refusal).to_be_in_viewport(ratio=1)
    assert tab.query["corpus"] == "lesson"


def test_an_upload_cut_by_the_network_says_so_and_can_be_tried_again(tab):
    tab.open("?corpus=lesson")
    tab.page.route("**/live/upload", lambda route: route.abort(), times=1)
    tab.send(INPUTS / "clean.txt")
    expect(tab.page.locator(".notice[role=alert]")).to_contain_text("cut off before it arrived. Nothing was changed.")
    assert tab.query["corpus"] == "lesson"
    tab.upload(INPUTS / "clean.txt")
    expect(tab.page.locator(".notice")).to_be_hidden()


def test_a_refused_table_can_be_mended_where_it_was_uploaded(tab):
    tab.open("generate")
    tab.send(as_file("ragged.csv", "name,text\nAnn,hello, there\nBob,good day\nCy,well met\n"))
    dialog = tab.page.get_by_role("dialog").filter(has_text="Is this the right text?")
    expect(dialog).to_contain_text("choose another separator or header row")
    expect(tab.button("Use this text")).to_be_disabled()
    dialog.locator("[class*=-header_row]").get_by_role("combobox").click()
    tab.page.get_by_role("option", name="No header").click()
    expect(dialog.locator(".excerpt")).to_contain_text("good day")
    tab.press("Use this text")
    expect(dialog).to_have_count(0)
    assert tab.options("corpus")[-1] == "ragged.csv"


def test_a_close_guess_is_put_beside_its_preview_and_cancelling_changes_nothing(tab):
    survey = "What did you like?,What would you change?\n" + "I liked the boats a lot,More time at the harbour\n" * 9
    tab.open("who_wrote_it")
    tab.send(as_file("survey.csv", survey))
    dialog = tab.page.get_by_role("dialog").filter(has_text="Is this the right text?")
    expect(dialog.locator(".excerpt")).to_contain_text("row 2")
    tab.button("Cancel").click()
    expect(dialog).to_have_count(0)
    assert tab.query == {}


def test_a_held_out_table_has_its_own_preview_and_choices(tab):
    tab.open("corpus?corpus=names")
    tab.section("Split")
    with tab.changing():
        tab.send(as_file("class.csv", "Name,Email\nann,ann@school.example\nbob,bob@school.example\n"), which=1)
    expect(tab.cell("reading")).to_contain_text("class.csv 2 documents, one a row. The column is “Name”.")
    expect(tab.cell("held")).to_contain_text("⟨bos⟩ann⟨eos⟩")
    tab.select("held_column", "Email")
    expect(tab.cell("held")).to_contain_text("ann@school")


def test_one_file_of_each_format(tab):
    tab.open("corpus?unit=whitespace")
    for name, data, documents in one_of_each_format():
        tab.upload(as_file(name, data))
        assert tab.cell("preview").locator(".chip:not(.faint)").all_inner_texts() == " ".join(documents).split(), name


def test_right_to_left_text_reads_from_the_right(tab):
    def left_edges(locator):
        return [each.bounding_box()["x"] for each in locator.all()]

    tab.open("corpus?unit=word&alpha=0")
    tab.upload(as_file("arabic.txt", "ذهب الولد إلى المدرسة\n" * 3))
    edges = left_edges(tab.cell("preview").locator("p").first.locator(".chip"))
    assert (len(edges), edges) == (6, sorted(edges, reverse=True))
    tab.go_to("Generate", "Look inside")
    tab.press("20 steps")
    edges = left_edges(tab.cell("text").locator(".chip"))
    assert (len(edges), edges) == (5, sorted(edges, reverse=True))
    tab.go_to("Counts", "Look inside")
    expect(tab.cell("places").locator("p").first).to_have_attribute("dir", "rtl")
    expect(tab.cell("arithmetic").locator("h3")).to_have_text(
        re.compile("P\\(\u2067.+\u2069 \\| \u2067.+\u2069\\) = 1")
    )
