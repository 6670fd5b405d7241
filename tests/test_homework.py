"""Homework: what is kept of a student's answers, and what their hand-in says."""

from dataclasses import replace

import pytest

import lm
from ngram_explorer.lessons.files import lesson_called
from ngram_explorer.lessons.hand_in import hand_in
from ngram_explorer.lessons.homework import Homework
from ngram_explorer.lessons.progress import Progress, StepSettings
from tests.visits import paste, visit_to

LESSON = lesson_called("homework")
TEXT = "".join(f"We saw {n % 7} ships and {n % 5} whales today.\n" for n in range(60))


@pytest.fixture
def student():
    visit = visit_to("Lessons")
    paste(visit, TEXT)
    progress, homework = Progress(visit, LESSON), Homework(visit.visitor, LESSON)
    progress.start()
    homework.note_text(visit.settings)
    homework.sign("<b>Zoë</b>")
    return visit, progress, homework


def section(homework, number):
    return hand_in(homework, "http://school.example/").split("<h2>")[number]


def test_a_number_is_marked_against_the_text_that_it_was_given_for(student):
    visit, progress, homework = student
    training = lm.split(TEXT.splitlines()).training
    cells = len(lm.fit(training, "word", lowercase=True).vocabulary) ** 2
    homework.write(2, visit.settings, "answer", str(cells))
    homework.write(5, visit.settings, "answer", "1")
    progress.go_to(5)
    StepSettings(progress).change({"alpha": 0.25})
    visit.change({"corpus": "cook"})
    homework.note_text(visit.settings)
    second, fifth, sixth = (section(homework, number) for number in (2, 5, 6))
    assert "marks this right" in second and "pasted.txt" in second and "shade count" in second
    assert "marks this wrong" in fifth and "alpha 0.25" in fifth and "adjusted=alpha%3D0.25" in fifth
    assert "Not answered" in sixth and "A home cook" in sixth


def test_answers_are_handed_in_as_text_even_if_their_text_is_gone(student):
    visit, _, homework = student
    homework.write(1, visit.settings, "answer", "<script>mine</script>")
    visit.delete_text(visit.settings.texts.corpus)
    page = hand_in(homework, "")
    assert "&lt;script&gt;mine" in page and "<b>Zoë" not in page and "no longer on the server" in page


def test_a_hidden_figure_is_not_handed_out_before_its_answer(student):
    assert "stays hidden" in section(student[2], 4)


def test_the_teachers_link_has_no_text_and_brings_the_students_back(student):
    visit, progress, _ = student
    assert progress.link().texts.corpus == "stories"
    later = visit_to("Lessons", "v=2&lesson=homework", visit.visitor)
    Homework(later.visitor, LESSON).resume(Progress(later, LESSON))
    assert later.settings.texts.corpus == visit.settings.texts.corpus


def test_answers_stay_with_their_steps_and_a_refused_one_changes_nothing(student):
    visit, _, homework = student
    homework.write(3, visit.settings, "answer", "kept")
    with pytest.raises(lm.InputError, match="over 5,000 characters"):
        homework.write(3, visit.settings, "answer", "a" * 5001)
    assert Homework(visit.visitor, replace(LESSON, steps=LESSON.steps[1:])).reply(2).answer == "kept"
    homework.erase()
    assert (homework.name, homework.unanswered()) == ("", [1, 2, 3, 4, 5, 6])
