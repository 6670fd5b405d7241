"""A visitor without a browser: it speaks Streamlit's protocol, so that a hundred fit on one machine."""

import asyncio
import html
import json
import re
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server
from ngram_explorer.storage.visitors import COOKIE
from ngram_explorer.views import catalogue

_ADDRESSES = {"Playground": "", "Report and worksheet": "report"}
# Each page's address, and its views.
PAGES: dict[str, tuple[str, ...]] = {
    _ADDRESSES.get(title, title.lower().replace(" ", "_")): tuple(view.name for view in views)
    for title, views in catalogue.PAGES.items()
}


class Visitor:
    def __init__(self, server: Server, socket: ClientConnection, cookie: str) -> None:
        self.address, self.socket, self.cookie = urlsplit(server.url), socket, cookie
        self.page, self.query, self.inbox_id = "", "", ""
        self.panel: dict[str, Any] = {}
        self.receipt: dict[str, Any] = {}
        self.errors = self.sent = 0
        self.message = ""  # what the page says instead of drawing
        self._cached: dict[str, ForwardMsg] = {}  # large messages, which a browser too is sent only once

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.query = page, query
        return await self._rerun(BackMsg())

    async def change(self, changes: Mapping[str, object]) -> float:
        """Every control ends by changing settings and rerunning the page. This does so through the panel."""
        self.sent += 1
        message, asked = BackMsg(), {"number": self.sent, "view": self.panel["view"], "changes": changes}
        state = json.dumps({"messages": {"to": self.receipt["session"], "all": [asked]}})
        message.rerun_script.widget_states.widgets.add(id=self.inbox_id, json_value=state)
        seconds = await self._rerun(message)
        self.errors += self.receipt["handled"] != self.sent
        return seconds

    @property
    def frames_address(self) -> str:
        return f"{self.address.geturl()}/live/{self.panel['view']}/frames{self.panel['query'] or '?v=2'}"

    async def frame(self, moved: Mapping[str, float]) -> float:
        started = time.perf_counter()
        reader, writer = await asyncio.open_connection(self.address.hostname, self.address.port)
        path = f"{self.frames_address.removeprefix(self.address.geturl())}&moves={quote(json.dumps([moved]))}"
        writer.write(f"GET {path} HTTP/1.0\r\nHost: {self.address.netloc}\r\nCookie: {self.cookie}\r\n\r\n".encode())
        self.errors += not (await reader.read()).startswith(b"HTTP/1.1 200")
        writer.close()
        return time.perf_counter() - started

    async def _rerun(self, message: BackMsg) -> float:
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.cached_message_hashes.extend(self._cached)
        started, self.panel, self.message, cached, self._cached = time.perf_counter(), {}, "", self._cached, {}
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 600))
            reply = cached.get(reply.ref_hash, reply)
            if reply.metadata.cacheable:
                self._cached[reply.hash] = reply
            element = reply.delta.new_element
            self.errors += element.HasField("exception")
            if element.HasField("bidi_component"):
                self._note(element.bidi_component)
            elif said := re.match(r'<p class="message".*?>(.*)</p>', element.html.body):
                self.message = html.unescape(said[1])
            elif reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            elif reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return time.perf_counter() - started

    def _note(self, component: Any) -> None:
        if component.component_name == "live_panel":
            self.panel = json.loads(component.bytes)
        elif component.id.endswith("inbox"):
            self.inbox_id = component.id
        elif component.id.endswith("receipt"):
            self.receipt = json.loads(component.json or component.mixed.json)


@asynccontextmanager
async def visit(server: Server, name: str = "") -> AsyncIterator[Visitor]:
    address = server.url.replace("http", "ws", 1) + "/_stcore/stream"
    cookie = f"{COOKIE}={name.ljust(32, '-') if name else secrets.token_urlsafe(24)}"
    async with connect(
        address, additional_headers={"Cookie": cookie}, max_size=None, proxy=None, ping_interval=None, open_timeout=120
    ) as socket:
        yield Visitor(server, socket, cookie)
