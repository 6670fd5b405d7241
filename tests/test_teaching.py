"""Lessons, the Truth lab, the game, attribution, the worksheet and the report's script."""

import html
import io
import math
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import lm
from lm.experiments import truth
from lm.experiments.authors import Authors, accuracy
from lm.experiments.guessing import choose_positions, play
from ngram_explorer.exports.report import report, script_and_text
from ngram_explorer.exports.worksheet import questions, worksheet
from ngram_explorer.lessons.files import lesson_files, read_lesson
from ngram_explorer.lessons.player import is_right, step_values
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import Settings, starting_settings
from ngram_explorer.storage.uploads import Upload
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.visit import Desk

TESTS = Path(__file__).parent
STORED_LESSON = (TESTS / "stored" / "lesson-1.toml").read_text()


def values(key, title):
    lesson = read_lesson(lesson_files()[key], VIEWS)
    return step_values(lesson, next(step for step in lesson.steps if step.title.startswith(title)))


@pytest.mark.parametrize(
    ("title", "solution"),
    [
        ("Exercise 2", {"answer": math.log(13), "raw1": 0.8, "raw2": 0.2, "p1": 9 / 13, "p2": 3 / 13, "p3": 1 / 13}),
        ("Exercise 3", {"few": 0.0490, "answer": 0.0155, "many": 0.0049}),
        ("Exercise 4", {"answer": 4, "one": 2, "two": math.sqrt(2)}),
        ("Exercise 5", {"total": 5, "size": 9, "answer": 2.5 / 9.5, "end": 2.5 / 9.5, "unseen": 0.5 / 9.5}),
        ("Exercise 6", {"answer": -5.1237, "loss": 5.1237 / 4}),
    ],
)
def test_answers_match_the_worked_solutions(title, solution):
    computed = values("probabilities", title)
    assert {name: computed[name] for name in solution} == pytest.approx(solution, abs=5e-5)


def test_what_the_lessons_claim_about_their_numbers_is_so():
    for key, title in (("probabilities", "Probable is not true"), ("chatbots", "Sounding right")):
        assert values(key, title)["false"] < values(key, title)["true"]
    assert values("probabilities", "Log loss")["uniform"] < values("probabilities", "Log loss")["fitted"]
    assert values("counting", "Writing is")["qz"] == 0
    assert values("counting", "Read the table")["qu"] > 0.95


@pytest.mark.parametrize(("typed", "right"), [("2.5/9.5", True), ("0,263", True), ("26.3%", True), ("0.25", False)])
def test_answers_may_be_typed_in_several_ways(typed, right):
    assert is_right(typed, 2.5 / 9.5) == right


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_1_lesson_opens_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "mine.toml").write_text(STORED_LESSON, encoding=encoding, newline="\r\n")
    lesson = read_lesson(tmp_path / "mine.toml", VIEWS)
    assert step_values(lesson, lesson.steps[0]) == pytest.approx({"total": 5, "answer": 3 / 14})


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('"A step"', '"A step', 10),
        (STORED_LESSON, "", 1),
        ("format = 1", "format = 2", 1),
        ("minutes = 5", 'minutes = "five"', 3),
        ('corpus = "lesson"', "corpse = 1", 7),
        ("alpha = 1", "alpha = -1", 13),
        ("{{total}}", "{{totl}}", 14),
        ("predict", "perdict", 15),
        ('"probability"', '"chance"', 17),
        ('view = "table"', "", 9),
        ('token = "support"', 'word = "support"', 9),
    ],
)
def test_a_mistake_in_a_lesson_is_reported_with_its_line(tmp_path, right, wrong, line):
    (tmp_path / "mine.toml").write_text(STORED_LESSON.replace(right, wrong))
    with pytest.raises(lm.InputError, match=rf"mine.toml.*line {line}\b"):
        lesson = read_lesson(tmp_path / "mine.toml", VIEWS)
        step_values(lesson, lesson.steps[0])


def test_a_chains_expected_loss_is_exact():
    population = truth.Population.chain("a 9 1, b 3 7")
    assert population.row_weights == pytest.approx([0.75, 0.25])
    model = np.array([[0.5, 0.5], [0.2, 0.8]])
    expected = population.expected_loss(model)
    (counts,) = population.observe([400_000], seed=0)
    assert expected.loss == pytest.approx(-(counts * np.log(model)).sum() / counts.sum(), abs=0.003)
    assert expected.loss == pytest.approx(expected.entropy + expected.divergence)
    assert population.expected_loss(population.rows).divergence == 0


def test_cycling_and_absorbing_chains():
    assert truth.Population.chain("a 0 1, b 1 0").row_weights == pytest.approx([0.5, 0.5])
    assert truth.Population.chain("a 1 1, b 0 1").row_weights.tolist() == [0, 1]
    with pytest.raises(lm.InputError, match="separate traps"):
        truth.Population.chain("play 8 1 1, win 0 1 0, lose 0 0 1")
    (counts,) = truth.draw_counts(np.array([[0.0, 1], [0, 0]]), np.array([1.0, 0]), [10], seed=0)
    assert counts.tolist() == [[0, 1], [0, 0]]


def test_repeated_fits_scatter_as_theory_says():
    fits = truth.Population.categorical("a 6, b 3, c 1").repeated_fits(size=10, alpha=1, times=3000, seed=0)[:, 0, 0]
    assert (fits.mean(), fits.std()) == pytest.approx((7 / 13, math.sqrt(10 * 0.6 * 0.4) / 13), abs=0.006)


