"""What a lesson's step gains when the visitor has a room: its question on the phones, and their answers."""

from functools import partial

import streamlit as st

from ngram_explorer.layout import widgets
from ngram_explorer.layout.tab_memory import has_changed
from ngram_explorer.lessons.progress import Progress
from ngram_explorer.lessons.questions import Question
from ngram_explorer.rooms import predict
from ngram_explorer.storage import polls
from ngram_explorer.storage.polls import Poll
from ngram_explorer.storage.rooms import Activity, Approval


def follow(progress: Progress, question: Question) -> Poll | None:
    """While the activity is Predict, the phones show the open step. Returns its poll, if they do."""
    if not (room := progress.visit.visitor.room):
        return None
    key, is_revealed = progress.lesson.key, progress.settings.place.revealed
    name = predict.poll_name(key, question)
    is_new = has_changed("question", (room.id, room.activity, name, is_revealed))
    if room.activity is not Activity.PREDICT:
        return None
    if is_new or not polls.is_kept(room, name):
        predict.ask(room, key, question, is_revealed)
    poll = polls.current(room)
    return poll if poll and poll.name == name and question.ask else None


def controls(progress: Progress, question: Question, poll: Poll | None) -> None:
    def ask() -> None:
        if room := progress.visit.visitor.room:
            predict.ask(room, progress.lesson.key, question, is_revealed=False)
            room.choose(Activity.PREDICT)

    def ask_afresh(poll: Poll) -> None:
        predict.ask_afresh(poll)
        progress.change({"revealed": False})

    if not poll:
        if question.ask and progress.visit.visitor.room:
            widgets.button("Ask the phones", ask, type="primary")
        return
    label = "Hide the class's answers" if poll.is_shown else "Show the class's answers"
    widgets.button(label, partial(poll.show, not poll.is_shown), "class's answers")
    if poll.is_shown and question.is_written:
        widgets.button("Approve them unread", poll.approve, disabled=not poll.counts(Approval.WAITING))
    if poll.is_revealed:
        with st.popover("Ask again"):
            widgets.button("Erase the answers, and ask again", partial(ask_afresh, poll))
