"""The list of lessons, and one step at a time of the lesson that is open."""

import math
from functools import partial

import streamlit as st

from lm.errors import InputError
from ngram_explorer.labels import number, quantity
from ngram_explorer.layout import widgets
from ngram_explorer.layout.header import corpus_select, link_control
from ngram_explorer.layout.panel import show
from ngram_explorer.lessons.answers import is_right
from ngram_explorer.lessons.checking import check, step_values
from ngram_explorer.lessons.files import PLACEHOLDER, lesson_files, read_lesson
from ngram_explorer.lessons.progress import Progress, StepSettings
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.views.controls import Select, TextBox
from ngram_explorer.visit import Visit


def contents(visit: Visit) -> None:
    lessons = []
    for path in lesson_files().values():
        try:
            check(lesson := read_lesson(path))
            lessons.append(lesson)
        except InputError as error:
            widgets.message(str(error), is_error=True)
    columns = st.columns(min(5, max(1, len(lessons))), gap="small")
    for index, lesson in enumerate(sorted(lessons, key=lambda each: each.minutes or math.inf)):
        progress, steps = Progress(visit, lesson), quantity(len(lesson.steps), "step")
        with columns[index % len(columns)].container(border=True):
            st.markdown(f"#### {lesson.title}", anchors=False)
            st.caption(f"{quantity(lesson.minutes, 'minute')}, {steps}" if lesson.minutes else steps)
            st.markdown(lesson.summary)
            with widgets.row():
                widgets.button("Start", progress.start, f"start {lesson.key}", type="primary")
                if at := progress.left_at:
                    widgets.button(f"Continue at step {at}", partial(progress.go_to, at), f"continue {lesson.key}")
            st.markdown("\n".join(f"1. {step.title}" for step in lesson.steps))


def play(visit: Visit) -> None:
    key = visit.settings.place.lesson
    if key not in lesson_files():
        widgets.message(f"There is no lesson called “{key}” on this server.", is_error=True)
        contents(visit)
        return
    try:
        progress = Progress(visit, read_lesson(lesson_files()[key]))
    except InputError:
        contents(visit)  # which shows the mistake
        return
    step = progress.step
    _navigation(progress)
    values = step_values(progress.lesson, step, visit.settings)

    def filled(text: str) -> str:
        return PLACEHOLDER.sub(lambda match: number(values[match[1]], 4), text)

    shows_view = progress.settings.place.revealed or not step.hide_view
    words = st.container(key="lesson-text" if shows_view else "lesson-text-alone")
    telling, asking = words.columns([9, 11], gap="medium")
    telling.markdown(filled(step.text))
    with asking:
        _question(progress, filled(step.predict), filled(step.reveal), values.get("answer"))
    if shows_view:
        with st.container(key="lesson-view", gap="xsmall"):
            show(StepSettings(progress), VIEWS[step.view], widgets.row("bar-tools"), step.controls)


def _navigation(progress: Progress) -> None:
    steps = progress.lesson.steps

    def move(by: int) -> None:
        progress.change({"lesson_step": progress.number + by})

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.button(progress.lesson.title, progress.leave, "leave", icon=":material/arrow_back:", type="tertiary")
        titles = {at: f"{at} of {len(steps)} · {step.title}" for at, step in enumerate(steps, start=1)}
        widgets.draw(progress, Select("lesson_step", "Step", titles), label_visibility="collapsed")
        widgets.button("Back", partial(move, -1), disabled=progress.number == 1)
        widgets.button("Next", partial(move, 1), disabled=progress.number == len(steps), type="primary")
        if progress.step.uses_own_corpus:
            corpus_select(progress.visit, width=230, label_visibility="collapsed")
        texts = StepSettings(progress).settings.texts
        description = "This link opens this step with these settings, and with its answer hidden."
        link_control(progress.link(), description, [texts.corpus, texts.held_out])


def _question(progress: Progress, ask: str, solution: str, answer: float | None) -> None:
    place = progress.settings.place
    if place.revealed:
        st.markdown(" ".join(filter(None, [ask and f":gray[{ask}]", solution and f"**Answer.** {solution}"])))
        return
    if ask:
        st.markdown(f"**Predict.** {ask}" if answer is None else f"**Work it out.** {ask}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if answer is not None:
            box = TextBox("answer", "Your answer", 180, "To 2 or more figures")
            refusal = widgets.draw(progress, box, label_visibility="collapsed")
            st.markdown(refusal or _verdict(place.answer, answer), width="content")
        if solution or progress.step.hide_view:
            widgets.button("Show the answer", partial(progress.change, {"revealed": True}))


def _verdict(typed: str, answer: float) -> str:
    if not typed:
        return ""
    try:
        return ":green-badge[✓ Right]" if is_right(typed, answer) else ":orange-badge[Not yet]"
    except InputError as error:
        return str(error)
