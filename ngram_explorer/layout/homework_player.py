"""What a lesson has when it is homework: boxes for the answers, and the hand-in. Its solutions are never shown."""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lm.errors import InputError
from ngram_explorer.layout import widgets
from ngram_explorer.layout.answer_box import answer_box
from ngram_explorer.layout.tab_memory import has_changed
from ngram_explorer.lessons.homework import LONGEST_ANSWER, LONGEST_NAME, Homework, text_of
from ngram_explorer.lessons.progress import Progress
from ngram_explorer.lessons.questions import Question
from ngram_explorer.state.settings import DEFAULTS
from ngram_explorer.storage.store import store
from ngram_explorer.views.captions import file_name


def _homework(progress: Progress) -> Homework:
    return Homework(progress.visit.visitor, progress.lesson)


def resume(progress: Progress) -> None:
    visit, homework = progress.visit, _homework(progress)
    before = visit.settings
    if has_changed("homework", progress.lesson.key):
        homework.resume(progress)
    with visit.noting_problems():
        homework.note_text(visit.settings)
    if visit.settings != before:
        st.rerun()  # for the address


def is_answered(progress: Progress) -> bool:
    return not progress.step.asks or bool(_homework(progress).reply(progress.number).answer.strip())


def verdict(question: Question, typed: str) -> str:
    if not typed.strip():
        return ""
    try:
        return ":green-badge[✓ Right]" if question.is_right(typed) else ":orange-badge[Not yet]"
    except InputError as error:
        return str(error)


def ask(progress: Progress, question: Question, below_the_text: DeltaGenerator) -> None:
    homework, number, settings = _homework(progress), progress.number, progress.visit.settings
    reply, place = homework.reply(number), [progress.lesson.key, homework.attempt, homework.step_key(number)]
    write = partial(homework.write, number, settings)

    def box(part: str, label: str, saved: str, rows: int) -> None:
        answer_box([*place, part], label, saved, partial(write, part), LONGEST_ANSWER, rows)

    if progress.step.asks:
        with below_the_text if question.explain else st.container():
            st.markdown(f"**Question.** {question.ask}")
            if question.choices:
                _choices(question, reply.answer, partial(write, "answer"), repr(place))
            elif question.is_written:
                box("answer", "Your answer", reply.answer, 3)
            else:
                with st.container(horizontal=True, vertical_alignment="center", key="number-answer"):
                    box("answer", "Your number", reply.answer, 1)
                    st.markdown(verdict(question, reply.answer), width="content")
    if question.explain:
        st.markdown(f"**Explain.** {question.explain}")
        box("explanation", "Your explanation", reply.explanation, 3)
    if not is_answered(progress) and progress.step.hide_view:
        below_the_text.caption("The figure appears once you have answered.")
    if progress.step.uses_own_corpus and reply.is_given and reply.text != text_of(settings):
        widgets.message("You answered this on another text, and the hand-in shows that one.")
        widgets.button("Hand it in with this text instead", partial(write, "answer", reply.answer))


def _choices(question: Question, given: str, choose: Callable[[str], None], key: str) -> None:
    options = question.options
    chosen = given if given in options else None
    radio = partial(
        st.radio, "Your choice", list(options), format_func=options.get, horizontal=True, label_visibility="collapsed"
    )
    start = list(options).index(chosen) if chosen else None
    widgets.bind(f"choice {key}", chosen, choose, radio, index=start)


def hand_in_popover(progress: Progress) -> None:
    homework, key = _homework(progress), progress.lesson.key

    def download() -> None:
        homework.require_name()
        name = file_name(key, [homework.name])
        widgets.current_session().download(f"hand-in/{quote(key)}", f"{name}.html", DEFAULTS)

    def start_again() -> None:
        homework.erase()
        progress.start()

    with st.popover("Hand in"), st.container(width=400):
        answer_box([key, homework.attempt, "name"], "Your name", homework.name, homework.sign, LONGEST_NAME)
        still_open = ", ".join(map(str, homework.unanswered()))
        st.markdown(f"Steps with a question still open: {still_open}." if still_open else "Every question is answered.")
        widgets.button("Download the hand-in file", download, type="primary")
        kept = f"for {store().limits.days} days" if store().is_on_disk else "until it restarts"
        st.caption(
            "Give that one file to your teacher. It has your answers, figures and settings, and links that open your "
            f"text. The server keeps your answers for this browser {kept}."
        )
        with st.expander("Start again"):
            widgets.button("Erase my name and answers", start_again)
