"""Predict: a lesson step's question goes to the phones, and the projector shows the spread of their answers."""

import math
from collections import Counter
from dataclasses import asdict, replace
from itertools import compress

import pandas as pd

from lm.experiments import estimates
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.style import DRAW, SERIES
from ngram_explorer.labels import number, quantity, sentences
from ngram_explorer.lessons.answers import meanings
from ngram_explorer.lessons.plain_text import plain, spans
from ngram_explorer.lessons.questions import LETTERS, Question
from ngram_explorer.rooms.limits import LONGEST_GUESS, LONGEST_TEXT, one_line, require_length
from ngram_explorer.rooms.screen import Box, Button, Buttons, Heading, Screen, Words, say, waiting
from ngram_explorer.storage import polls
from ngram_explorer.storage.digests import digest
from ngram_explorer.storage.polls import Poll
from ngram_explorer.storage.rooms import Activity, Approval, Room
from ngram_explorer.views.content import Content, Passage, Readout, Span
from ngram_explorer.views.view import Cell, Panel, View

_TITLE = "What the class answered"
_WIDEST_BAR = 0.15  # of the chart


def poll_name(lesson: str, question: Question) -> str:
    """A question whose words or numbers have changed is another question."""
    return f"{lesson}/{digest(asdict(question))}"


def ask(room: Room, lesson: str, question: Question, is_revealed: bool) -> None:
    name, now = poll_name(lesson, question), polls.current(room, Activity.PREDICT)
    if not now or (now.name, now.is_revealed) != (name, is_revealed):
        polls.ask(room, Activity.PREDICT, name, asdict(question), is_revealed)


def ask_afresh(poll: Poll) -> None:
    with poll.room.changing():
        polls.forget(poll.room, Activity.PREDICT, poll.name)
        polls.ask(poll.room, Activity.PREDICT, poll.name, poll.question)


def forget_lesson(room: Room, lesson: str) -> None:
    polls.forget(room, Activity.PREDICT, f"{lesson}/")


def vote(poll: Poll, phone: str, typed: str, key: str) -> None:
    question, given = Question(**poll.question), one_line(key or typed)
    if not question.is_written:
        require_length(given, LONGEST_GUESS)
        question.is_right(given)  # refuses what is not a number, or not a choice
    poll.vote(phone, given, needs_approval=question.is_written)


def screen(room: Room, phone: str) -> Screen:
    """Until the reveal, nothing in it depends on the right answer."""
    poll = polls.current(room, Activity.PREDICT)
    if not poll or not (question := Question(**poll.question)).ask:
        return waiting("Predict")
    own, message = poll.vote_of(phone), {"do": "vote", "poll": poll.id}
    top: Screen = [Heading(plain(question.title)), Words(spans(question.ask), "question")]
    answered = f"You answered “{question.wording(own)}”." if own else ""
    if poll.is_revealed:
        is_right = own and question.is_right(own)
        style = "status done" if is_right else "status"
        verdict = say(sentences("✓ Right." if is_right else "", answered or "You did not answer."), style)
        return [*top, verdict, Words(spans(question.solution))]
    status = say(f"{answered} You can still change it.", "status done") if own else say("No answer yet.", "status")
    if question.choices:
        choices = [
            Button(f"{letter}. {plain(choice)}", message | {"key": key}, "chosen" * (key == own))
            for letter, (key, choice) in zip(LETTERS, question.options.items(), strict=False)
        ]
        return [*top, Buttons(choices, "choices"), status]
    if question.is_written:
        return [*top, Box("Your answer, in a few words", "Send", message, LONGEST_TEXT, "prose"), status]
    return [*top, Box("A number, such as 0.25 or 1/4", "Send", message, LONGEST_GUESS), status]


