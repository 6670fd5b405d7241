"""A room of 300 phones on a server started here, on loopback, with the teacher's page open in Chromium.

Each phone makes the requests that the join page makes. Its delay runs from sending its vote to the first paint of the
projector that counts as many votes as had been sent by then.
"""

import asyncio
import json
import random
import re
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Page

from benchmarks.harness import PROJECTOR, chromium, serve, settle
from ngram_explorer.storage.store import FILE_NAME

PHONES, SECONDS = 300, 5.0
_REPEATING = 10  # one phone in so many sends its vote twice, as after a lost reply
_NOTE_PAINTS = """(selector) => {
  window.paints = [];
  window.watch?.disconnect();
  window.watch = new MutationObserver(() => {
    const count = parseInt(document.querySelector(selector)?.textContent);
    if (count !== window.noted) requestAnimationFrame(() => setTimeout(() => paints.push([Date.now() / 1000, count])));
    window.noted = count;
  });
  watch.observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


class Phone:
    def __init__(self, url: str, code: str) -> None:
        self.address, self.code, self.cookie = urlsplit(url), code, ""
        self.screen: list[dict[str, Any]] = []

    async def ask(self, path: str, message: object = None, accept: str = "*/*") -> bytes:
        body = b"" if message is None else json.dumps(message).encode()
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.0\r\nHost: {self.address.netloc}\r\nAccept: {accept}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        reader, writer = await asyncio.open_connection(self.address.hostname, self.address.port)
        with closing(writer):
            writer.write(head.encode() + body)
            headers, _, reply = (await reader.read()).partition(b"\r\n\r\n")
        if not headers.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(reply.decode())
        if cookie := re.search(r"ngram_visitor=[\w-]+", headers.decode()):
            self.cookie = cookie[0]
        return reply

    async def join(self) -> int:
        """Returns the size of the page."""
        page = await self.ask("/join", accept="text/html")
        await self.ask("/join/send", {"do": "enter", "text": self.code})
        return len(page)

    async def listen(self) -> None:
        seen = ""
        while True:
            if reply := await self.ask(f"/join/screen?code={self.code}&seen={seen}"):
                seen, self.screen = json.loads(reply).values()

    @property
    def box(self) -> dict[str, Any] | None:
        return next((block["message"] for block in self.screen if block["kind"] == "Box"), None)


async def _vote(phones: Sequence[Phone], answers: Sequence[str]) -> list[float]:
    """Each at a random moment. Returns when each was sent."""

    async def vote(phone: Phone, answer: str, delay: float, times: int) -> float:
        await asyncio.sleep(delay)
        sent, message = time.time(), {**(phone.box or {}), "text": answer}
        for _ in range(times):
            await phone.ask(f"/join/send?code={phone.code}", message)
        return sent

    listening = asyncio.gather(*(phone.listen() for phone in phones))
    while not all(phone.box for phone in phones):
        await asyncio.sleep(0.05)
    moments = random.Random(0)
    sent = await asyncio.gather(
        *(
            vote(phone, answer, moments.uniform(0, SECONDS), 1 if at % _REPEATING else 2)
            for at, (phone, answer) in enumerate(zip(phones, answers, strict=True))
        )
    )
    await asyncio.sleep(1)
    listening.cancel()
    with suppress(asyncio.CancelledError):
        await listening
    return sent


def _in_a_thread(work: Callable[[], Any]) -> Any:
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lambda: asyncio.run(work())).result()


def _round(title: str, page: Page, counter: str, phones: Sequence[Phone], options: Sequence[str], store: Path) -> None:
    answers = random.Random(1).choices(options, k=len(phones))
    for phone in phones:
        phone.screen = []
    page.evaluate(_NOTE_PAINTS, counter)
    sent = sorted(_in_a_thread(lambda: _vote(phones, answers)))
    page.wait_for_function("all => paints.some(([, count]) => count >= all)", arg=len(phones))
    paints = page.evaluate("paints")
    delays = [min(at for at, count in paints if count >= rank) - moment for rank, moment in enumerate(sent, start=1)]
    with closing(sqlite3.connect(store / FILE_NAME)) as database:
        rows = database.execute("SELECT answer FROM votes WHERE poll = (SELECT max(id) FROM polls)")
        kept = Counter(answer for (answer,) in rows)
    lost, extra = (Counter(answers) - kept).total(), (kept - Counter(answers)).total()
    median, p95, worst = 1000 * np.quantile(delays, [0.5, 0.95, 1])
    print(
        f"{title:<28} {len(sent)} votes in {sent[-1] - sent[0]:.1f} s  {lost} lost  {extra} counted twice  "
        f"projector shows {paints[-1][1]}  median {median:4.0f} ms  p95 {p95:4.0f} ms  worst {worst:4.0f} ms",
        flush=True,
    )


def run(texts: dict[str, Path]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(environment={"NGRAM_STORE": folder}) as server,
        chromium() as browser,
    ):
        page, store = browser.new_page(viewport=PROJECTOR), Path(folder)
        page.goto(f"{server.url}/room")
        page.get_by_role("button", name="Start a room").click()
        page.get_by_role("radio", name="Guess").click()
        page.get_by_text("Round 1 of").wait_for()
        settle(page)
        with closing(sqlite3.connect(store / FILE_NAME)) as database:
            (code,) = database.execute("SELECT code FROM rooms").fetchone()
        phones, started = [Phone(server.url, code) for _ in range(PHONES)], time.perf_counter()

        async def everyone_joins() -> list[int]:
            return await asyncio.gather(*(phone.join() for phone in phones))

        size = max(_in_a_thread(everyone_joins))
        seconds = time.perf_counter() - started
        print(f"{PHONES} phones at one address joined in {seconds:.1f} s. The page is {size:,} bytes.")
        _round("Guess, the count of votes", page, ".room-counts b", phones, ["the", "a", "and", "was", "zebra"], store)

        page.goto(f"{server.url}/lessons?v=2&lesson=probabilities&lesson_step=2")
        page.get_by_role("button", name="Ask the phones").click()
        page.get_by_role("button", name="Show the class's answers").click()
        page.locator("[data-cell=answers]").wait_for()
        settle(page)
        estimates = [f"{hundredths / 100:g}" for hundredths in range(30, 90)]
        _round("Predict, the live chart", page, "[data-cell=answers] .readouts b", phones, estimates, store)
