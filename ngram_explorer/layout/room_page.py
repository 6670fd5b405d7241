"""The Room page: starting a room, choosing what its phones show, and the projector's side of each activity."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ngram_explorer.layout import room_badge, room_controls, room_status, widgets
from ngram_explorer.layout.header import model_bar, model_controls
from ngram_explorer.layout.panel import show
from ngram_explorer.layout.tab_memory import has_changed
from ngram_explorer.lessons.plain_text import plain
from ngram_explorer.rooms import guess, guess_view, write
from ngram_explorer.state.settings import DATA_GROUPS, names_in
from ngram_explorer.storage import polls, sentences
from ngram_explorer.storage.rooms import MOST_PHONES, Activity, Room
from ngram_explorer.views.controls import Toggle, WholeNumber
from ngram_explorer.visit import Visit

_ABOUT = {
    Activity.WRITE: "Everyone sends sentences. You approve them, and the model of the class grows on the screen.",
    Activity.GUESS: "Everyone guesses the next token. Their votes stand beside the model's probabilities.",
    Activity.PREDICT: "A lesson's question goes to the phones. You see the spread of answers before the reveal.",
    Activity.EXPLORE: "The phones get a link to the view that you have open, and it follows you.",
}


def offer_to_start(visit: Visit) -> None:
    start = partial(Room.start, visit.visitor.id)
    if room_controls.join_url():
        widgets.button("Start a room", start, type="primary")
    else:
        widgets.message(room_controls.NO_CLASS_ADDRESS)
        widgets.button("Start a room to try on this computer", start)
    for column, (activity, about) in zip(st.columns(len(_ABOUT)), _ABOUT.items(), strict=True):
        column.container(border=True, height="stretch").markdown(f"#### {activity.title()}\n{about}", anchors=False)
    st.caption(f"Only this browser controls the room. It holds {MOST_PHONES} phones. {room_controls.keeping_note()}")


def run(visit: Visit, room: Room) -> None:
    _head(visit, room)
    beside_the_tabs = _bar(visit, room)
    match room.activity:
        case Activity.JOIN:
            room_controls.invitation(room, "large")
        case Activity.WRITE:
            _write(visit, room)
        case Activity.GUESS:
            _guess(visit, room, beside_the_tabs)
        case Activity.PREDICT:
            _predict(room)
        case Activity.EXPLORE:
            _explore(visit, room)


def _head(visit: Visit, room: Room) -> None:
    url, way_in = room_controls.join_url(), ""
    if url and room.activity is not Activity.JOIN and not room.is_locked:
        way_in = f"Join at <b>{room_controls.typed_address(url)}</b> with the code <b>{room.code}</b>"
    with st.container(horizontal=True, vertical_alignment="center", key="room-head"):
        st.html(f'<div class="introduction"><h1>Room</h1><p>{way_in}</p></div>')
        room_status.show(room, follows_corpus=room.activity is Activity.WRITE or room.corpus in visit.texts_in_use())


def _bar(visit: Visit, room: Room) -> DeltaGenerator:
    """Returns its free middle."""
    choose = partial(
        st.segmented_control,
        "The phones show",
        [each.value for each in Activity],
        format_func=str.title,
        required=True,
        label_visibility="collapsed",
    )
    now = room.activity.value
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="room-bar"):
        # With the value in its key, what a forgotten tab still shows is not taken for a choice after a restart.
        widgets.bind(f"activity {now}", now, lambda new: room.choose(Activity(new)), choose, default=now)
        middle = st.container(horizontal=True, gap="xsmall")
        middle.space("stretch")
        room_controls.lock_toggle(room)
        with st.popover("QR code"), st.container(width=560):
            room_controls.invitation(room, "small")
        with st.popover("Approve"), st.container(width=480):
            room_controls.approval(room)
        with st.popover("More", key="room more"), st.container(width=380):
            room_controls.download_and_delete(visit, room)
    return middle


def _write(visit: Visit, room: Room) -> None:
    if not sentences.tally(room).approved:
        widgets.message("Send a sentence from your phone. It appears here once your teacher has approved it.")
        room_controls.invitation(room, "medium")
        return
    holder = write.ClassCorpus(visit, room)
    with (tools := widgets.row("bar-model")):
        model_controls(visit, order=False, method=False)
        widgets.draw_all(holder, [WholeNumber("order", "Order"), Toggle("lowercase", "Lowercase")])
        st.space("stretch")
        if st.button("Open in the Playground"):
            visit.change({"corpus": room.corpus, "family": "counts"})
            visit.change(holder.settings.values(["unit", "hold_out"]))
            st.switch_page("pages/playground.py")
    show(holder, write.VIEW, tools)


def _guess(visit: Visit, room: Room, buttons: DeltaGenerator) -> None:
    game, tools = guess.RoomGame(visit, room), model_bar(visit, pin=False)
    has_new_text = has_changed("game's text", visit.settings.values(names_in(*DATA_GROUPS)))
    if not game.rounds or (has_new_text and not game.is_on_the_teachers_text and not game.has_votes):
        game.start()
    poll = game.rounds[-1]
    with buttons:
        can_go_on = poll.is_revealed and not guess.is_last(poll)
        widgets.button("Reveal", partial(game.reveal, poll), type="primary", disabled=poll.is_revealed)
        widgets.button("Next round", partial(game.go_on_from, poll), type="primary", disabled=not can_go_on)
        st.space("stretch")
    with tools:
        widgets.button("New game", game.start)
    if not game.is_on_the_teachers_text:
        widgets.message("This game keeps the text and the tokens that it began with. A new game takes those above.")
    with st.container(key="room-revealed" if poll.is_revealed else "room-voting"):
        show(game, guess_view.view(room), tools)


def _predict(room: Room) -> None:
    poll = polls.current(room)
    asked = f"They now show: {plain(poll.question['ask'])}" if poll and poll.question["ask"] else ""
    widgets.message(f"Open a lesson, and each step's question goes to the phones. {asked}")
    if st.button("Open Lessons", type="primary"):
        st.switch_page("pages/lessons.py")
    room_controls.invitation(room, "medium")


def _explore(visit: Visit, room: Room) -> None:
    notice = st.container()
    room_badge.send_last_view(visit, room)
    sent = (visit.visitor.room or room).explored.get("title")
    with notice:
        widgets.message(
            f"The phones have a link to {sent}. Open any page, and the link follows you."
            if sent
            else "The phones have no link yet: your view uses a text that you uploaded. Sharing lets them read it."
        )
    room_controls.invitation(room, "medium")
