"""Tables saved as text: separators, headers and the choice of column."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm.errors import InputError
from lm.reading import ReadOptions, read_bytes, read_documents

INPUTS = Path(__file__).parent / "inputs"


def read(text, name="table.csv", **options):
    return read_bytes(text.encode(), name, ReadOptions(**options))


@pytest.mark.parametrize("column", [None, "text", " TEXT"])
@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("missing-words.csv", ["null", "NA", "nan", "007"]),
        ("excel-semicolon.csv", ["well, hello", "l’été à la mer était très agréable"]),
        ("one-column.csv", ["well, hi", "yes, no"]),
    ],
)
def test_tables_as_people_save_them(name, documents, column):
    assert read_documents(INPUTS / name, column=column) == documents


def test_everything_assumed_or_dropped_is_stated():
    reading = read_bytes((INPUTS / "excel-semicolon.csv").read_bytes(), "survey.csv")
    assert (reading.by, reading.columns, reading.column) == ("row", ("id", "text"), "text")
    for fact in ["windows-1252", "semicolons", "row 3 as the header", "1 row above", "“text”", "1 row with nothing"]:
        assert fact in " ".join(reading.notes)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("header", ["id,day,text", "nr,tag,meinung", ",day,What did you think?"])
@pytest.mark.parametrize("title", ["", "Spring survey\n", "Survey,,\n,,\n", "Exported:,3 May\n\n"])
def test_separators_titles_and_headers(title, header, separator):
    text = f"{title}{header}\n1,2024-03-01,good food\n\n2,2024-03-02,too loud\n3,2024-03-03,fine\n"
    assert read(text.replace(",", separator)).documents == ["good food", "too loud", "fine"]


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("emma\nolivia\nava", ["emma", "olivia", "ava"]),
        ("name\nemma\nolivia", ["emma", "olivia"]),
        ("Opinion\ngood food\ntoo loud", ["good food", "too loud"]),
        ("What did you eat?\nrice\nsoup", ["rice", "soup"]),
        ("Survey\n\ntext\nwell, hi\nyes, no", ["well, hi", "yes, no"]),
        ("well, hi\nyes, no", ["well, hi", "yes, no"]),
        ("text\nwell,hi\nyes,no", ["well,hi", "yes,no"]),
        ("text\nwell, name\nyes, no", ["well, name", "yes, no"]),
        ('text\n"well, hi"\nplain', ["well, hi", "plain"]),
        ('text\n"Hi," she said\nplain', ['"Hi," she said', "plain"]),
        ("1,good food\n2,too loud", ["good food", "too loud"]),
        ("ham\tsee you soon\nspam\twin a prize\nham\tok then", ["see you soon", "win a prize", "ok then"]),
        ('id\ttext\n1\t"Hi\n2\tshe said" twice', ['"Hi', 'she said" twice']),
        ("sep=:\nid:text\n1:a, b", ["a, b"]),
        ("id;text\n1;a, b, c\n2;d, e, f", ["a, b, c", "d, e, f"]),
        ('id,text\r\n1,"two\r\nlines" \r\n2', ["two\nlines"]),
        ("id,text\n1,one\nid,text\n2,two", ["one", "two"]),
        ("link,text\nhttps://example.org/a/long/path,cafe\u0301", ["café"]),
    ],
)
def test_shapes_of_table(text, documents):
    assert read(text).documents == documents


def test_guesses_can_be_overruled():
    assert read("name\nemma", header_row=0).documents == ["name", "emma"]
    assert read("fruit\napple\npear", column="fruit").documents == ["apple", "pear"]
    assert read("a:b\nc:d\ne:f", separator=":", header_row=2, column="d").documents == ["f"]
    assert read("1,one\n2,two", column="Column 1").documents == ["1", "2"]


def test_columns_get_distinct_names():
    assert read("text,text,\na,b,c").columns == ("text", "text (2)", "Column 3")


def test_several_text_columns_need_a_choice_where_there_are_no_notes(tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text("id,title,body\n1,Rain,It rained all day\n")
    with pytest.raises(InputError, match="columns: 'title', 'body'"):
        read_documents(path)
    assert read_documents(path, column="title") == ["Rain"]
    assert read_bytes(path.read_bytes(), path.name).column == "body"


def test_a_long_table_and_a_long_cell_are_read_whole():
    texts = [f"row {number}" for number in range(3000)] + ["long " * 50_000 + "cell"]
    assert read("id,text\n" + "\n".join(f"1,{text}" for text in texts)).documents == texts


@given(
    st.lists(st.text('ab ,;"\n').map(lambda text: text.strip().replace(" \n", ".\n")).filter(bool), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_writes_is_read_back(texts, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read(file.getvalue(), column="text").documents == texts


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,text\n1,well, hi\n2,yes, no", {}, "Row 2 has 3 cells, but the header has 2"),
        ("text\nwell, hi\nyes, no", {"separator": ","}, "Row 2 has 2 cells"),
        ('id,text\n1,fine\n2,"open\n3,lost', {}, "line 3 has a quotation mark"),
        ("id,text\n", {}, "no rows below"),
        (",,\n,,\n", {}, "table is empty"),
        ("id,text\n1,\n", {"column": "text"}, "“text” is empty"),
        ("id,text\n1,a", {"column": "body"}, "Choose one of: id, text"),
        ("id,text\n1,a", {"header_row": 10**30}, "too far down"),
        ("id,text\n1,a", {"header_row": -1}, "counted from 1"),
        ("id,text\n1,a", {"separator": "ab"}, "one character"),
        pytest.param("a," * 20_000, {}, "16,384 cells", id="wide"),
    ],
)
def test_unreadable_tables_name_the_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)
