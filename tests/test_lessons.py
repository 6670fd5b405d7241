"""Lessons: their numbers, their files, and a visitor's way through one."""

import json
import math
from pathlib import Path

import pytest

import lm
from ngram_explorer.lessons.answers import is_right
from ngram_explorer.lessons.checking import check, step_values
from ngram_explorer.lessons.files import lesson_files, read_lesson
from ngram_explorer.lessons.progress import Progress, StepSettings
from tests.visits import visit_to

TESTS = Path(__file__).parent
STORED_LESSON = (TESTS / "stored" / "lesson-1.toml").read_text()


def values(key, title):
    lesson = read_lesson(lesson_files()[key])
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
    lesson = read_lesson(tmp_path / "mine.toml")
    assert step_values(lesson, lesson.steps[0]) == pytest.approx({"total": 5, "answer": 3 / 14})


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('"A step"', '"A step', 10),
        (STORED_LESSON, "", 1),
        ("format = 1", "format = 99", 1),
        ("minutes = 5", 'minutes = "five"', 3),
        ('corpus = "lesson"', "corpse = 1", 7),
        ("alpha = 1", "alpha = -1", 13),
        ("{{total}}", "{{totl}}", 14),
        ("predict", "perdict", 15),
        ("hide_view = true", 'choices = ["Yes"]', 12),
        ("hide_view = true", 'choices = ["Yes", "No"]', 12),
        ("hide_view = true", "correct = 1", 12),
        ('"probability"', '"chance"', 17),
        ('view = "table"', "", 9),
        ('token = "support"', 'word = "support"', 17),
        ('token = "support"', 'tokn = "support"', 17),
        ('token = "support", ', "", 17),
        ('corpus = "lesson"', 'corpus = "alice.txt"', 7),
        ("alpha = 1", 'authors = "captain|austen"', 13),
        ("hide_view = true", 'controls = ["alfa"]', 12),
        ("alpha = 1", "min_count = 99", 13),
        ('"context total",', '"context total", order = 11,', 18),
        (
            'values.total = { compute = "context total", after = "data" }',
            '[step.values.total]\ncompute = "loss"\npart = 3',
            20,
        ),
        ("P(support", "$\\alpha$ P(support", 15),
    ],
)
def test_a_mistake_in_a_lesson_is_reported_with_its_line(tmp_path, right, wrong, line):
    (tmp_path / "mine.toml").write_text(STORED_LESSON.replace(right, wrong))
    with pytest.raises(lm.InputError, match=rf"mine.toml.*line {line}\b"):
        check(read_lesson(tmp_path / "mine.toml"))


def test_a_released_lesson_has_the_numbers_that_it_had():
    lesson = read_lesson(TESTS / "stored" / "lesson-1-counting.toml")
    released = json.loads((TESTS / "stored" / "lesson-1-counting.json").read_text())
    assert [step_values(lesson, step) for step in lesson.steps] == released


def test_a_released_format_2_lesson_opens():
    lesson = read_lesson(TESTS / "stored" / "lesson-2.toml")
    assert [bool(step_values(lesson, step)) for step in lesson.steps] == [True, True, True]


def test_a_format_1_lesson_keeps_its_split_of_a_small_text(tmp_path, monkeypatch):
    monkeypatch.setenv("NGRAM_CORPORA", str(TESTS / "stored" / "corpora"))
    text = STORED_LESSON.replace('"lesson"', '"file:small.txt"\nunit = "word"').replace('"data"', '"the"')
    totals = []
    for version in ("1", "2"):
        (tmp_path / "mine.toml").write_text(text.replace("format = 1", f"format = {version}"))
        lesson = read_lesson(tmp_path / "mine.toml")
        totals.append(step_values(lesson, lesson.steps[0])["total"])
    assert totals == [4, 8]


@pytest.mark.parametrize("typed", [r"$\frac{1}{2}$", r"$a \times \beta$ and $\nu \neq \rho$", r"$$\tfrac12$$"])
def test_mathematics_in_double_quotes_keeps_its_backslashes(tmp_path, typed):
    (tmp_path / "mine.toml").write_text(STORED_LESSON.replace("The row", typed + r" costs $5\nand\t$6"))
    assert read_lesson(tmp_path / "mine.toml").steps[0].text.startswith(typed + " costs $5\nand\t$6")


def test_a_thousands_separator_is_not_a_decimal_comma():
    assert (is_right("4,900", 4900), is_right("4,900", 4.9), is_right("0,263", 263)) == (True, True, False)


def test_a_step_keeps_its_game_until_the_lesson_is_started_again():
    visit = visit_to("Lessons")
    progress = Progress(visit, read_lesson(lesson_files()["counting"]))
    progress.start()
    progress.change({"lesson_step": 2})
    StepSettings(progress).change({"guesses": "a"})
    progress.change({"revealed": True})
    progress.change({"lesson_step": 3})
    assert (StepSettings(progress).settings.guessing.guesses, progress.settings.place.revealed) == ("", False)

    progress = Progress(visit_to("Lessons", visitor=visit.visitor), progress.lesson)
    progress.go_to(progress.left_at - 1)
    assert (StepSettings(progress).settings.guessing.guesses, progress.settings.place.revealed) == ("a", True)
    assert (progress.link().place.adjusted, progress.link().place.revealed) == ("guesses=a", False)
    progress.leave()
    progress.start()
    progress.change({"lesson_step": 2})
    assert (StepSettings(progress).settings.guessing.guesses, progress.settings.place.revealed) == ("", False)


@pytest.mark.parametrize("book", ["alice.txt", "frankenstein.txt"])
def test_the_textbook_lesson_runs_on_the_visitors_book_and_what_it_says_of_books_holds(corpora, monkeypatch, book):
    monkeypatch.setenv("NGRAM_CORPORA", str(corpora))
    visit, lesson = visit_to("Lessons", corpus=f"file:{book}"), read_lesson(lesson_files()["textbook"])
    found = {step.title: step_values(lesson, step, visit.settings) for step in lesson.steps}
    model = lm.fit(lm.split(lm.read_documents(corpora / book)).training, "word", lowercase=True)
    assert found["Types and tokens"]["size"] == len(model.vocabulary)
    assert found["Zeros"]["zeros"] > 0
    turing = found["Where 0.75 comes from"]
    assert turing["answer"] == pytest.approx(2 * turing["twice"] / turing["once"])
    assert turing["found"] == pytest.approx(turing["answer"], abs=0.04)
    assert found["All on one ruler"]["four"] < found["All on one ruler"]["two"]
    progress = Progress(visit, lesson)
    progress.start()
    assert progress.link().texts.corpus == StepSettings(progress).settings.texts.corpus == f"file:{book}"