@pytest.mark.parametrize("typed", ["a 1", "a 1, b", "a 1, b -2", "a 0, b 0", "a nan, b 1", "a 1, b 1e999"])
def test_a_bad_population_is_refused(typed):
    with pytest.raises(lm.InputError):
        truth.Population.categorical(typed)


def test_the_model_cannot_score_by_guessing_unk():
    model = lm.fit(["a a b c d"], "word", order=1, min_count=2)
    unknown, known = (play(model, model.encode(["z a"]), position) for position in (1, 2))
    assert (unknown.truth, unknown.truth_rank, unknown.model_guess) == ("z", None, "a")
    assert (known.truth_rank, known.is_right("a"), known.is_right("b")) == (1, True, False)


def test_nine_languages_are_told_apart(corpora):
    texts = [lm.read_documents(path, by="line") for path in sorted((corpora / "udhr").glob("*.txt"))]
    confusion = Authors(texts, lm.Tokeniser("char")).confusion(3, lm.KneserNey())
    assert confusion.shape == (9, 10)
    assert accuracy(confusion) > 0.97


def test_evidence_adds_up_to_the_margin_and_a_tie_has_no_winner():
    authors = Authors([["aab"], ["abb"]], lm.Tokeniser())
    verdict = authors.judge("aaz", 1, lm.AddAlpha(1))
    assert (verdict.winner, verdict.margin) == (0, pytest.approx(2 * math.log(3 / 2)))
    assert verdict.evidence.sum() == pytest.approx(verdict.margin)
    assert authors.judge("z", 1, lm.AddAlpha(0)).winner is None


def test_a_worksheet_has_the_right_answers_and_follows_its_seed():
    answers = [each.answer for each in questions(lm.fit(["aab", "ab"], smoothing=lm.AddAlpha(0), unknown=False), 0)]
    assert answers[0] == "“a” 1; “b” 2."
    assert answers[3].startswith("“a” 0.2; “b” 0.8.")
    assert "P(b | a) = (2 + 1) / (3 + 3) = 0.5" in answers[4]
    assert answers[5].startswith("1 × 0.667 × 1.")
    assert worksheet(Lab(Settings())) == worksheet(Lab(Settings())) != worksheet(Lab(Settings(seed=2)))


def table_with_held_out_text():
    desk = Desk(Settings(unit="word", lowercase=True, top_k=3, prompt='it\'s "odd"'))
    desk.load(
        Upload.of([("../it's.csv", (TESTS / "inputs" / "excel-semicolon.csv").read_bytes()), ("a.txt", b"well well")])
    )
    desk.hold_out(Upload.of([("a.txt", b"well, hello\nhello")], pasted=True))
    return desk.settings


@pytest.mark.parametrize(
    "make_settings",
    [
        lambda: starting_settings("lesson"),
        lambda: Settings(corpus="cook", order=3, method="kneser-ney", tuned=True, temperature=0.7, split_seed=4),
        lambda: Settings(corpus="python", cut="file", markers=False, alphabet="simple", min_count=2),
        table_with_held_out_text,
    ],
)
def test_the_reports_script_reproduces_its_numbers_and_samples(tmp_path, make_settings):
    lab = Lab(make_settings())
    page = report(lab, with_test=True)
    zipfile.ZipFile(io.BytesIO(script_and_text(lab, with_test=True))).extractall(tmp_path)
    script = html.unescape(page.rpartition("<pre>")[2].partition("</pre>")[0])
    environment = os.environ | {"PYTHONPATH": str(TESTS.parent), "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, encoding="utf-8")

    rows = re.findall(
        r"<td>(training|validation|test)</td><td>(?:Unigram|Order \d)</td><td>(.*?)</td><td>(.*?)</td>", page
    )
    lines = printed.splitlines()
    assert len(rows) == len(lines) - 5 >= 4
    for (part, loss, interval), line in zip(rows, lines, strict=False):
        assert line.split()[0:3:2] == [part, loss]
        assert " to ".join(f"{float(x):.4f}" for x in re.findall(r"(?:low|high)=([\d.]+)", line)) in (
            interval,
            interval[4:],
        )
    samples = re.findall(r"<tr><td>(.*?)</td>", page.rpartition("Why it stopped")[2], re.DOTALL)
    assert [line.startswith(ascii(html.unescape(text))) for text, line in zip(samples, lines[-5:], strict=True)] == [
        True
    ] * 5


def test_the_report_leaves_the_test_score_out_until_it_has_been_asked_for():
    assert "<td>test</td>" not in report(Lab(Settings(corpus="cook")), with_test=False)


def test_an_author_with_more_text_gets_no_advantage():
    corpora = [lm.read_documents(TESTS.parent / "data" / name) for name in ("stories.txt", "voice-cook.txt")]
    confusion = Authors(corpora, lm.Tokeniser("word")).confusion(2, lm.AddAlpha(0.5))
    assert min(confusion.diagonal() / confusion.sum(axis=1)) > 0.65


def test_no_round_gives_a_later_one_away():
    text = lm.fit(["abcdef", "ghijkl"]).training
    positions = choose_positions(text, 20, seed=0).tolist()
    for document in (0, 1):
        asked = [position for position in positions if text.document_at(position) == document]
        assert (asked, len(asked)) == (sorted(asked), 7)


def test_looks_at_the_test_part_are_remembered_for_each_corpus():
    desk = Desk(Settings(corpus="cook"))
    desk.look_at_test()
    looks = []
    for corpus in ("captain", "cook"):
        desk.change({"corpus": corpus})
        looks.append(desk.settings.looks)
    assert looks == [0, 1]
