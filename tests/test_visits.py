"""What a visit keeps, what it forgets, and that its page is always the one that its address shows."""

import random
from pathlib import Path
from urllib.parse import urlencode

import pytest

from lm import InputError
from ngram_explorer.arrivals import Arrival, Role
from ngram_explorer.exports.report import report
from ngram_explorer.state import links
from ngram_explorer.state.settings import DEFAULTS
from ngram_explorer.storage import store as storage
from ngram_explorer.storage.sources import Source
from ngram_explorer.views.catalogue import PAGES
from tests.visits import cell, paste, press, upload, visit_to, words_in

TABLE = b"title,text\n" + b"".join(b"A day out,We went to the sea number %d times.\n" % n for n in range(40))
OTHER_TABLE = "note;remark\nd\xe9j\xe0 vu \xe0 la mer;tr\xe8s agr\xe9able \xe9t\xe9 pass\xe9 l\xe0\n".encode("cp1252")


def reloaded(visit):
    return visit_to(visit.page, urlencode(links.to_query(visit.settings)), visit.visitor)


def test_a_corpus_takes_its_own_settings_with_it():
    visit = visit_to("Guess", alpha=2, cut="file", guesses="a")
    visit.change({"corpus": "lesson"})
    preset = {"corpus": "lesson", "alpha": 2, "unit": "whitespace", "unknown": False, "seed": 8670}
    assert visit.settings == DEFAULTS.changed(preset)
    visit.change({"corpus": "cook"})
    assert visit.settings == DEFAULTS.changed({"corpus": "cook", "alpha": 2})


def test_a_text_keeps_its_column_and_its_held_out_companion_which_is_read_in_its_own_way():
    visit = visit_to("Corpus")
    upload(visit, ("a.csv", TABLE))
    key = visit.settings.texts.corpus
    visit.change({"column": "title", "encoding": "utf-8"})
    upload(visit, ("b.csv", OTHER_TABLE), role=Role.HELD_OUT)
    visit.change({"held_column": "note", "held_encoding": "windows-1252"})
    before = visit.settings
    visit.change({"corpus": "stories"})
    assert visit.settings.texts.held_out == visit.settings.reading.column == ""
    visit = reloaded(visit)
    visit.change({"corpus": key})
    assert visit.settings == before
    data = visit.experiment.data
    assert (data.training.documents[0], data.validation.documents) == ("A day out", ["déjà vu à la mer"])
    assert "held-outb.csv 1 document, one a row. The column is “note”." in words_in(cell(visit, "reading"))


def test_another_sheet_or_header_forgets_the_column():
    visit = visit_to("Corpus")
    upload(visit, ("a.csv", TABLE))
    visit.change({"column": "title"})
    visit.change({"header_row": 0})
    assert visit.experiment.data.corpus.document_count == 41


def test_a_refusal_that_a_choice_can_mend_becomes_a_question():
    visit, ragged = visit_to(), b"name,text\nAnn,hello, there\nBob,good day\nCy,well met\n"
    arrival = Arrival(Source.upload([("a.csv", ragged), ("b.txt", b"fine text")]), Role.CORPUS)
    (check,) = arrival.doubtful
    assert "separator" in check.attempt.choices.options
    check.change({"separator": ";", "header_row": 0})
    arrival.accept(visit)
    assert "Ann,hello, there" in reloaded(visit).experiment.data.corpus.documents


def test_every_text_is_listed_after_a_reload_for_its_owner_alone():
    visit = visit_to()
    for name in ("a.txt", "b.txt", "a.txt"):
        upload(visit, (name, b"some text"))
    paste(visit, "more text")
    visit, other = reloaded(visit), visit_to()
    assert list(visit.visitor.corpus_titles([]).values())[-3:] == ["a.txt", "b.txt", "pasted.txt"]
    assert "a.txt" not in other.visitor.corpus_titles([]).values()
    key = visit.settings.texts.corpus
    other.delete_text(key)
    other.change({"corpus": key})
    other.change({"corpus": "names"})
    assert (other.visitor.corpus_titles([])[key], other.visitor.texts()) == ("pasted.txt", {})
    visit.delete_text(key)
    assert visit.settings.texts.corpus == "stories"
    assert key not in other.visitor.corpus_titles([])


