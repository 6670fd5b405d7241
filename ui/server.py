"""What the app adds to Streamlit's server."""

import gc
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.routing import Route

from ui.live import frames


def routes() -> list[Route]:
    return frames.routes(st.get_option("server.baseUrlPath"))


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # By default an upload over 1 MB passes through a temporary file. Streamlit's size limit still applies.
    MultiPartParser.spool_max_size = math.inf  # type: ignore[assignment]
    gc.freeze()  # spare every later collection a walk through the imported modules
    yield
