"""Guesses about files as a class brings them: which column, whether a header, lines or prose, which encoding."""

import textwrap
from pathlib import Path

import pytest

from lm.reading import ENCODINGS, ChoiceError, ReadOptions, read_bytes, read_documents, read_text
from tests.reading_files import saved, word_document, workbook

INPUTS = Path(__file__).parent / "inputs"


def read(text, name="a.csv", **options):
    return read_bytes(text.encode(), name, ReadOptions(**options))


def asked(reading):
    return [question.option for question in reading.questions]


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("google-forms-email-column.csv", ["serendipity", "puddle"]),
        ("google-forms-prompt-with-full-stop.csv", ["I went hiking.", "I slept."]),
        ("qualtrics-three-header-rows.csv", ["The labs were the best part for me", "Good pace and clear slides"]),
        ("whatsapp-two-messages.txt", None),
        ("chinese-reviews-one-a-line.txt", None),
        ("lowercase-lyrics.txt", None),
        ("subtitles.srt", ["We missed the last train."]),
        ("chapter 1.2", ["The cat sleeps."]),
        ("colour-codes.txt", ["The cat sleeps.", "The dog runs."]),
    ],
)
def test_files_as_a_class_brings_them(name, documents):
    data = (INPUTS / name).read_bytes()
    assert read_documents(INPUTS / name) == (documents or data.decode().splitlines())
    assert not read_bytes(data, name).questions


@pytest.mark.parametrize(
    "name", ["clean.txt", "wrapped.txt", "windows-ansi.txt", "excel-semicolon.csv", "one-column.csv"]
)
def test_clear_files_raise_no_question(name):
    assert not read_bytes((INPUTS / name).read_bytes(), name).questions


@pytest.mark.parametrize("name", ["code.py", "notes.tex", "README", "a.log", "b.xml"])
def test_any_plain_text_is_read_as_such(name):
    assert read("def f(x):\n    return x\n", name).documents == ["def f(x):", "return x"]


@pytest.mark.parametrize("heading", ["Your favourite word?", "Lieblingswort"])
@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("Wer", "ann.lee@school.example", "bo.chan@school.example"),
        ("From", "Ann Lee <ann@school.example>", "Bo Chan <bo@school.example>"),
        ("Email", "anonymous", "anonymous"),
        ("Username", "annabelle_lee", "bo_chan_junior"),
        ("ResponseId", "R_abcdefGHIJKlmno", "R_zyxwvuTSRQPonml"),
        ("Key", "f47ac10b-58cc-4372-a567-0e02b2c3d479", "cafebabe-dead-4eef-abcd-facefeedbead"),
        ("When", '"Monday, March 3, 2026 9:15 AM"', '"Tuesday, March 4, 2026 10:15 AM"'),
        ("Created", "Wed Oct 10 20:19:24 +0000 2018", "Thu Oct 11 20:19:24 +0000 2018"),
        ("Zeitstempel", "2026/03/01 9:15:02 AM GMT+1", "2026/03/01 9:16:02 AM GMT+1"),
        ("Photo", "https://example.org/a/picture", "www.example.org/another"),
        ("Home address", "12 Long Meadow Road", "Rose Cottage in Mill Lane"),
    ],
)
def test_identifiers_addresses_and_times_are_not_the_text(name, first, second, heading):
    reading = read(f"No,{name},{heading}\n1,{first},owl\n2,{second},fog\n")
    assert (reading.documents, reading.text_columns, asked(reading)) == (["owl", "fog"], (heading,), [])


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        ("Name,Your word?\nAnnabelle Lee,owl\nBartholomew Chan,fog", ["owl", "fog"]),
        ("Timestamp,Full name,Animal\n1/3/26 9:15,Annabelle Lee,owl\n1/3/26 9:16,Bo Chan,fox", ["owl", "fox"]),
        ("name,sex,count\nOlivia,F,9\nLiam,M,8", ["Olivia", "Liam"]),
        (
            "id,label,remark\n" + "".join(f"1,Strongly agree,no {n}\n" for n in "abcdefghij"),
            [f"no {n}" for n in "abcdefghij"],
        ),
        ("label,email\nspam," + "win a prize " * 9, [("win a prize " * 9).strip()]),
        # Prompts are headers.
        ("Describe your day.\nI went hiking.\nI slept.", ["I went hiking.", "I slept."]),
        ("Zeit,Beschreibe deinen Tag.\n01.03.2026 09:15,Ich schlief.", ["Ich schlief."]),
        (
            "Nr,Say one thing that you would change about the lessons this term!\n1,Less talk\n2,More",
            ["Less talk", "More"],
        ),
        ("你喜欢什么？\n猫\n狗", ["猫", "狗"]),
        ("Name,2023,2024\nAnn,1,2\nBo,3,4", ["Ann", "Bo"]),
        ("Wort\nHund\nKatze", ["Hund", "Katze"]),
        # So are a survey tool's further rows.
        ("Respondent ID,What did you like?\n,Open-Ended Response\n11,The labs\n12,The pace", ["The labs", "The pace"]),
        ("StartDate,Q1\nStart Date,Tell us more.\n2026-03-01,The labs\n2026-03-01,The pace", ["The labs", "The pace"]),
        ('Date,Q1\nWhen,Why?\n,\n"{""ImportId"":1}","{""ImportId"":2}"\n2026-03-01,The labs', ["The labs"]),
        # A list without a header keeps its first item.
        ("Emma\nMary Jane\nAnna Lee", ["Emma", "Mary Jane", "Anna Lee"]),
        ("Emma Smith,emma@school.example\nBo Chan,bo@school.example", ["Emma Smith", "Bo Chan"]),
        ("Emma,7B\nOlivia,8C", ["Emma", "Olivia"]),
        ("Emma,12\nOlivia,13", ["Emma", "Olivia"]),
        ("Emmanuelle,student\nChristopher,student", ["Emmanuelle", "Christopher"]),
        ("Class 7\n\nEmma,12\nOlivia,13\nBo,9\nTotal,34", ["Emma", "Olivia", "Bo"]),
        ("```csv\nEmma, 12\nOlivia, 13\n```\n", ["Emma", "Olivia"]),
        ("Exported:,3 May\nid,text\n1,owl\n2,fog", ["owl", "fog"]),
        ("S001,Emma\nS002,Olivia", ["Emma", "Olivia"]),
        ("1/3/26 9:15,Why not?\n1/3/26 9:16,I slept.", ["Why not?", "I slept."]),
    ],
)
def test_clear_tables(text, documents):
    reading = read(text)
    assert (reading.documents, asked(reading)) == (documents, [])


