"""What a reading tells a page: places, questions, choices and the refusals that a choice can mend."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm.errors import InputError
from lm.reading import CUTS, ChoiceError, Choices, ReadOptions, read_bytes, read_text
from tests.reading_files import pdf, saved, word_document, workbook


def places(reading):
    return [reading.place(index) for index in range(len(reading.documents))]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_lines_are_numbered_as_an_editor_shows_them(end):
    text = "Header\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n\ncafe\u0301\n\f\ntwo\u2028three\n\nfour\n"
    reading = read_text(text.replace("\n", end), ReadOptions(by="line"))
    assert places(reading) == ["line 4", "line 6", "line 6", "line 8"]
    assert places(pickle.loads(pickle.dumps(reading))) == places(reading)


@given(
    st.lists(st.sampled_from([" ", "\n", "\n\n", ". ", ".\n", "-\n", "\t", "\xa0"]), max_size=20), st.sampled_from(CUTS)
)
def test_every_word_is_traced_to_its_line(gaps, by):
    text = "".join(f"W{number}x{gap}" for number, gap in enumerate([*gaps, ""]))
    reading = read_text(text, ReadOptions(by=by))
    for number in range(len(gaps) + 1):
        word = f"W{number}x"
        index = next(index for index, document in enumerate(reading.documents) if word in document)
        line = text.count("\n", 0, text.index(word)) + 1
        assert reading.place(index, reading.documents[index].index(word)) == f"line {line}"


def test_an_offset_past_the_end_stays_in_its_document():
    reading = read_text("one\ntwo")
    assert reading.place(0, 99) == "line 1"
    with pytest.raises(IndexError):
        reading.place(2)


def test_a_line_that_declares_the_separator_counts_as_a_row():
    assert read_bytes(b"sep=;\nid;text\n1;one\n2;two", "a.csv", ReadOptions(header_row=2)).documents == ["one", "two"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    data = b'Survey\n\nid,text\n1,"two\nlines"\n2,\n\n3,last'
    assert places(read_bytes(data, "a.csv")) == ["row 4", "row 7"]


def test_places_in_documents():
    assert places(read_bytes(pdf([["one", "two"], [], ["three"]]), "a.pdf")) == ["page 1", "page 1", "page 3"]
    assert places(read_bytes(saved(word_document("a\nb", "", "c")), "a.docx")) == [f"paragraph {n}" for n in (1, 1, 2)]
    assert places(read_bytes(saved(workbook(A=[[], ["text"], ["a"], [], ["b"]])), "a.xlsx")) == ["row 3", "row 5"]


def test_choices_are_those_that_apply():
    assert read_text("one").choices == Choices(("by", "join_lines"))
    assert read_bytes(b"one", "a.txt").choices == Choices(("encoding", "by", "join_lines"))
    table = Choices(("encoding", "separator", "column", "header_row"), ("id", "text"))
    assert read_bytes(b"id,text\n1,a", "a.csv").choices == table


@pytest.mark.parametrize(
    ("data", "options", "option", "columns"),
    [
        (b"id,text\n1,well, hi\n2,yes, no", {}, "separator", ("id", "text")),
        (b'id,text\n1,"open', {}, "separator", ()),
        (b"id,text\n", {}, "header_row", ("id", "text")),
        (b"id,text\n1,a", {"header_row": 9}, "header_row", ()),
        (b"id,text\n1,a", {"column": "body"}, "column", ("id", "text")),
        (b"id,text\n1,", {"column": "text"}, "column", ("id", "text")),
        (b"id,text\n1,\xe9", {"encoding": "utf-8"}, "encoding", ()),
    ],
)
def test_a_refusal_names_the_option_that_could_mend_it(data, options, option, columns):
    with pytest.raises(ChoiceError) as refusal:
        read_bytes(data, "a.csv", ReadOptions(**options))
    error = pickle.loads(pickle.dumps(refusal.value))
    assert (error.option, error.choices.columns) == (option, columns)
    assert option in error.choices.options


@pytest.mark.parametrize("sheet", ["Blank", "Missing"])
def test_a_refused_sheet_lists_the_others(sheet):
    with pytest.raises(ChoiceError) as refusal:
        read_bytes(saved(workbook(Data=[["text"], ["a"]], Blank=[])), "a.xlsx", ReadOptions(sheet=sheet))
    assert (refusal.value.option, refusal.value.choices.sheets) == ("sheet", ("Data", "Blank"))


@pytest.mark.parametrize(("data", "name"), [(b"", "a.csv"), (b" \n", "a.txt"), (b"text", "a.xlsx")])
def test_other_refusals_offer_no_choice(data, name):
    with pytest.raises(InputError) as refusal:
        read_bytes(data, name)
    assert not isinstance(refusal.value, ChoiceError)


def test_the_csv_modules_limit_is_never_touched():
    script = """
import csv
csv.field_size_limit(10)
import lm
assert lm.reading.read_bytes(b"id,text\\n1," + b"a" * 500_000, "a.csv").documents == ["a" * 500_000]
assert csv.field_size_limit() == 10
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent.parent, check=True)
