"""A visitor without a browser: it speaks Streamlit's protocol, so that a hundred fit on one machine."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server

# Each page's address, and its views.
PAGES: dict[str, tuple[str, ...]] = {
    "": ("",),
    "corpus": ("",),
    "counts": ("table", "walk", "graph"),
    "generate": ("stepping", "several", "temperatures", "monte-carlo"),
    "evaluate": ("baselines", "tuning", "compare", "sentence", "surprises", "learning", "test"),
    "context": ("orders", "cost"),
    "smoothing": ("row", "ladder", "kneser-ney", "methods"),
    "truth_lab": ("truth", "truth-errors", "truth-scatter"),
    "guess": ("",),
    "who_wrote_it": ("",),
    "report": ("",),
}


class Visitor:
    def __init__(self, server: Server, socket: ClientConnection) -> None:
        self.address, self.socket = urlsplit(server.url), socket
        self.page, self.query, self.panel_id = "", "", ""
        self.panel: dict[str, Any] = {}
        self.errors = 0

    async def open(self, page: str, query: str | None = None) -> float:
        self.page, self.query = page, self.query if query is None else query
        return await self._rerun(BackMsg())

    async def change(self, changes: Mapping[str, object]) -> float:
        """Every control ends by changing settings and rerunning the page. This does so through the panel."""
        message, number = BackMsg(), time.perf_counter()
        state = json.dumps({"commit": {"id": number, "changes": changes}})
        message.rerun_script.widget_states.widgets.add(id=self.panel_id, json_value=state)
        seconds = await self._rerun(message)
        self.errors += bool(self.panel) and self.panel["acknowledged"] != number
        return seconds

    async def frame(self, moved: Mapping[str, float]) -> float:
        started = time.perf_counter()
        reader, writer = await asyncio.open_connection(self.address.hostname, self.address.port)
        path = f"/live/{self.panel['token']}/frame?moved={quote(json.dumps(moved))}"
        writer.write(f"GET {path} HTTP/1.0\r\nHost: {self.address.netloc}\r\n\r\n".encode())
        self.errors += not (await reader.read()).startswith(b"HTTP/1.1 200")
        writer.close()
        return time.perf_counter() - started

    async def _rerun(self, message: BackMsg) -> float:
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        started, self.panel = time.perf_counter(), {}
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 600))
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if element.HasField("bidi_component"):
                self.panel_id, self.panel = element.bidi_component.id, json.loads(element.bidi_component.bytes)
            elif reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            elif reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return time.perf_counter() - started


@asynccontextmanager
async def visit(server: Server) -> AsyncIterator[Visitor]:
    address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=120) as socket:
        yield Visitor(server, socket)
