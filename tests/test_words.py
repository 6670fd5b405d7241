"""Words as people write them: spacing, apostrophes, invisible marks, italics, capitals and unspaced scripts."""

import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import lm
from lm.text.spacing import sample_passages

UNITS = ["char", "word", "whitespace"]


def counted(documents, unit="word", order=2, **options):
    return lm.fit(documents, unit, order, lm.AddAlpha(0), **options)


def trained(*documents, unit="word", **options):
    return lm.Tokeniser(unit, **options).learn(documents)[0]


@pytest.mark.parametrize(
    "text",
    [
        "She said “hello” (twice) to a well-known cat at 10:30.",
        'He said, "Go home," and then "stay" twice.',
        "'Tis the dogs' bone, 'they' say.",
        "’Tis true, said ‘he’ of ’em.",
        "Il dit : « Bonjour ! » Vraiment ?",
        "Il dit\u00a0: «\u00a0Bonjour\u202f!\u00a0»",
        "Er sagte „ja“ und »nein« dazu.",
        "Han sa ”hej” till mig.",
        "¿Qué pasa? ¡Nada!",
        "It cost $3.50, or 1,000 yen - a well-made toy—no – 5% off...",
        "Write to sam@example.com, e.g. today: 9:15.",
        "already , tokenised ( text ) .",
        "小猫在睡觉，他说：“你好！”我用iPhone拍照。",
        "猫が「寝ている」と言った。",
        "แมวกำลังนอนหลับ สุนัขวิ่งเล่น",
        "बिल्ली सो रही है। कुत्ता दौड़ा।",
        "هل نام القط؟ نعم، نام.",
    ],
)
def test_a_high_order_model_writes_its_text_back(text):
    assert counted([text], order=6).generate().text == text


@pytest.mark.parametrize(
    "text",
    [
        "She said “hello” (twice) to a well-known cat at 10:30.",
        'He said, "go home," and paid $3.50, not 1,000.',
        'home," she said.',
        "The dogs' bones—all of them!",
        "¿Qué? ¡Sí!",
        "小猫在睡觉。小狗在跑。",
    ],
)
def test_default_spacing(text):
    for tokeniser in (lm.Tokeniser("word"), trained("no signs here")):
        assert tokeniser.join(tokeniser.tokens(text)) == text


@pytest.mark.parametrize(
    ("corpus", "unseen"),
    [
        ("Il dit : « Bonjour ! » Tu viens ?", "Elle crie : « Non ! » Pourquoi ?"),
        ("one — two", "red — blue"),
        ("We met at 10:30 today", "Note: come at 9:15"),
        ("On July 5, 1805 he had 2,000 men", "By May 12, 1812 only 30,500 stayed"),
        ("小猫 在 睡觉", "我们 喜欢 学习"),
    ],
)
def test_spacing_carries_over_to_other_words(corpus, unseen):
    tokeniser = trained(corpus)
    assert tokeniser.join(tokeniser.tokens(unseen)) == unseen


@pytest.mark.parametrize(
    ("prompt", "tokens", "rest"),
    [
        ('He said "', ["no", '"', "twice"], 'no" twice'),
        ('He said "no', ['"', "twice"], '" twice'),
        ('Go away!"', ["he", "said"], " he said"),
        ("at 10:", ["30", "."], "30."),
        ("a cat ", ["sat"], "sat"),
        ("a (", [lm.UNK, lm.UNK, ")", lm.EOS], "<unk> <unk>) <eos>"),
        ("word " * 10_000 + "(", ["a"], "a"),
        ("a", [], ""),
    ],
    ids=range(8),
)
def test_spacing_continues_a_prompt(prompt, tokens, rest):
    assert trained("a cat").join(tokens, after=prompt) == rest


