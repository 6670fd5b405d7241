"""The teacher's desk: the one screen that shows what pupils have typed before it is approved."""

from collections.abc import Sequence
from functools import partial

from lm.errors import InputError
from lm.spelling import unspell
from ngram_explorer.labels import quantity, visible
from ngram_explorer.lessons.questions import Question
from ngram_explorer.rooms.screen import Button, Buttons, Heading, Item, Message, Screen, say
from ngram_explorer.storage import polls, sentences
from ngram_explorer.storage.polls import Poll
from ngram_explorer.storage.rooms import Activity, Approval, Room


def waiting_count(room: Room) -> int:
    poll = polls.current(room)
    answers = len(poll.counts(Approval.WAITING)) if poll else 0
    return sentences.tally(room).waiting + answers


def approve_unread(room: Room) -> None:
    sentences.approve(room)
    if poll := polls.current(room):
        poll.approve()


def decide(room: Room, action: str, first: int, last: int, poll_id: int) -> None:
    """Of sentences, or of a poll's answers. The ids are those on the desk, so nothing newer is approved unseen."""
    poll = polls.with_id(room, poll_id)
    if poll_id and not poll:
        raise InputError("That question is no longer being asked.")
    if action == "approve":
        (poll.approve if poll else partial(sentences.approve, room))(first, last)
    else:
        (poll.remove if poll else partial(sentences.remove, room))(first)


def _list(title: str, rows: Sequence[tuple[int, str, str]], about: Message, is_waiting: bool) -> Screen:
    """Each row is an id, a text and a note."""

    def button(label: str, action: str, first: int, last: int) -> Button:
        return Button(label, {"do": action, "first": first, "last": last, **about}, "main" * (action == "approve"))

    if not rows:
        return []
    screen: Screen = [Heading(f"{title}: {len(rows):,}", 2)]
    if is_waiting:
        screen.append(Buttons([button("Approve all", "approve", rows[0][0], rows[-1][0])], "choices"))
    for row_id, text, note in rows:
        approve = [button("Approve", "approve", row_id, row_id)] * is_waiting
        screen.append(Item(text, note, [*approve, button("Remove", "remove", row_id, row_id)]))
    return screen


def _answers(poll: Poll | None, state: Approval) -> list[tuple[int, str, str]]:
    if not poll:
        return []
    is_guess = poll.activity is Activity.GUESS
    if state is Approval.APPROVED and not is_guess and not Question(**poll.question).is_written:
        return []  # numbers and choices hold no words of a pupil's
    return [
        (each.id, visible(unspell(each.text)) if is_guess else each.text, quantity(each.votes, "phone"))
        for each in poll.answers()
        if each.state == state
    ]


def screen(room: Room) -> Screen:
    poll = polls.current(room)
    about = {"poll": poll.id} if poll else {}
    unread, approved = (
        [(each.id, each.text, "") for each in sentences.having(room, state)]
        for state in (Approval.WAITING, Approval.APPROVED)
    )
    waiting = [
        *_list("Answers waiting", _answers(poll, Approval.WAITING), about, True),
        *_list("Sentences waiting", unread, {}, True),
    ]
    return [
        Heading("Teacher's desk"),
        say(f"Room {room.code} has {quantity(len(room.phones()), 'phone')}. Keep this off the projector.", "quiet"),
        *(waiting or [say("Nothing is waiting for approval.", "status")]),
        *_list("Answers that can be shown", _answers(poll, Approval.APPROVED), about, False),
        *_list("Sentences in the corpus", approved[::-1], {}, False),
    ]