@pytest.mark.parametrize(
    "text", ["Timestamp,Email,Why?\n1/3/26 9:15,a@school.example,", "a@school.example\nb@school.example"]
)
def test_addresses_are_read_only_when_chosen(text):
    with pytest.raises(ChoiceError) as refusal:
        read(text)
    column = refusal.value.choices.columns[len(refusal.value.choices.columns) // 2]
    assert read(text, column=column).documents[0] == "a@school.example"


@pytest.mark.parametrize(
    ("text", "name", "answer", "first"),
    [
        (
            "id,Best part?,Worst part?\n1,The long labs,The pace\n2,The slides,The room",
            "a.csv",
            {"column": "Worst part?"},
            "The long labs",
        ),
        ("Emmanuelle,Li\nChristopher,Wu", "a.csv", {"header_row": 0}, "Emmanuelle"),
        ("Emma,absent\nOlivia,13\nBo,9", "a.csv", {"header_row": 0}, "Emma"),
        ("Why not?\nI slept.\nIt rained.", "a.csv", {"header_row": 0}, "I slept."),
        ("good food,\ntoo loud,3\nfine,4", "a.csv", {"header_row": 0}, "good food"),
        ("Fruit\napple\npear", "a.csv", {"header_row": 1}, "apple"),
        (
            "Good. Very good.\nI liked the soup a lot.\nNever again.\nToo loud for me.",
            "a.txt",
            {"by": "line"},
            "Good. Very good.",
        ),
    ],
)
def test_a_close_guess_is_asked_about_until_it_is_answered(text, name, answer, first):
    reading = read(text, name)
    assert (asked(reading), reading.documents[0]) == (list(answer), first)
    assert reading.questions[0].text.endswith("?")
    assert set(answer) <= set(reading.choices.options)
    assert not read(text, name, **answer).questions


def test_comparable_sheets_are_asked_about():
    rows = [["id", "text"], [1, "one"], [2, "two"]]
    data = saved(workbook(Spring=rows, Autumn=rows))
    assert asked(read_bytes(data, "a.xlsx")) == ["sheet"]
    assert not read_bytes(data, "a.xlsx", ReadOptions(sheet="Autumn")).questions
    assert not read_bytes(saved(workbook(Cover=[["Survey"]], Spring=rows, Blank=[])), "a.xlsx").questions


LINES = [
    "[03/04/2026, 09:15:02] Ann: are you coming. it starts at six\n"
    "[03/04/2026, 09:16:40] Bo: Yes. On my way now, honest!",
    "3/4/26, 9:15 PM - Ann: did you see the match last night or not\n3/4/26, 9:16 PM - Bo: no. was it any good?",
    "<ann> has anyone seen my blue coat today\n<bo> it was on the chair by the door.",
    "ann: are you coming to the party tonight\nbo: only if i finish all of my homework\nann: hurry up then!",
    "are you coming to the party tonight\nonly if i finish all my homework\nok hurry up then!",
    "the river runs beneath the winter moon\nand all the boats are sleeping\noh will you come to meet me soon?\n\n"
    "the morning breaks above the harbour wall\nand all the gulls are crying out\ni hear you call",
    "I left my coat on the morning train\nand never saw it again\nThe wind was cold and the night was long\n"
    "and nobody sang me a song\nOh where did it go?",
    "房间很干净位置也很方便下次还会再来\n早餐种类太少了而且价格有一点贵啊\n前台的服务非常热情值得推荐给大家！",
    "このお店のラーメンはとても美味しかった\n駅から遠いのが少し残念でしたね。",
    "배송이 정말 빠르고 포장도 꼼꼼했어요\n가격에 비해 품질이 아주 좋습니다!",
    "- buy the bread and the milk on the way\n- ring the dentist about next week\n- rest.",
]


@pytest.mark.parametrize("text", LINES)
def test_chat_lyrics_and_reviews_are_not_wrapped_prose(text):
    lines = list(filter(None, text.splitlines()))
    reading = read_text(text)
    assert (reading.documents, asked(reading)) == (lines, [])
    assert read_bytes(saved(word_document(*text.splitlines())), "a.docx").documents == lines
    assert len(read_text(text, ReadOptions(by="sentence")).documents) >= len(lines)


@pytest.mark.parametrize("width", [40, 55, 72])
@pytest.mark.parametrize("language", ["eng", "deu", "fra", "rus", "arb", "hin", "spa"])
@pytest.mark.parametrize("case", [str, str.lower])
def test_wrapped_prose_is_still_prose(corpora, language, width, case):
    paragraphs = case((corpora / "udhr" / f"{language}.txt").read_text(encoding="utf-8")).splitlines()
    reading = read_text("\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs))
    assert (reading.by, asked(reading)) == ("sentence", [])


def test_an_indent_ends_a_paragraph_whose_last_line_is_full():
    first = "The harbour was quiet when the ferry came\nin. Nobody on the quay looked up to see it."
    second = "By noon the wind had turned and the boats\nwere pulling at their ropes."
    documents = read_text(f"  {first}\n  {second}", ReadOptions(by="paragraph")).documents
    assert documents == [first.replace("\n", " "), second.replace("\n", " ")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Am 3. Oktober ist frei.", "Im 19. Jahrhundert nicht.", "Sie wurde zum 2. Mal gewählt.", "I am 12.", "So."],
        ["“Stop!” Alice cried.", "“Why?” I asked.", "“Go!”", "Alice went."],
        ["Vino el Lic. Pérez.", "Ecco il Dott. Rossi."],
    ],
)
def test_more_sentence_ends(sentences):
    assert read_text(" ".join(sentences), ReadOptions(by="sentence")).documents == sentences


def test_thai_is_said_to_have_no_sentence_ends():
    assert "Thai" in read_text("แมวนอนหลับอยู่บนหลังคาบ้านทั้งวัน", ReadOptions(by="sentence")).notes[0]


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp932", "①髙橋さんの猫が寝ている。"), ("cp949", "똠방각하의 고양이가 잔다.")]
)
def test_windows_japanese_and_korean(encoding, text):
    assert encoding in ENCODINGS
    for given in (None, encoding):
        reading = read_bytes(text.encode(encoding), "a.txt", ReadOptions(encoding=given))
        assert (reading.documents, asked(reading)) == ([text], [])


def test_an_ambiguous_encoding_is_asked_about():
    data = "Ayşe\nAli".encode("cp1254")
    assert asked(read_bytes(data, "a.txt")) == ["encoding"]
    assert not read_bytes(data, "a.txt", ReadOptions(encoding="windows-1252")).questions


def test_utf8_with_a_damaged_byte_is_asked_about_and_can_be_read():
    data = "café été\n".encode() * 5 + b"a\xffb"
    assert "utf-8" in read_bytes(data, "a.txt").questions[0].text
    assert read_bytes(data, "a.txt", ReadOptions(encoding="utf-8")).documents[-2:] == ["café été", "a\ufffdb"]
