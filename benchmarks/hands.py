"""Drags without a browser: hands.js runs the app's own frames.js, in the Node.js that comes with Playwright."""

import asyncio
import json
import random
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import playwright

from benchmarks.harness import ROOT
from benchmarks.visitor import Visitor

STOPS, SECONDS = 45, 2.3  # the slow ends of the movement stay within a stop, so it is seen to last 2 s
_RELEASE_SECONDS = 0.12  # as in live/panel.js


class Drag(NamedTuple):
    passed: int  # stops that the hand was seen at
    drawn: int  # frames that were drawn before it let go
    rerun: float  # seconds for the page to follow the release


class Hands:
    def __init__(self, node: asyncio.subprocess.Process) -> None:
        assert node.stdin and node.stdout
        self._orders, self._reports = node.stdin, node.stdout
        self._waiting: dict[int, asyncio.Future[dict[str, int]]] = {}

    async def drag(self, visitor: Visitor, slider: Mapping[str, Any], choose: random.Random) -> Drag:
        """Across most of the track, from one side or the other, and let go."""
        last = len(slider["stops"]) - 1
        length = min(last, STOPS + choose.randint(-4, 4))
        low = choose.randint(0, last - length)
        start, end = choose.sample([low, low + length], 2)
        report = await self._move(visitor, slider, start, end)
        visitor.errors += report["errors"]
        await asyncio.sleep(_RELEASE_SECONDS)
        rerun = await visitor.change({slider["setting"]: slider["stops"][end]})
        if visitor.panel:
            await self._move(visitor, slider, end, end)
        return Drag(report["passed"], report["drawn"], rerun)

    async def _move(self, visitor: Visitor, slider: Mapping[str, Any], start: int, end: int) -> dict[str, int]:
        order = {"visitor": id(visitor), "address": visitor.frames_address, "slider": slider, "seconds": SECONDS}
        report = self._waiting[id(visitor)] = asyncio.get_running_loop().create_future()
        self._orders.write(json.dumps(order | {"from": start, "to": end}).encode() + b"\n")
        return await asyncio.wait_for(report, 60)

    async def listen(self) -> None:
        async for line in self._reports:
            report = json.loads(line)
            self._waiting.pop(report["visitor"]).set_result(report)


@asynccontextmanager
async def hands() -> AsyncIterator[Hands]:
    node = await asyncio.create_subprocess_exec(
        Path(playwright.__file__).with_name("driver") / "node",
        Path(__file__).with_suffix(".js"),
        ROOT / "ngram_explorer/live/frames.js",
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
    )
    listening = asyncio.create_task((all_hands := Hands(node)).listen())
    try:
        yield all_hands
    finally:
        node.kill()
        await asyncio.gather(node.wait(), listening)
