"""The corner of every other page, for a visitor who has a room: its counts, its code, and Explore's link."""

from functools import partial

import streamlit as st

from ngram_explorer.layout import room_controls, room_status, widgets
from ngram_explorer.layout.tab_memory import has_changed
from ngram_explorer.live.session import Session, query_string
from ngram_explorer.rooms.explore import Destination
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.rooms import Activity, Room
from ngram_explorer.visit import Visit

PAGE = "Room"


def draw(visit: Visit) -> None:
    if visit.page == PAGE or not (room := visit.visitor.room):
        return
    room_status.show(room, follows_corpus=room.corpus in visit.texts_in_use())
    name = f"Room {room.code}" if room_controls.join_url() else "Room"
    box = st.popover(f"{name} · {room.activity.title()}", key="room box", on_change="rerun")
    if box.open:
        with box, st.container(width=520):
            room_controls.invitation(room, "small")
            with widgets.row():
                if st.button("Go to the Room page"):
                    st.switch_page("pages/room.py")
                if room.activity is not Activity.EXPLORE:
                    widgets.button("Send this view to the phones", partial(room.choose, Activity.EXPLORE))
            with st.expander("Approve"):
                room_controls.approval(room)


def follow_view(session: Session, path: str) -> None:
    """Once the page is drawn, and has said what its link is."""
    visit = session.visit
    if visit.page != PAGE:
        st.session_state["last view"] = _destination(visit, visit.page, path, session.link or visit.settings)
        if room := visit.visitor.room:
            send_last_view(visit, room)


def _destination(visit: Visit, title: str, path: str, settings: Settings) -> Destination:
    address = path + query_string(settings)
    return Destination(title, address, [key for key in visit.texts_in_use() if key.partition(":")[2] in address])


def send_last_view(visit: Visit, room: Room) -> None:
    """A tab that has shown no view yet sends the Playground, unless the phones have a link already."""
    view = st.session_state.get("last view")
    if not view and not room.explored:
        view = _destination(visit, "Playground", "", visit.settings)
    is_new = has_changed("sent view", (room.id, room.activity, view))
    if not view or room.activity is not Activity.EXPLORE:
        return
    if is_new:
        view.send(room)
    if view.unshared(room):
        share = partial(view.send, room, sharing=True)
        reason = "This view uses a text that you uploaded. Whoever gets its link can read that text."
        widgets.button("Share this text", share, type="primary", help=reason)
