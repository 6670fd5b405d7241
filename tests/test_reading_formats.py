"""Each format: what is read, what is not, and what is refused."""

import json
import zipfile

import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, ChoiceError, ReadOptions, isolation, read_bytes
from lm.reading.formats import FORMATS
from tests.reading_files import (
    as_bytes,
    edited,
    epub,
    ods,
    odt,
    one_of_each_format,
    pdf,
    pdf_of_shapes,
    saved,
    word_document,
    workbook,
    xls,
    zipped,
)

SAMPLES = {name: (data, documents) for name, data, documents in one_of_each_format()}


def read(data, name, **options):
    return read_bytes(as_bytes(data), name, ReadOptions(**options))


def placed(reading):
    return [(reading.place(index), document) for index, document in enumerate(reading.documents)]


@pytest.mark.parametrize("name", SAMPLES)
def test_one_file_of_each_format(name):
    data, documents = SAMPLES[name]
    reading = read(data, name.upper())
    assert (reading.documents, reading.questions) == (documents, ())
    assert reading.place(2)


def test_every_format_has_a_sample_and_can_be_zipped():
    assert all(any(name.endswith(each.suffixes) for name in SAMPLES) for each in FORMATS)
    files = {name: data for name, (data, _) in SAMPLES.items() if name != "sample.zip"}
    assert read(zipped(files), "all.zip").documents == SAMPLES["sample.txt"][1] * len(files)


