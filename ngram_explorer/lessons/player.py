"""Play a lesson: one step at a time, each with a desk of its own."""

import math

import streamlit as st

from lm.errors import InputError
from ngram_explorer.labels import number
from ngram_explorer.layout import controls
from ngram_explorer.layout.header import link_control
from ngram_explorer.layout.shell import message
from ngram_explorer.lessons.files import PLACEHOLDER, Lesson, Step, lesson_files, read_lesson
from ngram_explorer.lessons.values import compute
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import Settings
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.visit import Desk

_TOLERANCE = 0.01  # relative


def is_right(typed: str, answer: float) -> bool:
    """A decimal with a point or a comma, a fraction such as 2.5/9.5, a percentage, or infinity."""
    text = typed.strip().lower().replace("−", "-").replace(",", ".")
    if text in ("inf", "infinity", "infinite", "∞"):
        return answer == math.inf
    top, _, bottom = text.replace("%", "/100").partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        raise InputError("Type a number, such as 0.25 or 1/4.") from None
    return math.isclose(value, answer, rel_tol=_TOLERANCE, abs_tol=1e-9) or value == float(f"{answer:.2g}")


def step_values(lesson: Lesson, step: Step) -> dict[str, float]:
    lab = Lab(step.settings)
    try:
        return {name: compute(lab, request) for name, request in step.values.items()}
    except InputError as error:
        raise InputError(f"{lesson.file_name}, the step at line {step.line}: {error}") from None


def contents(desk: Desk) -> None:
    lessons = {}
    for key, path in lesson_files().items():
        try:
            lessons[key] = read_lesson(path, VIEWS)
        except InputError as error:
            message(str(error), is_error=True)
    columns = st.columns(3, gap="medium")
    for index, (key, lesson) in enumerate(sorted(lessons.items(), key=lambda item: item[1].minutes or math.inf)):
        with columns[index % 3].container(border=True):
            st.markdown(f"#### {lesson.title}", anchors=False)
            st.caption(f"{lesson.minutes} minutes, " * bool(lesson.minutes) + f"{len(lesson.steps)} steps")
            st.markdown(lesson.summary)
            st.button(
                "Start", f"start {key}", on_click=desk.change, args=[{"lesson": key, "lesson_step": 1}], type="primary"
            )
            st.markdown("\n".join(f"1. {step.title}" for step in lesson.steps))


def _navigation(desk: Desk, lesson: Lesson, at: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            lesson.title,
            icon=":material/arrow_back:",
            type="tertiary",
            on_click=desk.change,
            args=[{"lesson": "", "lesson_step": 1}],
        )
        titles = {n: f"{n} of {len(lesson.steps)} · {step.title}" for n, step in enumerate(lesson.steps, start=1)}
        controls.select(desk, "lesson_step", "Step", titles, label_visibility="collapsed")
        st.button("Back", on_click=desk.change, args=[{"lesson_step": at - 1}], disabled=at == 1)
        st.button(
            "Next", on_click=desk.change, args=[{"lesson_step": at + 1}], disabled=at == len(titles), type="primary"
        )
        link_control(Settings(lesson=desk.settings.lesson, lesson_step=at).to_query())


def play(desk: Desk) -> None:
    path = lesson_files().get(desk.settings.lesson)
    if path is None:
        message(f"There is no lesson called “{desk.settings.lesson}” on this server.", is_error=True)
        contents(desk)
        return
    try:
        lesson = read_lesson(path, VIEWS)
    except InputError:
        contents(desk)  # which shows the mistake
        return
    at = desk.settings.lesson_step if desk.settings.lesson_step <= len(lesson.steps) else 1
    step = lesson.steps[at - 1]
    _navigation(desk, lesson, at)
    if st.session_state.get("playing") != step:
        st.session_state.update(
            {"playing": step, "step desk": Desk(step.settings), "revealed": False, "typed answer": ""}
        )
    step_desk, values = st.session_state["step desk"], step_values(lesson, step)

    def filled(text: str) -> str:
        return PLACEHOLDER.sub(lambda match: number(values[match[1]], 4), text)

    shows_view = st.session_state.revealed or not step.hide_view
    telling, asking = st.container(key="lesson-text" if shows_view else "lesson-text-alone").columns(
        [9, 11], gap="medium"
    )
    telling.markdown(filled(step.text))
    with asking:
        _question(filled(step.predict), filled(step.reveal), values.get("answer"), step.hide_view)
    if step_desk.problem:
        message(step_desk.problem, is_error=True)
        step_desk.problem = ""
    if shows_view:
        with st.container(key="lesson-view", gap="xsmall"):
            VIEWS[step.view](step_desk, controls.row())


def _question(ask: str, solution: str, answer: float | None, hides_view: bool) -> None:
    if st.session_state.revealed:
        st.markdown(f":gray[{ask}] " * bool(ask) + f"**Answer.** {solution}" * bool(solution))
        return
    if ask:
        st.markdown(f"**{'Predict' if answer is None else 'Work it out'}.** {ask}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if answer is not None:
            typed = st.text_input(
                "Your answer",
                key="typed answer",
                placeholder="To 2 or more figures",
                label_visibility="collapsed",
                autocomplete="off",
                width=180,
            )
            try:
                st.markdown(
                    ""
                    if not typed
                    else ":green-badge[✓ Right]"
                    if is_right(typed, answer)
                    else ":orange-badge[Not yet]",
                    width="content",
                )
            except InputError as error:
                st.text(str(error))
        if solution or hides_view:
            st.button("Show the answer", on_click=st.session_state.update, args=[{"revealed": True}])
