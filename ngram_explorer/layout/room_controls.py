"""What the teacher has for a room wherever it shows: the way in for phones, approval, the lock and deletion."""

import html
from functools import partial
from urllib.parse import urljoin

import segno
import streamlit as st

from ngram_explorer.labels import quantity
from ngram_explorer.layout import widgets
from ngram_explorer.rooms import desk, joining
from ngram_explorer.storage import sentences
from ngram_explorer.storage.rooms import Role, Room
from ngram_explorer.storage.store import store
from ngram_explorer.visit import Visit

NO_CLASS_ADDRESS = (
    "Phones cannot join, because they cannot reach this computer. Connect it to the class's network, stop the app, "
    "and start it again with “python run.py --classroom”, or “ngram-explorer --classroom” if you installed it."
)


def _app_url() -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return urljoin(st.context.url or "http://localhost", f"/{base}/" if base else "/")


def join_url() -> str | None:
    """None if no phone could open it."""
    address = joining.class_address(_app_url(), st.get_option("server.address"))
    return address and f"{address}join"


def typed_address(url: str) -> str:
    return html.escape(url.removeprefix("http://"))


def invitation(room: Room, style: str) -> None:
    """The QR code and the short code, or else why there are none."""
    if not (url := join_url()):
        widgets.message(NO_CLASS_ADDRESS)
        st.link_button("Try a pupil's page on this computer", f"{_app_url()}join?invitation={room.invitation}")
        return
    picture = segno.make_qr(f"{url}?invitation={room.invitation}", error="M").svg_data_uri(light="#fff", omitsize=True)
    lock = "<p>The room is locked: no new phone can join.</p>" if room.is_locked else ""
    st.html(
        f'<div class="invitation {style}"><img src="{html.escape(picture)}" alt="The QR code that joins this room">'
        f"<div><h4>Scan the code, or open</h4><p class='join-address'>{typed_address(url)}</p>"
        f"<h4>and type</h4><p class='join-code'>{room.code}</p>{lock}</div></div>"
    )


def approval(room: Room) -> None:
    """Nothing that is waiting is shown here, since this may be on the projector."""

    def pair() -> None:
        joining.pair(room, st.session_state["pairing number"])

    st.markdown("What pupils type waits at your **desk**, which you keep off the projector.")
    st.link_button("Open the desk in a new window", f"{_app_url()}join?code={room.code}&desk", type="primary")
    with st.form("pairing", clear_on_submit=True, border=False), widgets.row():
        label = "Or join on your own phone, press “I am the teacher”, and type its number"
        st.text_input(label, key="pairing number", autocomplete="off")
        widgets.button("Pair", pair, widget=st.form_submit_button)
    with widgets.row():
        widgets.button("Approve all without reading", partial(desk.approve_unread, room))
        if paired := room.phones(Role.TEACHER):
            widgets.button(f"Unpair {quantity(len(paired), 'phone')}", partial(joining.unpair_all, room), "unpair")


def lock_toggle(room: Room) -> None:
    toggle = partial(st.toggle, "Lock", help="No new phone can join. Those that have joined carry on.")
    widgets.bind(f"lock {room.is_locked}", room.is_locked, room.lock, toggle, value=room.is_locked)


def keeping_note() -> str:
    if store().is_on_disk:
        return f"The server keeps the room until you delete it, or it goes unopened for {store().limits.days} days."
    return "This server keeps rooms in memory only, so a restart ends them."


def download_and_delete(visit: Visit, room: Room) -> None:
    def delete() -> None:
        room.delete()
        visit.let_go_of_missing_texts()

    download = partial(widgets.current_session().download, "room/corpus", sentences.FILE_NAME, visit.settings)
    widgets.button("Download the class's sentences", download)
    st.caption(f"{keeping_note()} Deleting it erases its sentences and votes, and links to them stop working.")
    with st.expander("Delete the room"):
        widgets.button("Delete for good", delete, "delete room", type="primary")