def test_word_hidden_text_is_left_out_however_it_is_hidden():
    document = word_document("The cat ")
    secret, heir = (document.styles.add_style(name, WD_STYLE_TYPE.CHARACTER) for name in ("Secret", "Heir"))
    secret.font.hidden, heir.base_style = True, secret
    document.styles.add_style("Key", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    first = document.paragraphs[0]
    first.add_run("direct ").font.hidden = True
    first.add_run("styled ", heir)
    first.add_run("sleeps.", secret).font.hidden = False
    document.add_paragraph("The answers.", "Key")
    reading = read(saved(document), "a.docx")
    assert reading.documents == ["The cat sleeps."]
    assert "hidden" in reading.notes[0]


def test_word_furigana_is_left_out():
    document = word_document("")
    ruby = "<w:ruby><w:rt><w:r><w:t>ねこ</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>猫</w:t></w:r></w:rubyBase></w:ruby>"
    document.paragraphs[0]._p.append(parse_xml(f"<w:r {nsdecls('w')}>{ruby}</w:r>"))
    document.paragraphs[0].add_run("が寝ている。")
    assert read(saved(document), "a.docx").documents == ["猫が寝ている。"]


@pytest.mark.parametrize("name", ["sample.docx", "sample.xlsx"])
def test_strict_open_xml(name):
    data, documents = SAMPLES[name]
    for space in ["wordprocessingml/{}main", "spreadsheetml/{}main", "officeDocument/{}relationships"]:
        old, new = f"schemas.openxmlformats.org/{space.format('2006/')}", f"purl.oclc.org/ooxml/{space.format('')}"
        data = edited(data, old.encode(), new.encode())
    assert read(data, name).documents == documents


def test_excel_oddities():
    book = workbook(Data=[["id", "text"], [1, "one_x000B_two"], [2, "a_x0009_b"], [3, "_x005F_x000B_"]])
    for row in range(1, 400):
        book["Data"].cell(row, 16_384).number_format = "0"  # formatted, but empty
    data = edited(saved(book), b'<c r="A2"', b'<c r="A2" s="99"')  # a style that does not exist
    assert read(data, "a.xlsx").documents == ["one\ntwo", "a\tb", "_x000B_"]


@pytest.mark.parametrize(("build", "name"), [(xls, "a.xls"), (ods, "a.ods")])
def test_other_workbooks(build, name):
    data = build(Cover=[["Survey"]], Data=[["Title"], [""], ["id", "text"], [1, "007"], [2, "été"], [3, 12]])
    reading = read(data, name, column="text")
    assert (reading.sheets, placed(reading)) == (
        ("Cover", "Data"),
        [("row 4", "007"), ("row 5", "été"), ("row 6", "12")],
    )


def test_odt_is_read_as_it_is_shown():
    body = (
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes><text:h>Title</text:h>\n"
        '<text:p>The<text:s text:c="999999999"/>c<text:span>a</text:span>t '
        '<text:span text:style-name="H">no </text:span>'
        "sleeps<text:note><text:p>note</text:p></text:note>.<office:annotation><text:p>hm</text:p></office:annotation>"
        "</text:p><text:list><text:list-item><text:p><text:ruby><text:ruby-base>猫</text:ruby-base>"
        "<text:ruby-text>ねこ</text:ruby-text></text:ruby></text:p></text:list-item></text:list>"
    )
    style = '<style:style style:name="H"><style:text-properties text:display="none"/></style:style>'
    assert placed(read(odt(body, style), "a.odt")) == [
        ("paragraph 1", "Title"),
        ("paragraph 2", "The cat sleeps."),
        ("paragraph 3", "猫"),
    ]


@pytest.mark.parametrize(
    ("body", "documents"),
    [
        (rb"{\fonttbl{\f0\fcharset0 Arial;}}{\header Page}\f0 caf\'e9 \b now\b0\par two", ["café now", "two"]),
        (rb"\ansicpg1251 \'ea\'ee\'f2 " + "спит".encode("cp1251"), ["кот спит"]),
        (rb"\ansicpg932 \'94\'4c\par\u-10179?\u-8704?", ["猫", "😀"]),
        (rb"a {\v hidden }b \v hidden \v0 c {\deleted old }d C:\\v", [r"a b c d C:\v"]),
        (rb'see {\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{\ul this}}} page', ["see this page"]),
        (rb"\trowd\cellx99 one\cell two\cell\row {\listtext 1.\tab}three\line 4", ["one", "two", "three", "4"]),
    ],
)
def test_rtf_whatever_its_name(body, documents):
    assert read(rb"{\rtf1\ansi" + b" " + body + b"}", "a.doc").documents == documents


@pytest.mark.parametrize(
    ("page", "documents"),
    [
        (
            "<header>Site</header><nav>Home</nav><p>One\n <b>w</b>ord &amp; <!-- c -->more<footer>©</footer>",
            ["One word & more"],
        ),
        (
            "<div>Cookies?</div><main><header><h1>Title</h1></header>Text<sup class=reference>[1]</sup></main>x",
            ["Title", "Text"],
        ),
        ("<style>p{}</style><script>a<b</script><p hidden>no<p style='display: none'>no<p>yes<br>too", ["yes", "too"]),
        ("<p><ruby>猫<rp>(<rt>ねこ<rp>)</ruby>だ<table><tr><td>a<td>b</table>", ["猫だ", "a", "b"]),
        ("<pre>one\n<b>two</b>\nthree</pre></body></html><p>after", ["one", "two", "three", "after"]),
        ("<meta charset=windows-1251><p>да".encode("cp1251"), ["да"]),
    ],
)
def test_web_pages(page, documents):
    assert read(page, "a.html").documents == documents


def test_epub_is_read_in_order_without_gutenbergs_licence():
    start, end = (f"<div>*** {edge} OF THE PROJECT GUTENBERG EBOOK A ***</div>" for edge in ("START", "END"))
    data = epub({"a.xhtml": f"Header{start}", "b c.xhtml": "<p>Café.</p>", "d.xhtml": f"<p>Two.</p>{end}Licence"})
    assert placed(read(data, "a.epub")) == [("section 2", "Café."), ("section 3", "Two.")]


def test_subtitles_are_a_document_each_or_joined_into_sentences():
    srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>We missed</i>\r\nthe last\r\n\r\n"
    srt += "2\r\n0:00:03.5 --> 0:00:04.0\r\ntrain. In\r\n1984.\r\n"
    assert placed(read(srt, "a.srt")) == [("subtitle 1", "We missed the last"), ("subtitle 2", "train. In 1984.")]
    assert read(srt, "a.srt", by="sentence").documents == ["We missed the last train.", "In 1984."]


def test_automatic_captions_are_read_once():
    cues = ["<v Ann>we<00:00:01.500><c> missed</c>", "we missed", "we missed\nthe train &amp; bus"]
    vtt = "WEBVTT\n\nNOTE a comment\n\n" + "".join(
        f"id\n00:01.000 --> 00:02.000 align:start\n{cue}\n\n" for cue in cues
    )
    assert read(vtt, "a.vtt").documents == ["we missed", "the train & bus"]


@pytest.mark.parametrize(
    "value",
    [
        ["good food", "too loud"],
        [["id", "text"], [1, "good food"], [2, "too loud"]],
        [
            {"id": 1, "user": {"email": "someone@example.org"}, "text": "good food"},
            {"text": None},
            {"text": "too loud"},
        ],
        {"version": 2, "data": {"items": [{"text": "good food", "tags": ["a"]}, {"text": "too loud"}]}},
        {"first": {"id": 1, "text": "good food"}, "second": {"id": 2, "text": "too loud"}},
        {"id": {"0": 1, "1": 2}, "text": {"0": "good food", "1": "too loud"}},
        {"id": [1, 2], "text": ["good food", "too loud"]},
        [
            {"messages": [{"role": "user", "content": "good food"}]},
            {"messages": [{"role": "user", "content": "too loud"}]},
        ],
    ],
)
def test_shapes_of_json(value):
    reading = read(json.dumps(value, indent=1), "a.json")
    assert (reading.documents, reading.by, reading.questions) == (["good food", "too loud"], "row", ())


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_json_lines(name):
    lines = '{"n": 1.50, "text": "a\\ud83d b"}\n\n{"n": 2, "text": "c\u2028d"}\n'
    assert placed(read(lines, name)) == [("line 1", "a\ufffd b"), ("line 3", "c\nd")]
    assert read(lines, name, column="n").documents == ["1.50", "2"]


def test_a_zip_names_its_files_and_says_what_was_left_out():
    files = {"b/10.txt": "\nten", "b/2.csv": "id,text\n1,two", "__MACOSX/b/._2.csv": "x", "b/.DS_Store": "x"}
    files |= {"cat.png": b"\x89PNG\r\n\x1a\n" + bytes(99), "more.zip": zipped({"a.txt": "nested"})}
    reading = read(zipped(files), "a.zip")
    assert placed(reading) == [("b/2.csv, row 2", "two"), ("b/10.txt, line 2", "ten")]
    for fact in ["2 hidden or system files", "cat.png: Left out", "more.zip: Left out"]:
        assert fact in " ".join(reading.notes)


def test_a_column_has_to_be_in_one_of_a_zips_tables():
    data = zipped({"a.csv": "id,text\n1,one", "b.csv": "id,body\n1,two", "c.txt": "three"})
    assert read(data, "a.zip", column="body").documents == ["two", "three"]
    with pytest.raises(ChoiceError) as refusal:
        read(data, "a.zip", column="title")
    assert (refusal.value.option, refusal.value.choices.columns) == ("column", ("id", "text", "body"))


@pytest.mark.parametrize("header", ["{chapter} {page}", "{page} | {chapter}", "{chapter}"])
def test_pdf_headers_that_change_with_the_chapter(header):
    bodies = [f"The {animal} sleeps." for animal in ["ant", "bee", "cat", "dog", "eel", "fox"] * 2]
    chapters = [name for name in ("Rivers", "Hills", "Woods", "Coasts") for _ in range(3)]
    pages = [[header.format(chapter=chapters[n], page=n + 7), body] for n, body in enumerate(bodies)]
    assert read(pdf(pages), "a.pdf").documents == bodies


def test_pdf_compounds_keep_their_hyphen():
    lines = ["A well-", "known cook and a part-", "time one came to-", "gether for part-time work."]
    assert read(pdf([lines]), "a.pdf", by="sentence").documents == [
        "A well-known cook and a part-time one came together for part-time work."
    ]


def drawn(letters, label=None):
    return pdf_of_shapes([(100 + 6 * index, letter) for index, letter in enumerate(letters)], label)


def test_pdfs_in_other_scripts_are_read_where_their_letters_are_in_order():
    assert read(drawn("שלום"[::-1]), "a.pdf").documents == ["שלום"]
    assert read(drawn(["कि", "ता", "ब"]), "a.pdf").documents == ["किताब"]
    assert read(drawn("िकताब", label="कि"), "a.pdf").documents == ["किताब"]


def bomb():
    return bytes(MAX_TEXT_BYTES // 2 + 1)


def far_apart(cell):
    book = workbook(Data=[["text"], ["one"]])
    book["Data"][cell] = "far"
    return saved(book)


DRM = '<encryption><CipherReference URI="b/a.xhtml"/></encryption>'
REPEATED = (
    b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="9999"'
)
UNREADABLE = {
    "ligature-reversed.pdf": (lambda: drawn(["م", "لا", "س"]), "right-to-left"),
    "vowel-first.pdf": (lambda: drawn("िकताब"), "joined letters"),
    "unmapped.pdf": (lambda: drawn("\ue001\ue002\ue003"), "fonts do not say"),
    "locked.epub": (lambda: epub({"a.xhtml": "x"}, {"META-INF/encryption.xml": DRM}), "copy protection"),
    "locked.odt": (lambda: edited(odt(""), b"<manifest/>", b"<encryption-data/>"), "password"),
    "workbook.odt": (lambda: ods(Data=[["a"]]), "not the OpenDocument text"),
    "text.rtf": (lambda: "plain {text}", "not the RTF"),
    "text.srt": (lambda: "plain text", "not the subtitle"),
    "cut-short.xls": (lambda: xls(Data=[["a"]])[:700], "damaged"),
    "script.html": (lambda: "<script>load()</script>", "no text of its own"),
    "deep.html": (lambda: "<b>x" * 5000, "nested too deeply"),
    "deep.json": (lambda: "[" * 100_000, "nested too deeply"),
    "broken.jsonl": (lambda: '{"text": "a"}\n{"text": }', "line 2"),
    "blank.json": (lambda: "[]", "table is empty"),
    "blank.zip": (lambda: zipped({"__MACOSX/a": "x"}), "no files"),
    "cut-short.zip": (lambda: zipped({"a.txt": "text"})[:-9], "damaged"),
    "nested.zip": (lambda: zipped({"a.zip": zipped({"a.txt": "text"})}), "inside another"),
    "bzip2.zip": (lambda: zipped({"a.txt": "text"}, zipfile.ZIP_BZIP2), "unusual method"),
    "crowd.zip": (lambda: zipped({f"{n}.txt": "a" for n in range(201)}), "200 files"),
    "crowd.epub": (lambda: zipped({str(n): "" for n in range(10_001)}), "10,000 parts"),
    "bomb.zip": (lambda: zipped({"a.txt": bomb(), "b.txt": bomb()}), "more than 50 MB"),
    "bombs-inside.zip": (lambda: zipped(dict.fromkeys(["a.epub", "b.epub"], epub({"a": "x"}, {"b": bomb()}))), "50 MB"),
    "sparse.xlsx": (lambda: far_apart("XFD1048576"), "spans more than"),
    "repeated.ods": (
        lambda: edited(ods(Data=[["a"]]), b"<table:table-row><table:table-cell", REPEATED),
        "spans more|memory limit|damaged",
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_unreadable_files_name_the_cause(name):
    build, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=cause):
        read(build(), name)


def test_a_reader_is_stopped_at_the_time_limit(monkeypatch):
    monkeypatch.setattr(isolation, "TIME_LIMIT", 0)
    with pytest.raises(InputError, match="seconds to read"):
        read("<p>text", "a.html")


def test_a_readers_process_goes_without_numpy():
    """It reserves 40 MB for each core, which on a large machine is the whole memory limit."""
    loaded = isolation.isolated(eval, "__import__('lm.reading.files') and list(__import__('sys').modules)")
    assert "lm.reading.cutting" in loaded
    assert "numpy" not in loaded
