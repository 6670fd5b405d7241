"""The one file that a student hands in: their name, and each question with its answer, figure and settings."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from lm.errors import InputError
from ngram_explorer.exports.rendering import chart, render
from ngram_explorer.lessons.homework import Homework, Reply
from ngram_explorer.lessons.plain_text import spans
from ngram_explorer.lessons.progress import adjusted_settings, step_as_left
from ngram_explorer.lessons.questions import Question
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state import links
from ngram_explorer.state.settings import DEFAULTS, names_in
from ngram_explorer.views import captions
from ngram_explorer.views.catalogue import VIEWS


@dataclass
class _Section:
    question: Question
    reply: Reply
    verdict: str = ""
    cells: list[dict[str, Any]] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    link: str = ""
    problem: str = ""  # why there is no figure


def _verdict(question: Question, given: str) -> str:
    try:
        is_right = question.is_right(given) if given.strip() else None
    except InputError:
        return "The app could not read this answer."
    return {True: "The app marks this right.", False: "The app marks this wrong.", None: ""}[is_right]


def _section(homework: Homework, number: int, address: str) -> _Section:
    """A step's answers are handed in even if its text is gone, or its figure cannot be drawn."""
    lesson, step, reply = homework.lesson, homework.lesson.steps[number - 1], homework.reply(number)
    text = (reply.settings if reply.is_given else homework.text) if step.uses_own_corpus else DEFAULTS
    adjusted = step_as_left(homework.visitor, lesson, number)["adjusted"]
    visitors = text.changed({"lesson": lesson.key, "lesson_step": number, "adjusted": adjusted})
    section, view = _Section(Question.without_numbers(step), reply), VIEWS[step.view]
    try:
        section.question = Question.of(lesson, step, visitors)
        section.verdict = _verdict(section.question, reply.answer)
        if step.hide_view and step.asks and not reply.answer.strip():
            raise InputError("It stays hidden until the question is answered.")
        experiment = Experiment(adjusted_settings(step, visitors).only(view.owns), homework.visitor)
        own = captions.changed(experiment.settings, names_in(*view.owns))
        section.settings = list(dict.fromkeys([*view.caption(experiment), *own]))
        section.cells = [cell for cell in view.frame(experiment).values() if cell["title"]]
        section.link = f"{address}lessons?{urlencode(links.to_query(visitors))}"
    except InputError as error:
        section.problem = str(error)
    return section


def hand_in(homework: Homework, address: str) -> str:
    """`address` is the app's, for the link under each figure."""
    homework.require_name()
    sections = [_section(homework, number, address) for number in range(1, len(homework.lesson.steps) + 1)]
    charted = (cell for section in sections for cell in section.cells if cell["figure"])
    for at, cell in enumerate(charted):
        cell["figure"] = chart(cell["figure"], with_plotly=at == 0)
    return render(
        "hand_in.html",
        title=f"{homework.lesson.title}: {homework.name}",
        name=homework.name,
        date=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z"),
        unanswered=homework.unanswered(),
        sections=sections,
        spans=spans,
    )