@given(st.lists(st.sampled_from(["a", "Bo", "10", "_", "猫", lm.UNK, *"\"'’“.,-:("])), st.text("a1 \"'.\u200b猫"))
def test_any_tokens_have_gaps_and_words_stay_apart(tokens, text):
    gaps = trained(text, "a-a").gaps(tokens, after=text)
    assert len(gaps) == len(tokens)
    assert set(gaps) <= {"", " "}
    words = {"a", "Bo", "10", "_", lm.UNK}
    assert all(gaps[at] for at in range(1, len(tokens)) if {tokens[at - 1], tokens[at]} <= words)


def test_spacing_is_learned_from_a_bounded_sample():
    for documents in (["a, b. " * 500_000], ["a, b."] * 500_000):
        assert 0 < sum(map(len, sample_passages(documents))) <= 402_000


def test_spacing_is_the_same_in_every_thread_and_after_pickling():
    tokeniser = trained(*["Ah ! Oui ?"] * 500)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(tokeniser.join, [["Non", "!"]] * 8)) == {"Non !"}
    assert pickle.loads(pickle.dumps(tokeniser)).join(["Non", "!"]) == "Non !"


@pytest.mark.parametrize("name", ["alice", "frankenstein", "war-and-peace"])
def test_held_out_sentences_of_books_are_rebuilt(corpora, name):
    parts = lm.split(lm.read_documents(corpora / f"{name}.txt", by="sentence"))
    tokeniser = trained(*parts.training)
    held_out = [" ".join(each.split()) for each in tokeniser.normalise(parts.validation + parts.test)]
    share = sum(tokeniser.join(tokeniser.tokens(each)) == each for each in held_out) / len(held_out)
    print(f"{name}: {share:.1%} of {len(held_out)}")
    assert share > 0.98


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(("own", "typed"), ["’'", "'’", "ʼ'", "'ʼ"])
def test_apostrophes_match(unit, own, typed):
    text, other = f"I don{own}t know", f"I don{typed}t know"
    model = counted([text], unit, 6)
    assert model.score([other]).loss == 0
    assert model.generate().text == text
    assert model.generate(prompt=other[:7]).text == other
    assert model.vocab.tokeniser.tokens(other) == lm.Tokeniser(unit).tokens(text)
    token, after = (typed, "I don") if unit == "char" else (f"don{typed}t", "I")
    assert model.probability(token, after) == 1


def test_a_class_that_types_both_apostrophes_writes_one_word():
    assert counted(["I don’t", "we don’t", "you don't"]).vocabulary == ["I", "don’t", "we", "you", "<eos>", "<unk>"]


def test_typed_single_quotes_take_the_books_form():
    book = "‘Well, ’tis the dogs’ bone,’ I’d say."
    assert trained(book).normalise(["'Well, 'tis the dogs' bone,' I'd say."]) == [book]
    assert trained("'Hi,' I'd say").normalise(["‘Hi,’ I’d say"]) == ["'Hi,' I'd say"]


def test_straight_quotes_in_code_stay_beside_curly_apostrophes():
    text = "It doesn’t print 'a', 'b' or f'c', so don’t."
    tokeniser = trained(text)
    assert tokeniser.normalise([text, "don't say 'x'"]) == [text, "don’t say 'x'"]


@pytest.mark.parametrize("unit", UNITS)
def test_the_simple_alphabet_keeps_apostrophes(unit):
    assert counted(["I don’t know"], unit, 6, alphabet=lm.SIMPLE_ALPHABET).generate().text == "I don't know"


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("mark", "\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202b\u202c\u2060\u2066\u2069\ufeff")
def test_invisible_marks_are_not_text(unit, mark):
    tokens = lm.Tokeniser(unit).tokens
    assert tokens(f"{mark}Kran{mark}ken{mark}haus {mark}Bild{mark}.") == tokens("Krankenhaus Bild.")


@pytest.mark.parametrize(
    "word", ["می\u200cخواهم", "PDF\u200cها", "क्\u200dष", "അവന്\u200d", "👩\u200d👩\u200d👧", "❤️\u200d🔥"]
)
def test_needed_joiners_stay(word):
    assert lm.Tokeniser("word").tokens(f"a {word} b") == ["a", word, "b"]
    assert lm.Tokeniser("char").tokens(word) == list(word)