def test_looks_at_the_test_part_are_remembered_for_each_corpus():
    visit = visit_to("Evaluate", corpus="cook")
    press(visit, "test", "Show the test score")
    visit = reloaded(visit)
    assert "Test loss" in words_in(cell(visit, "test"))
    assert "looked at on the test part: 1." in report(visit.experiment)
    looks = []
    for corpus in ("captain", "cook"):
        visit.change({"corpus": corpus})
        looks.append(visit.experiment.looks.count)
    assert looks == [0, 1]
    assert "Test loss" not in words_in(cell(visit_to("Evaluate", corpus="cook"), "test"))
    assert visit_to("Evaluate", "v=1&looks=3").experiment.looks.count == 3


def test_a_link_holds_only_the_open_views_own_settings_and_a_page_remembers_its_tab():
    visit = visit_to("Generate", view="monte-carlo", after="th", order=3)
    visit.open("Counts", {})
    assert links.to_query(visit.settings) == {"v": "2", "order": "3"}
    assert len(cell(visit, "heatmap").clicks["y"]) == 24
    visit.open("Generate", {})
    assert (visit.view.name, visit.settings.query.after) == ("monte-carlo", "th")
    visit.open("Counts", {"v": "2", "view": "graph", "order": "9"})  # Back
    assert (visit.view.name, visit.settings.model.order) == ("graph", 3)


def test_a_game_goes_on_after_leaving_and_reloading():
    visit = visit_to("Guess", corpus="cook")
    visit.change({"guesses": "a b", "round": 1})
    visit.open("Counts", {})
    visit = reloaded(visit)
    visit.open("Guess", {})
    assert visit.settings.guessing.guesses == "a b"
    visit.change({"unit": "char"})
    assert visit.settings.guessing.guesses == ""


CHANGES = {
    "corpus": ["cook", "lesson", "captain"],
    "unit": ["char", "word"],
    "order": [1, 2, 3],
    "method": ["add-alpha", "kneser-ney"],
    "alpha": [0, 0.1],
    "tuned": [True],
    "cut": ["auto", "line", "file"],
    "alphabet": ["all", "letters"],
    "hold_out": ["some", "none"],
    "temperature": [0.5, 2],
    "prompt": ["", "the"],
    "find_rows": ["", "the"],
    "after": ["a"],
    "sentence": ["the sea"],
    "loss_in": ["nats", "perplexity"],
    "pinned": ["", "v=2&corpus=lesson"],
}


def shown(visit):
    try:
        return visit.view.frame(visit.experiment)
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("seed", range(4))
def test_after_any_history_the_page_is_a_fresh_visit_to_its_address(seed, tmp_path, monkeypatch, request):
    monkeypatch.setenv("NGRAM_STORE", str(tmp_path))
    request.addfinalizer(storage.store.cache_clear)
    storage.store.cache_clear()
    choose, visit = random.Random(seed), visit_to(corpus="cook")
    for _ in range(80):
        frame, kind = shown(visit), choose.random()
        actions = (
            [(n, label) for n, c in frame.items() for label, on in c["actions"] if on] if type(frame) is dict else []
        )
        if kind < 0.35:
            name = choose.choice(list(CHANGES))
            visit.change({name: choose.choice(CHANGES[name])})
        elif kind < 0.5 and actions:
            press(visit, *choose.choice(actions))
        elif kind < 0.75:
            visit.open(page := choose.choice(list(PAGES)), {})
            visit.change({"view": choose.choice(PAGES[page]).name})
        elif kind < 0.85:
            text = choose.choice([TABLE, (Path(__file__).parent / "inputs" / "excel-semicolon.csv").read_bytes()])
            upload(visit, ("a.csv", text), role=choose.choice(list(Role)))
        else:
            storage.store.cache_clear()  # a restart
            visit = reloaded(visit)
        assert not visit.problem
        assert shown(visit) == shown(reloaded(visit))
