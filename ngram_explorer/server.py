"""What the app adds to Streamlit's server."""

import gc
import importlib
import math
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.routing import Route

import lm
from ngram_explorer import opening
from ngram_explorer.live import frames
from ngram_explorer.storage import corpora


def routes() -> list[Route]:
    return frames.routes(st.get_option("server.baseUrlPath"))


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # By default an upload over 1 MB passes through a temporary file. Streamlit's size limit still applies.
    MultiPartParser.spool_max_size = math.inf  # type: ignore[assignment]
    _send_without_delay()
    _warm_up()
    gc.freeze()  # spare every later collection a walk through the imported modules
    opening.open_browser()
    yield


def _send_without_delay() -> None:
    """Streamlit's socket leaves Nagle's algorithm on, which holds every frame and rerun back by 40 ms.

    Streamlit offers no handle on that socket, so it is looked for. Connections inherit the option from it.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _warm_up() -> None:
    """Load now what a class arriving all at once would otherwise queue for."""
    for module in ("ngram_explorer.views.catalogue", "ngram_explorer.exports.report", "scipy.special"):
        importlib.import_module(module)
    lm.fit(corpora.lesson_test_sentences(), unit="word")
    frames.compressed_plotly()