@pytest.mark.parametrize("words", [["ตา", "กลม"], ["ตาก", "ลม"], ["ខ្ញុំ", "ស្រលាញ់", "អ្នក"]])
def test_a_zero_width_space_ends_a_thai_or_khmer_word(words):
    text = "\u200b".join(words) + "\u200b"
    assert lm.Tokeniser("word").tokens(text) == lm.Tokeniser("whitespace").tokens(text) == words
    assert lm.Tokeniser("char").tokens(text) == list("".join(words))
    assert counted([text]).generate().text == "".join(words)
    assert lm.Tokeniser("word", alphabet="a").tokens(text) == []


@pytest.mark.parametrize("unit", ["word", "whitespace"])
@pytest.mark.parametrize(
    "text",
    [
        "It is _very_ cold, very cold.",
        "He read _Paradise\nLost_, and _Plutarch’s Lives._",
        "words—“_I will be there!_” (_sic_) _I_’m _£5_",
        "_Stop here.",
        "Go away._",
    ],
)
def test_italics_are_the_same_words(unit, text):
    assert lm.Tokeniser(unit).tokens(text) == lm.Tokeniser(unit).tokens(text.replace("_", ""))


def test_identifiers_and_blanks_stay_whole():
    names = ["snake_case", "__init__", "_private", "_", "_a_b", "MAX_SIZE", "___", "class_"]
    assert trained(*names).tokens(" ".join(names)) == names
    assert lm.Tokeniser("word").tokens("self._x = y_") == ["self", ".", "_x", "=", "y_"]


def test_a_books_italics_may_run_from_line_to_line():
    lines = ["_a_ _b_ _c_ _d_ _e_ _some", "more_ snake_case __init__"]
    assert lm.Tokeniser("word").learn(lines)[1].types == ["__init__", *"abcde", "more", "snake_case", "some"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İstanbul istanbul I\u0307STANBUL", ["istanbul"] * 3),
        ("Işık IŞIK ışık İyi", ["ışık"] * 3 + ["iyi"]),
        ("It is Ilgın, I think, in Illinois", ["it", "is", "ilgın", ",", "i", "think", ",", "in", "illinois"]),
    ],
)
def test_lowercase_follows_turkish(text, words):
    assert trained(text, lowercase=True).tokens(text) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们喜欢学习中文。", ["我们", "喜欢", "学习", "中文", "。"]),
        ("猫とコーヒー", ["猫", "と", "コーヒー"]),
        ("แมวกำลังนอน", ["แมว", "กำลัง", "นอน"]),
        ("我们'喜欢'Python😀", ["我们", "'", "喜欢", "'", "Python", "😀"]),
        ("고양이가 잔다", ["고양이가", "잔다"]),
    ],
)
def test_unspaced_scripts_are_cut_into_words(text, words):
    assert lm.Tokeniser("word").tokens(text) == words


def test_every_word_of_a_segmented_text_can_be_asked_about():
    vocab = counted(["コーヒーを飲みました。昨日は雨が降っていたので、行かなかった。"]).vocab
    assert [vocab.id_of(token) for token in vocab.types] == list(range(len(vocab.types)))


def test_the_segmenter_is_loaded_only_when_needed():
    code = "import sys, lm; lm.fit(['Zoë’s дом.'], 'word').generate(); assert 'icu4py' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(lm.__file__).parents[1])


@given(st.text("aE1_'’.,-é\u0301\u0323\u212b\u1100\u1161😀 "), st.booleans(), st.sampled_from([1, 200]))
def test_shortcuts_change_no_token(text, lowercase, repeats):
    text = regex.sub("(?<!_)_(?!_)", "__", text * repeats)  # no italics
    normal = unicodedata.normalize("NFC", text.lower() if lowercase else text)
    expected = [token for piece in normal.split() for token in regex.findall(r"\w+(?:['’]\w+)*|\X", piece)]
    assert lm.Tokeniser("word", lowercase).tokens(text) == expected
