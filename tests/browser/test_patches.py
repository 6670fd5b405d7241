"""Each thing that reaches past Streamlit's public API. Run these before allowing another version."""

import re
import socket
import sys
from importlib.metadata import version
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, serve
from ngram_explorer import streamlit_patches

# Tells whether the server's end of this very connection has Nagle's algorithm off.
PROBED_APP = """
import psutil, socket, sys
sys.path.insert(0, {root!r})
import streamlit as st
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from ngram_explorer import server

def probe(request):
    (ours,) = (each for each in psutil.Process().net_connections() if each.raddr[1:] == (request.client.port,))
    with socket.fromfd(ours.fd, ours.family, ours.type) as copy:
        return PlainTextResponse(f"nodelay={{copy.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)}}")

def main():
    pass

app = st.App(main, routes=[Route("/probe", probe)], lifespan=server.lifespan)
"""

WAITING_APP = """
import sys, time
sys.path.insert(0, {root!r})
import streamlit as st
from ngram_explorer import streamlit_patches

heard = st.cache_resource(lambda: dict(runs=0, stopped=0))()
heard["runs"] += 1
if heard["runs"] == 1:
    st.text("runs that have heard: 0")
    has_stopped = streamlit_patches.watch_for_stop()
    while not has_stopped():
        time.sleep(0.01)
    heard["stopped"] += 1
else:
    while not heard["stopped"]:
        time.sleep(0.01)
    st.text("runs that have heard: 1")
"""


def test_the_allowed_streamlit_is_the_one_that_is_tested():
    assert f"streamlit=={version('streamlit')} " in (ROOT / "requirements.txt").read_text()


@pytest.mark.parametrize("has_uvloop", [True, False])
def test_connections_send_without_delay(tmp_path, has_uvloop):
    if not has_uvloop:  # as on Windows
        (tmp_path / "uvloop.py").write_text("raise ImportError")
    (tmp_path / "probed.py").write_text(PROBED_APP.format(root=str(ROOT)))
    command = (sys.executable, "-m", "streamlit", "run", tmp_path / "probed.py", "--server.address=127.0.0.1")
    with serve(command, {"PYTHONPATH": str(tmp_path)}) as server:
        answers = []
        for _ in range(2):  # the first may have connected before the server had started up
            with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
                connection.sendall(b"GET /probe HTTP/1.0\r\n\r\n")
                answers.append(connection.makefile("rb").read())
    assert answers[1].endswith(b"nodelay=1")


def test_a_run_hears_that_its_tab_has_gone(new_tab, tmp_path):
    (tmp_path / "waiting.py").write_text(WAITING_APP.format(root=str(ROOT)))
    command = (sys.executable, "-m", "streamlit", "run", tmp_path / "waiting.py", "--server.address=127.0.0.1")
    with serve(command) as app:
        page = new_tab().page
        page.goto(app.url)
        expect(page.get_by_text("runs that have heard: 0")).to_be_visible()
        page.reload()
        expect(page.get_by_text("runs that have heard: 1")).to_be_visible()


def test_settings_add_nothing_to_the_history(tab):
    tab.open("?corpus=lesson")
    length = tab.page.evaluate("history.length")
    tab.type("order", 3)
    assert tab.page.evaluate("history.length") == length
    tab.go_to("Corpus")
    assert tab.page.evaluate("history.length") == length + 1


def test_reconnecting_asks_for_a_rerun(tab):
    connections = []
    tab.page.route_web_socket("**/stream", lambda route: connections.append((route, route.connect_to_server())))
    tab.open("?corpus=lesson")
    for end in connections[0]:
        end.close()
    tab.page.wait_for_function("livePost.receipt.handled > 0")
    assert len(connections) > 1


def test_every_element_that_the_styles_name_exists(tab):
    wanted, found = set(re.findall(r'data-testid="(\w+)"', streamlit_patches.STYLES)), set()
    tab.page.add_init_script("""window.seenIds = new Set();
      const note = (each) => seenIds.add(each.dataset.testid);
      new MutationObserver(() => document.querySelectorAll('[data-testid]').forEach(note))
        .observe(document, { childList: true, subtree: true })""")
    for path in ("context?corpus=python&split_seed=5&method=kneser-ney&raw_samples=0", "lessons?lesson=counting"):
        tab.open(path)
        found |= set(tab.page.evaluate("[...seenIds]"))
    assert wanted - {"stSpinner"} <= found
    expect(tab.page.locator(".st-key-post")).to_be_hidden()
