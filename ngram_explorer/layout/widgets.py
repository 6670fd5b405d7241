"""Streamlit widgets that show a setting and change it.

After a restart or a long disconnection the session is new, but the browser's widgets are not. Streamlit calls no
callback then, so in a new session each widget's value is compared with the address instead.
"""

import html
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lm.errors import InputError
from ngram_explorer.live.session import Session
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import limits, longest
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.controls import Control, Entry, More, Segments, Select, TextBox, Toggle, WholeNumber
from ngram_explorer.visit import Holder, Visit

_PREFIX = "set-"


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session(Visit(Visitor.of(st.context.cookies)))
    return st.session_state.session


def row(key: str | None = None) -> DeltaGenerator:
    """One whose key starts with "bar" is fitted to a phone and to a low projector."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=key, gap="xsmall")


def message(text: str, *, is_error: bool = False) -> None:
    """Streamlit's own messages are Markdown, which would interpret people's text."""
    st.html(f'<p class="message" role="{"alert" if is_error else "status"}">{html.escape(text)}</p>')


def forget() -> None:
    """On a new page the browser has new widgets, which must be told their values again."""
    for key in [key for key in st.session_state if str(key).startswith(_PREFIX)]:
        del st.session_state[key]


def bind(key: str, value: Any, change: Callable[[Any], None], widget: Callable[..., Any], /, **start: Any) -> str:
    """Draw a widget that shows `value`, which `start` gives in the widget's own terms.

    If what it holds has been refused, that stays in it, and the reason is returned.
    """
    key, state = _PREFIX + key, st.session_state
    refusals: dict[str, tuple[Any, str]] = state.setdefault("refusals", {})

    def on_change() -> None:
        refusals.pop(key, None)
        try:
            change(state[key])
        except InputError as error:
            refusals[key] = value, str(error)

    if key not in state and current_session().is_new:
        if widget(key=key, on_change=on_change, **start) != value:
            on_change()
            st.rerun()
        return ""
    if key in state and key in refusals and refusals[key][0] == value:
        widget(key=key, on_change=on_change, **start)
        return refusals[key][1]
    refusals.pop(key, None)
    if key not in state or state[key] != value:
        state[key] = value
    widget(key=key, on_change=on_change, **start)  # a widget that loads after a second rerun has only `start`
    return ""


def button(label: str, act: Callable[[], object], key: str = "", widget: Any = None, **more: Any) -> None:
    """`act` runs after any value that was typed before the press, and before the page is drawn."""
    key, session = key or label, current_session()
    is_unknown = session.is_new and key not in st.session_state
    if (widget or st.button)(label, key=key, on_click=session.pressed.append, args=[act], **more) and is_unknown:
        session.pressed.append(act)
        st.rerun()


def repeating_button(label: str, act: Callable[[], object], **more: Any) -> None:
    """Streamlit takes quick presses for one on a busy server, so live/post.js carries these, and each counts."""
    current_session().repeating[label] = act
    st.button(label, key=f"repeating-{label}", **more)


def draw_all(holder: Holder, controls: Iterable[Control]) -> None:
    """Nothing is drawn below a box whose text was refused, as it would answer another question."""
    refusals = [draw(holder, control) for control in controls]
    for refusal in filter(None, refusals):
        raise InputError(refusal)


def draw(holder: Holder, control: Control, prefix: str = "", **more: Any) -> str:
    """Returns the reason if what the control holds has been refused."""
    if isinstance(control, More):
        with st.popover("More", key="more controls"):
            draw_all(holder, control.controls)
        return ""
    if isinstance(control, Entry):
        _entry(holder, control)
        return ""
    name, label, value = control.setting, control.label, holder.settings[control.setting]
    arguments: list[Any] = []
    start: dict[str, Any] = {"value": value}
    widget: Any
    match control:
        case Select():
            options = {**control.options, value: control.options.get(value, str(value))}
            widget, arguments, start = st.selectbox, [list(options)], {"index": list(options).index(value)}
            more |= {"format_func": options.__getitem__, "width": control.width or "stretch", "help": control.help}
        case Segments():
            value = value if value in control.options else next(iter(control.options))
            widget, arguments, start = st.segmented_control, [list(control.options)], {"default": value}
            more |= {"format_func": control.options.__getitem__, "required": True}
        case WholeNumber():
            widget, arguments = st.number_input, list(map(int, limits(name)))
            more |= {"width": control.width, "help": control.help}
        case TextBox():
            widget = st.text_input  # with max_chars, it would drop a longer paste without a word
            more |= {"width": control.width or "stretch", "placeholder": control.placeholder, "autocomplete": "off"}
        case Toggle():
            widget = st.toggle
            more |= {"help": control.help}

    def change(new: Any) -> None:
        if isinstance(control, TextBox) and len(new) > longest(name):
            raise InputError(
                f"“{label}” takes up to {longest(name):,} characters, and that is {len(new):,}. Shorten it."
            )
        holder.change({name: new})

    return bind(prefix + name, value, change, lambda **given: widget(label, *arguments, **more, **given), **start)


def _entry(holder: Holder, entry: Entry) -> None:
    session = current_session()

    def submit() -> None:
        holder.change(entry.submit(Experiment(holder.settings, session.visit.visitor), st.session_state["entry"]))

    form = st.form("entry form", clear_on_submit=True, border=False, width=250)
    with form, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.text_input(entry.label, key="entry", autocomplete="off")
        button(entry.button, submit, widget=st.form_submit_button, disabled=entry.disabled)
