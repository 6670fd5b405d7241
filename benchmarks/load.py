"""A room of visitors on a server started here, on loopback. Each has a seed of their own, and their drags are real."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.hands import Hands, hands
from benchmarks.harness import PROJECTOR, Server, chromium, serve, settle
from benchmarks.visitor import PAGES, Visitor, visit

PAUSE = 2.0
CORPORA = tuple(f"corpus={key}" for key in ("stories", "stories", "names", "lesson", "file:alice.txt"))
DRAGGED = ("corpus=stories", "corpus=names", "unit=char&order=4", "corpus=file:war-and-peace.txt&order=3")


@dataclass
class Class:
    hands: Hands
    reruns: list[float] = field(default_factory=list)
    drags: list[tuple[int, int]] = field(default_factory=list)  # frames drawn, and stops passed

    async def drag(self, visitor: Visitor, choose: random.Random) -> None:
        drag = await self.hands.drag(visitor, choose.choice(visitor.panel["sliders"]), choose)
        self.reruns.append(drag.rerun)
        self.drags.append((drag.drawn, drag.passed))

    async def explore(self, visitor: Visitor, choose: random.Random) -> None:
        """Half of the time a drag. Otherwise another model, seed, view or page. Then a look at the result."""
        options: dict[str, list[object]] = {
            "view": list(PAGES[visitor.page]),
            "order": [1, 2, 3, 4, 5],
            "seed": list(range(1000)),
            "unit": ["char", "word"],
            "method": ["add-alpha", "add-alpha", "kneser-ney", "jelinek-mercer"],
        }
        kind, name = choose.random(), choose.choice(list(options))
        if kind < 0.15 or not visitor.panel:
            self.reruns.append(await visitor.open(choose.choice(list(PAGES))))
        elif kind < 0.65 and visitor.panel["sliders"]:
            await self.drag(visitor, choose)
        else:
            self.reruns.append(await visitor.change({name: choose.choice(options[name])}))
        await asyncio.sleep(max(0, PAUSE - self.reruns[-1]))


def room(
    server: Server,
    visitors: int,
    seconds: float,
    title: str,
    act: Callable[[Class, Visitor, random.Random], Awaitable[None]] = Class.explore,
    queries: Sequence[str] = CORPORA,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    async def student(class_: Class, number: int) -> int:
        choose, end = random.Random(f"{title} {number}"), time.monotonic() + seconds
        await asyncio.sleep(choose.uniform(0, PAUSE))
        async with visit(server) as visitor:
            await visitor.open("", f"v=2&seed={choose.randrange(10**6)}&{choose.choice(queries)}")
            while time.monotonic() < end:
                await act(class_, visitor, choose)
            return visitor.errors

    async def everyone() -> tuple[Class, int]:
        async with hands() as all_hands:
            class_ = Class(all_hands)
            students = asyncio.gather(*(student(class_, number) for number in range(visitors)))
            errors, _ = await asyncio.gather(students, asyncio.to_thread(meanwhile))
            return class_, sum(errors)

    class_, errors = asyncio.run(everyone())
    median, p95, worst = 1000 * np.quantile(class_.reruns, [0.5, 0.95, 1])
    drawn, passed = np.array(class_.drags).T
    memory = server.memory / 2**20
    print(
        f"{title}\n  {len(class_.reruns):5} reruns  median {median:.0f} ms  p95 {p95:.0f} ms  worst {worst:.0f} ms"
        f"  {errors} errors  {memory:.0f} MB\n  {len(drawn):5} drags   median {np.median(drawn):.0f} frames of "
        f"{np.median(passed):.0f}, and {np.quantile(drawn, 0.1):.0f} or fewer in the worst tenth",
        flush=True,
    )


def upload(server: Server, path: Path) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(server.url)
        settle(page)
        page.get_by_role("button", name="Upload").click()
        started = time.perf_counter()
        page.locator("input[type=file]").set_input_files(path)
        page.wait_for_url("**corpus=upload*", timeout=300_000)
        settle(page)
        print(f"{path.name} went from upload to a drawn Playground in {time.perf_counter() - started:.1f} s")


def run(texts: dict[str, Path]) -> None:
    environment = {"NGRAM_CORPORA": str(texts["alice"].parent)}
    with serve(environment=environment) as server:
        upload(server, texts["war-and-peace"])
    for query in DRAGGED:
        with serve(environment=environment) as server:
            room(server, 30, 15, f"30 visitors dragging without a pause, on {query}", Class.drag, [query])
    with serve(environment=environment) as server:
        room(server, 30, 60, "30 visitors, from a cold start")
        for name in ("war-and-peace", "gcide") if "gcide" in texts else ("war-and-peace",):
            room(
                server, 30, 30, f"30 visitors while one uploads {name}", meanwhile=partial(upload, server, texts[name])
            )
        for visitors in (60, 100):
            room(server, visitors, 40, f"{visitors} visitors")
