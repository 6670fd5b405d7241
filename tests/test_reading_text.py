"""Plain text: encodings, layouts, sentences and Project Gutenberg's boilerplate."""

import codecs
import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm.errors import InputError
from lm.reading import CUTS, ENCODINGS, MAX_TEXT_BYTES, SUFFIXES, ReadOptions, read_bytes, read_documents, read_text

INPUTS = Path(__file__).parent / "inputs"
CLEAN = ["Zoë’s café opens at nine.", "Renée says “hello”."]
PARAGRAPHS = [
    "The harbour was quiet when the ferry came in, and nobody on the quay looked up. A gull stood on every post. "
    "The cook, who had been awake since four, carried the bread ashore in two baskets and then went home to bed.",
    "By noon the wind had turned to the north and the small boats were pulling at their ropes. It rained. "
    "The children ran down to see the waves break over the wall, as they did in every storm.",
]


def read_input(name, **options):
    return read_bytes((INPUTS / name).read_bytes(), name, ReadOptions(**options))


def cut(text, by, **options):
    return read_text(text, ReadOptions(by=by, **options)).documents


@pytest.mark.parametrize("by", [None, "line", "sentence"])
@pytest.mark.parametrize(
    "name", ["clean", "notepad-bom-crlf", "notepad-unicode", "windows-ansi", "decomposed", "blank-lines"]
)
def test_ways_of_saving_give_the_same_documents(name, by):
    assert read_documents(INPUTS / f"{name}.txt", by) == CLEAN


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
def test_line_ends_do_not_matter(end):
    text = "\ufeffone two\nthree\n\n\ufefffour\n\x1a".replace("\n", end)
    assert cut(text, "paragraph") == ["one two three", "four"]
    assert cut(text, "file") == ["one two\nthree\n\nfour"]


def test_a_guessed_encoding_is_stated_and_can_be_changed():
    assert "windows-1252" in read_input("windows-ansi.txt").notes[0]
    assert read_input("windows-ansi.txt", encoding="windows-1251").documents[0] == "Zoл’s cafй opens at nine."


def test_an_accent_late_in_a_long_file_is_seen():
    data = b"plain words\n" * 50_000 + "café".encode()
    assert read_bytes(data, "late.txt").documents[-1] == "café"


def test_a_stray_byte_is_replaced_and_stated():
    reading = read_bytes("café\n".encode() * 5000 + b"a\xffb", "a.txt", ReadOptions(encoding="utf-8"))
    assert reading.documents[-1] == "a\ufffdb"
    assert "1 place" in reading.notes[0]


def test_every_offered_encoding_exists_once():
    assert len({codecs.lookup(name).name for name in ENCODINGS}) == len(ENCODINGS)


def test_wrapped_prose_is_joined():
    first = "Mr. Finch walked down to the harbour, where the boats were waiting for the tide."
    second, third = "He counted 3.5 dozen gulls.", "Nobody (not even the cook) believed him."
    assert read_input("wrapped.txt").documents == [first, second, third]
    assert read_input("wrapped.txt", by="paragraph").documents == [f"{first} {second}", third]
    assert "2 line breaks" in read_input("wrapped.txt").notes[-1]


def test_line_breaks_can_be_kept():
    assert read_input("wrapped.txt", by="sentence", join_lines=False).documents[-1] == "him."
    assert read_input("wrapped.txt", by="paragraph", join_lines=False).documents[-1].endswith("believed\nhim.")


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n  \n\n"])
@pytest.mark.parametrize("width", [45, 60, 72, 1000])
def test_paragraphs_are_found_however_they_are_laid_out(width, gap):
    text = gap.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert read_text(text).by == "sentence"
    assert cut(text, "paragraph") == PARAGRAPHS


def test_a_blank_line_under_a_title_does_not_merge_the_paragraphs():
    assert cut("\n".join(["The Ferry", "", *PARAGRAPHS]), "paragraph") == ["The Ferry", *PARAGRAPHS]


def test_joining_adds_no_space_inside_chinese_or_after_a_hyphen():
    assert cut("小猫在\n睡觉，\n很香。\n\nA well-\nknown cat.\n\n고양이가\n잔다.", "paragraph") == [
        "小猫在睡觉，很香。",
        "A well-known cat.",
        "고양이가 잔다.",
    ]


def test_wrapped_chinese_is_prose():
    sentence = "小猫在窗台上睡了整整一个下午，谁也没有去叫醒它。"
    assert read_text(textwrap.fill(sentence * 9, 20)).documents == [sentence] * 9


@pytest.mark.parametrize(
    "text",
    [
        "emma\nolivia\nava",
        "the cat sat on the mat by the kitchen door\nthe dog slept on the rug by the garden gate",
        "The tide comes in across the level sand,\nAnd gulls go wheeling out above the bay;\nWe walk on home.",
        "The cat sat on the mat.\nDr. Lee came home at last.\nDid it rain?",
    ],
)
def test_lists_verse_and_single_sentences_are_cut_by_line(text):
    reading = read_text(text)
    assert (reading.by, reading.documents) == ("line", text.split("\n"))


@pytest.mark.parametrize(
    "sentences",
    [
        ["J. R. Smith met Dr. Lee in the U.S. Navy.", "So did I.", "See fig. 3, e.g. Paris."],
        ["“Stop!” she cried.", "“Why?”", "(Nobody knew.)", "Well... maybe.", "Really?!", "No.", "It was plan B!"],
        ["the cat sat.", "the dog ran."],
        ["1. Boil the water.", "Visit example.com at 5 p.m.", "Then rest."],
        ["« Bonjour. »", "Élise sourit.", "¿Qué?", "„Nein.“", "Er ging."],
        ["Кот спит.", "Собака бежит!"],
        ["هل نام القط؟", "نعم.", "بلی سو رہی ہے۔", "ሰላም ነው።", "Կատուն քնած է։", "बिल्ली सो रही है।", "हाँ"],
    ],
)
def test_sentence_ends(sentences):
    assert cut(" ".join(sentences), "sentence") == sentences


