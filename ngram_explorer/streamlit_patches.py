"""All that reaches past Streamlit's public API, with streamlit_patches.js and .css, and streamlit_icons.css.

requirements.txt allows only the versions of Streamlit on which tests/browser/test_patches.py has passed.
"""

import gc
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli

SCRIPT, STYLES = (Path(__file__).with_suffix(ending).read_text(encoding="utf-8") for ending in (".js", ".css"))
_ICONS = Path(__file__).with_name("streamlit_icons.css").read_bytes()
_ICON_FONT = b"font-family:Material Symbols Rounded;"


def send_without_delay() -> None:
    """Streamlit's socket leaves Nagle's algorithm on, which holds every frame and rerun back by 40 ms.

    Streamlit offers no handle on that socket, so it is looked for. Connections inherit the option from it.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def watch_for_stop() -> Callable[[], bool]:
    """Tells whether this run's tab has closed or started another run. Streamlit acts on that only in an `st` call."""
    context = get_script_run_ctx()
    requests = context.script_requests if context else None
    return lambda: requests is not None and requests._state.name == "STOP"


def sparing_the_icon_font(stylesheet: bytes) -> bytes:
    """Streamlit fetches 375 KB of icons for every first visit, by asking the font for a space. Give it none."""
    if _ICON_FONT not in stylesheet:
        return stylesheet
    return stylesheet.replace(_ICON_FONT, _ICON_FONT + b"unicode-range:U+21-7E;") + _ICONS


def run_command(arguments: list[str], name: str) -> None:
    """The `streamlit` command, in this process. `App.run` would not read the configuration beside app.py."""
    cli.main(arguments, prog_name=name)