def _bars(labels: list[str], sizes: list[int], right: list[bool], readouts: list[Readout]) -> Content:
    labels = [f"✓ {label}" if is_right else label for label, is_right in zip(labels, right, strict=True)]
    drawn = bars(labels, [Series("phones", sizes, SERIES[0])], "Phones", 1.15 * max([1, *sizes]), decimals=0)
    drawn["data"][0]["marker"]["color"] = [DRAW if is_right else SERIES[0] for is_right in right]
    drawn["data"][0]["width"] = min(0.8, _WIDEST_BAR * len(labels))
    drawn["layout"]["yaxis"]["visible"] = False  # each bar has its number
    drawn["layout"]["meta"]["labelSize"] = drawn["data"][0]["textfont"]["size"] = 22
    table = {"answer": labels, "phones": sizes}
    return Content(_TITLE, readouts=readouts, figure=drawn, data=lambda: pd.DataFrame(table))


def _bin_label(each: estimates.Bin) -> str:
    if each.low == each.high:
        return number(each.low)
    if math.isinf(each.low):
        return f"< {number(each.high, 6)}"
    return f"≥ {number(each.low, 6)}" if math.isinf(each.high) else f"{number(each.low, 6)}–{number(each.high, 6)}"


def _estimate(typed: str) -> float:
    """To three figures, so that 5/19 and 0.263 share a bar."""
    return float(f"{meanings(typed)[0]:.3g}")


def _written(poll: Poll, readouts: list[Readout]) -> Content:
    """Answers that differ only in case or a closing mark are counted together."""
    approved, counts = poll.counts(Approval.APPROVED), Counter[str]()
    wordings: dict[str, str] = {}
    for text, votes in approved.most_common():
        counts[wordings.setdefault(text.casefold().rstrip(".!? "), text)] += votes
    lines = [Passage([Span(f"{votes} ×", "chip given"), Span(f" {text}")]) for text, votes in counts.most_common()]
    unread = poll.counts(Approval.WAITING).total()
    readouts = [*readouts, Readout("Waiting for approval", str(unread))] if unread else readouts
    table = {"answer": list(counts), "phones": list(counts.values())}
    note = "Written answers appear here once you approve them." if unread else ""
    return Content(_TITLE, note, readouts, lines=lines, data=lambda: pd.DataFrame(table))


def spread(poll: Poll) -> Content:
    """The right answer is marked only after the reveal."""
    question, counts = Question(**poll.question), poll.counts()
    readouts = [Readout("Answers", str(counts.total()))]
    if question.is_written:
        return _written(poll, readouts)
    right = {given for given in [*counts, *question.options] if poll.is_revealed and question.is_right(given)}
    if poll.is_revealed and (question.correct or question.answer is not None):
        readouts.append(Readout("Right", str(sum(counts[given] for given in right)), DRAW))
    if question.choices:
        keys = list(question.options)
        labels = [f"{letter}. {question.wording(key)}" for letter, key in zip(LETTERS, keys, strict=False)]
        return _bars(labels, [counts[key] for key in keys], [key in right for key in keys], readouts)
    values = list(map(_estimate, counts.elements()))
    if values:
        readouts.append(Readout("Median", number(estimates.median(values))))
    bins = estimates.spread(values)
    marked = [any(each.holds(_estimate(given)) for given in right) for each in bins]
    drawn = _bars(list(map(_bin_label, bins)), [each.size for each in bins], marked, readouts)
    has_wrong_ones = sum(each.size for each in compress(bins, marked)) > sum(counts[given] for given in right)
    return (
        replace(drawn, note="✓ marks a range that holds right answers. Not all in it are right.")
        if has_wrong_ones
        else drawn
    )


def view(room: Room) -> View:
    poll = polls.current(room, Activity.PREDICT)
    content = spread(poll) if poll else Content(_TITLE)
    caption = [plain(poll.question["title"]), quantity(poll.counts().total(), "answer")] if poll else []
    panel = Panel("answers", {"answers": Cell(lambda experiment: content)})
    return View("room-predict", "Predict", lambda experiment: panel, caption=lambda experiment: caption)
