"""The list of lessons, and one step at a time of the lesson that is open."""

import math
from functools import partial

import streamlit as st

from lm.errors import InputError
from ngram_explorer.arrivals import Role
from ngram_explorer.labels import quantity
from ngram_explorer.layout import homework_player, room_predict, widgets
from ngram_explorer.layout.header import corpus_select, link_control
from ngram_explorer.layout.panel import show
from ngram_explorer.layout.uploading import upload_popover
from ngram_explorer.lessons.checking import check
from ngram_explorer.lessons.files import Lesson, lesson_called, lesson_files, read_lesson
from ngram_explorer.lessons.progress import Progress, StepSettings
from ngram_explorer.lessons.questions import LETTERS, Question
from ngram_explorer.rooms import predict
from ngram_explorer.storage.polls import Poll
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.views.controls import Select, TextBox
from ngram_explorer.visit import Visit

_CARDS_ACROSS = 3


def contents(visit: Visit) -> None:
    lessons = []
    for path in lesson_files().values():
        try:
            check(lesson := read_lesson(path))
            lessons.append(lesson)
        except InputError as error:
            widgets.message(str(error), is_error=True)
    lessons.sort(key=lambda each: (each.is_homework, each.minutes or math.inf))
    for start in range(0, len(lessons), _CARDS_ACROSS):
        for column, lesson in zip(st.columns(_CARDS_ACROSS, gap="xsmall"), lessons[start:], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall"):
                _card(Progress(visit, lesson))


def _card(progress: Progress) -> None:
    lesson, at = progress.lesson, progress.left_at
    steps = quantity(len(lesson.steps), "step")
    st.markdown(f"#### {lesson.title}", anchors=False)
    st.caption(f"{quantity(lesson.minutes, 'minute')}, {steps}" if lesson.minutes else steps)
    st.markdown(lesson.summary)
    st.space("stretch")
    with widgets.row():
        if not (lesson.is_homework and at):  # its answers are erased only on purpose
            widgets.button("Start", partial(_start, progress), f"start {lesson.key}", type="primary")
        if at:
            widgets.button(f"Continue at step {at}", partial(progress.go_to, at), f"continue {lesson.key}")
        st.popover("Steps", key=f"steps {lesson.key}").markdown("\n".join(f"1. {step.title}" for step in lesson.steps))


def _start(progress: Progress) -> None:
    if room := progress.visit.visitor.room:
        predict.forget_lesson(room, progress.lesson.key)
    progress.start()


def _open_lesson(visit: Visit) -> Lesson | None:
    key = visit.settings.place.lesson
    try:
        return lesson_called(key)
    except InputError as error:
        if key not in lesson_files():  # a mistake in a file is shown with the list
            widgets.message(str(error), is_error=True)
        return None


def play(visit: Visit) -> None:
    if not (lesson := _open_lesson(visit)):
        contents(visit)
        return
    progress = Progress(visit, lesson)
    if lesson.is_homework:
        homework_player.resume(progress)
    _navigation(progress)
    step, question = progress.step, Question.of(lesson, progress.step, visit.settings)
    poll = None if lesson.is_homework else room_predict.follow(progress, question)
    is_answered = homework_player.is_answered(progress) if lesson.is_homework else progress.settings.place.revealed
    shows_answers = bool(poll and poll.is_shown)
    shows_view = is_answered or shows_answers or not step.hide_view
    words = st.container(key="lesson-text" if shows_view or lesson.is_homework else "lesson-text-alone")
    telling, asking = words.columns([9, 11], gap="medium")
    telling.markdown(question.text)
    with asking:
        if lesson.is_homework:
            homework_player.ask(progress, question, telling)
        else:
            _question(progress, question, poll)
    if shows_view:
        view = predict.view(poll.room) if poll and shows_answers else VIEWS[step.view]
        with st.container(key="lesson-view", gap="xsmall"):
            show(StepSettings(progress), view, widgets.row("bar-tools"), step.controls)


def _navigation(progress: Progress) -> None:
    steps, is_homework = progress.lesson.steps, progress.lesson.is_homework

    def move(by: int) -> None:
        progress.change({"lesson_step": progress.number + by})

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.button(progress.lesson.title, progress.leave, "leave", icon=":material/arrow_back:", type="tertiary")
        titles = {at: f"{at} of {len(steps)} · {step.title}" for at, step in enumerate(steps, start=1)}
        widgets.draw(progress, Select("lesson_step", "Step", titles), label_visibility="collapsed")
        widgets.repeating_button("Back", partial(move, -1), disabled=progress.number == 1)
        widgets.repeating_button("Next", partial(move, 1), disabled=progress.number == len(steps), type="primary")
        if progress.step.uses_own_corpus:
            corpus_select(progress.visit, width=200 if is_homework else 230, label_visibility="collapsed")
        if progress.step.uses_own_corpus and is_homework:
            upload_popover("Choose your own text, or drop it here", Role.CORPUS)
        if is_homework:
            homework_player.hand_in_popover(progress)
            link_control(progress.link(), "This link opens the homework. It holds no text and no answers.", [])
        else:
            texts = StepSettings(progress).settings.texts
            description = "This link opens this step with these settings, and with its answer hidden."
            link_control(progress.link(), description, [texts.corpus, texts.held_out])


def _question(progress: Progress, question: Question, poll: Poll | None) -> None:
    place, ask, solution = progress.settings.place, question.ask, question.solution
    if place.revealed:
        st.markdown(" ".join(filter(None, [ask and f":gray[{ask}]", solution and f"**Answer.** {solution}"])))
    elif ask:
        choices = (f"**{letter}.**&nbsp;{choice}" for letter, choice in zip(LETTERS, question.choices, strict=False))
        st.markdown(f"**{'Predict' if question.answer is None else 'Work it out'}.** {ask}  \n{'&emsp;'.join(choices)}")
    if question.explain:
        st.markdown(f"**Explain.** {question.explain}")
    if place.revealed and not poll:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if question.answer is not None and not place.revealed and not poll:
            box = TextBox("answer", "Your answer", 180, "To 2 or more figures")
            refusal = widgets.draw(progress, box, label_visibility="collapsed")
            st.markdown(refusal or homework_player.verdict(question, place.answer), width="content")
        room_predict.controls(progress, question, poll)
        if not place.revealed and (solution or progress.step.hide_view or poll):
            widgets.button("Show the answer", partial(progress.change, {"revealed": True}))