def test_sentence_ends_without_spaces():
    sentences = ["他说：“好。”", "真的吗？！", "“是的。”", "「行こう。」と言った。", "好!", "走。"]
    assert cut("".join(sentences), "sentence") == sentences


def test_other_scripts():
    reading = read_input("sentences-other-scripts.txt")
    assert reading.documents == ["小猫在睡觉。", "小狗在跑。", "बिल्ली सो रही है।", "कुत्ता दौड़ रहा है।"]
    assert reading.suggested_unit == "char"


@pytest.mark.parametrize(
    ("name", "unit"), [("marks.txt", "char"), ("lookalikes.txt", "word"), ("one-word.txt", "char")]
)
def test_lines_arrive_unchanged(name, unit):
    reading = read_input(name)
    assert reading.documents == (INPUTS / name).read_text(encoding="utf-8").splitlines()
    assert reading.suggested_unit == unit


def test_markdown_is_kept_and_says_so():
    reading = read_bytes(b"# Title\n\nSome *words*", "notes.MD")
    assert reading.documents == ["# Title", "Some *words*"]
    assert "Markdown" in reading.notes[0]


def test_gutenberg_boilerplate_is_left_out_of_each_book():
    book = (
        "Header\n*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE ***\n{}\n\n"
        "End of Project Gutenberg's Title\n***END OF THIS PROJECT GUTENBERG EBOOK TITLE***\nLicence\n"
    )
    text = book.format("one") + book.format("two")
    assert cut(text, "line") == ["one", "two"]
    assert "12 lines" in read_text(text).notes[0]
    assert len(cut(text, "line", keep_gutenberg=True)) == 14


def test_alice(corpora):
    reading = read_bytes((corpora / "alice.txt").read_bytes(), "alice.txt")
    assert reading.documents[0] == "ALICE’S ADVENTURES IN WONDERLAND"
    assert reading.documents[-1] == "THE END"
    assert not any("Gutenberg" in document for document in reading.documents)
    assert "Project Gutenberg's header and licence: 382 lines" in reading.notes[0]


@pytest.mark.parametrize(
    ("name", "by", "unit"),
    [
        ("names.txt", "line", "char"),
        ("shakespeare.txt", "line", "word"),
        ("frankenstein.txt", "sentence", "word"),
        ("udhr/eng.txt", "sentence", "word"),
        ("udhr/hin.txt", "sentence", "word"),
        ("udhr/cmn.txt", "sentence", "char"),
        ("udhr/tha.txt", "line", "char"),
    ],
)
def test_choices_for_real_texts(corpora, name, by, unit):
    reading = read_bytes((corpora / name).read_bytes(), name)
    assert (reading.by, reading.suggested_unit) == (by, unit)


@given(st.text(" \n\r\t.!?。»“”-aAe\u0301猫\xa0\x85").filter(str.strip), st.sampled_from([None, *CUTS]), st.booleans())
def test_cutting_loses_only_spaces(text, by, join_lines):
    documents = cut(text, by, join_lines=join_lines)
    assert "".join("".join(documents).split()) == "".join(unicodedata.normalize("NFC", text).split())
    assert all(document and document == document.strip() and "\r" not in document for document in documents)


@pytest.mark.parametrize("piece", ["word ", ".", ". a", ")", ".)", " ", "猫"])
def test_one_very_long_line(piece):
    line = "A" + piece * (300_000 // len(piece)) + "z"
    assert "".join(read_text(line, ReadOptions(by="sentence")).documents) == line


def test_a_book_on_one_line_is_judged_by_more_than_its_start():
    assert read_text("CHAPTER I " * 200 + "It rained. " * 1000).by == "sentence"


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("empty.txt", {}, "is empty"),
        ("picture-renamed.txt", {}, "image/png"),
        ("picture-renamed.txt", {"encoding": "iso-8859-1"}, "binary"),
        ("windows-ansi.txt", {"encoding": "utf-8"}, "Line 1 cannot be read as utf-8"),
        ("clean.txt", {"encoding": "zip"}, "not a text encoding"),
        ("clean.txt", {"by": "page"}, "line, sentence, paragraph, file"),
        ("clean.txt", {"by": "row"}, "Only a table"),
        ("missing.txt", {}, "There is no file"),
        (".", {}, "cannot be opened"),
    ],
)
def test_unreadable_files_name_the_cause(name, options, cause):
    with pytest.raises(InputError, match=cause):
        read_documents(INPUTS / name, **options)


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"text", "a.epub", "not the EPUB"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "a.doc", "old Office"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "a.png", "image/png"),
    ],
)
def test_unknown_formats(data, name, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(data, name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n\t\n", "blank lines"), ("a\ud83d", "half of a character"), ("a" + "\u0301\u0316" * 500, "accents")],
    ids=["blank", "surrogate", "marks"],
)
def test_unreadable_text_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_the_limit_counts_bytes():
    with pytest.raises(InputError, match="50 MB"):
        read_text("é" * (MAX_TEXT_BYTES // 2 + 1))
    for suffix in SUFFIXES:
        with pytest.raises(InputError, match="50 MB"):
            read_bytes(bytes(MAX_TEXT_BYTES + 1), f"large{suffix}")
