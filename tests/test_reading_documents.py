"""Workbooks, Word documents and PDFs, each built here."""

import datetime
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, ReadOptions, read_bytes
from lm.reading.unpacking import ENCRYPTED, OLD_OFFICE_SIGNATURE
from tests.reading_files import edited, pdf, saved, word_document, workbook


def test_cells_are_read_as_typed():
    values = ["NA", "007", 7, 0.25, 0.1 + 0.2, 12, True, datetime.date(2024, 3, 1), "two_x000D_\nlines"]
    book = workbook(Data=[["Survey"], [], ["id", "text"], *enumerate(values), [99, None]])
    book["Data"]["B6"].number_format = "000"
    book["Data"]["B7"].number_format = "0%"
    reading = read_bytes(saved(book), "a.xlsx", ReadOptions(column="text"))
    assert reading.documents == ["NA", "007", "007", "25%", "0.3", "12", "TRUE", "2024-03-01", "two\nlines"]
    assert (reading.by, reading.encoding, reading.columns) == ("row", None, ("id", "text"))


def test_cover_and_hidden_sheets_are_passed_over_unless_chosen():
    rows = [["id", "text"], [1, "one"], [2, "two"]]
    book = workbook(Cover=[["Survey"], ["Spring"]], Old=rows, Answers=rows)
    book["Old"].sheet_state = "hidden"
    data = saved(book)
    reading = read_bytes(data, "a.xlsx")
    assert (reading.sheet, reading.sheets, reading.documents) == (
        "Answers",
        ("Cover", "Old", "Answers"),
        ["one", "two"],
    )
    assert "“Answers”" in reading.notes[0]
    assert read_bytes(data, "a.xlsx", ReadOptions(sheet="cover")).documents == ["Survey", "Spring"]
    with pytest.raises(InputError, match="Cover, Old, Answers"):
        read_bytes(data, "a.xlsx", ReadOptions(sheet="Results"))


def test_a_wrongly_recorded_sheet_size_loses_no_rows():
    data = edited(saved(workbook(Data=[["text"], ["one"], ["two"]])), b'ref="A1:A3"', b'ref="A1:A1"')
    assert read_bytes(data, "a.xlsx").documents == ["one", "two"]


def test_a_sheet_that_spans_too_many_cells_is_refused():
    book = workbook(Data=[["text"], ["one"]])
    for row in range(1, 400):
        book["Data"].cell(row, 16_384).value = 0
    with pytest.raises(InputError, match="spans more than"):
        read_bytes(saved(book), "a.xlsx")


def test_word_text_comes_in_order_with_changes_accepted():
    document = word_document("Title", "", "First\tpart.\nSame paragraph.")
    document.add_table(1, 2).cell(0, 0).text = "In a table."
    last = document.add_paragraph("It was ")
    last.paragraph_format.tab_stops.add_tab_stop(100_000)
    last._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>bad</w:delText><w:br/></w:r></w:del>"))
    last._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>good.</w:t></w:r></w:ins>"))
    reading = read_bytes(saved(document), "a.docx", ReadOptions(by="paragraph"))
    assert reading.documents == ["Title", "First\tpart. Same paragraph.", "In a table.", "It was good."]


def test_wrapped_text_pasted_into_word_is_joined():
    text = (Path(__file__).parent / "inputs" / "wrapped.txt").read_bytes()
    data = saved(word_document(*text.decode().splitlines()))
    assert read_bytes(data, "a.docx").documents == read_bytes(text, "a.txt").documents


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_office_files_that_expand_too_far_are_refused(name):
    data = saved(word_document("filler") if name == "a.docx" else workbook(Data=[["text"], ["filler"]]))
    with pytest.raises(InputError, match="more than 50 MB"):
        read_bytes(edited(data, b"filler", b"a" * MAX_TEXT_BYTES), name)
    with pytest.raises(InputError, match="too much formatting"):
        read_bytes(edited(data, b"filler", b"<b/>" * 3_000_000), name)


def test_pdf_lines_are_joined_across_pages_without_their_furniture():
    pages = [
        [
            "The Ferry",
            "The harbour was quiet when the ferry came in, and",
            "nobody looked up. The cook carried all the",
            "1",
        ],
        [
            "The Ferry",
            "bread ashore in two baskets and then went home ex-",
            "hausted after the long crossing of the bay.",
            "2",
        ],
        [],
        ["The Ferry", "It rained.", "4"],
    ]
    reading = read_bytes(pdf(pages), "a.pdf")
    assert reading.documents == [
        "The harbour was quiet when the ferry came in, and nobody looked up.",
        "The cook carried all the bread ashore in two baskets and then went home exhausted after the long crossing "
        "of the bay.",
        "It rained.",
    ]
    for fact in ["no text on 1 page of 4", "1 hyphen", "6 lines of page numbers"]:
        assert fact in " ".join(reading.notes)


def test_pdfs_are_read_from_several_threads_whatever_their_name():
    words = ["one", "two", "three", "four"]
    with ThreadPoolExecutor(4) as pool:
        readings = pool.map(lambda word: read_bytes(pdf([[word]]), "renamed.txt"), words)
    assert [reading.documents for reading in readings] == [[word] for word in words]


def test_a_pdf_that_expands_too_far_is_refused():
    page = [f"{number} " + "many words " * 90 for number in range(50)]
    with pytest.raises(InputError, match="more than 50 MB"):
        read_bytes(pdf([page] * 1500), "a.pdf")


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'00' * 32}>/U<{'00' * 32}>>>/ID[<00><00>]"
UNREADABLE = {
    "scan.pdf": (lambda: pdf([[], []]), "probably a scan"),
    "locked.pdf": (lambda: pdf([["secret"]], LOCK), "password"),
    "cut-short.pdf": (lambda: pdf([["text"]])[:60], "damaged"),
    "text.pdf": (lambda: b"plain text", "not the PDF"),
    "blank.docx": (lambda: saved(word_document("")), "no text in its body"),
    "cut-short.docx": (lambda: saved(word_document("text"))[:-500], "damaged"),
    "workbook.docx": (lambda: saved(workbook(Data=[["text"]])), "not the Word document"),
    "one-paragraph.docx": (lambda: edited(saved(word_document("filler")), b"filler", b"a" * 2**24), "more than 10 MB"),
    "old.docx": (lambda: OLD_OFFICE_SIGNATURE + bytes(500), "old .doc"),
    "locked.xlsx": (lambda: OLD_OFFICE_SIGNATURE + ENCRYPTED, "password"),
    "text.xlsx": (lambda: b"id,text\n1,a", "not the Excel workbook"),
    "bad-xml.xlsx": (lambda: edited(saved(workbook(Data=[["text"], ["a"]])), b"</sheetData>", b"<"), "damaged"),
    "blank.xlsx": (lambda: saved(workbook(Data=[])), "table is empty"),
    "workbook.csv": (lambda: saved(workbook(Data=[["text"]])), "binary data"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_unreadable_documents_name_the_cause(name):
    build, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=cause):
        read_bytes(build(), name)


def test_format_libraries_are_imported_only_when_needed():
    libraries = {"chardet", "docx", "lxml", "openpyxl", "pypdfium2", "python_calamine", "striprtf", "webvtt"}
    script = f"import sys, lm.reading; print({libraries} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent.parent, text=True)
    assert output.strip() == "set()"
