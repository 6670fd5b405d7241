"""A room of visitors on a server started here, on loopback. Each changes a control every two seconds."""

import asyncio
import random
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from benchmarks.harness import PROJECTOR, Server, chromium, serve, settle
from benchmarks.visitor import PAGES, Visitor, visit

PAUSE = 2.0
CORPORA = ("stories", "stories", "names", "lesson", "file:alice.txt")


async def act(visitor: Visitor, choose: random.Random) -> float:
    """Half of the time a slider, with a frame on the way. Otherwise another model, seed, view or page."""
    kind = choose.random()
    if kind < 0.15 or not visitor.panel:
        return await visitor.open(choose.choice(list(PAGES)))
    if kind < 0.65 and visitor.panel["sliders"]:
        slider = choose.choice(visitor.panel["sliders"])
        moved = {slider["setting"]: choose.choice(slider["stops"])}
        await visitor.frame(moved)
        return await visitor.change(moved)
    options: dict[str, list[object]] = {
        "view": list(PAGES[visitor.page]),
        "order": [1, 2, 3, 4, 5],
        "seed": list(range(1000)),
        "unit": ["char", "word"],
        "method": ["add-alpha", "add-alpha", "kneser-ney", "jelinek-mercer"],
    }
    name = choose.choice(list(options))
    return await visitor.change({name: choose.choice(options[name])})


async def student(server: Server, name: str, seconds: float, delays: list[float]) -> int:
    choose, end = random.Random(name), time.monotonic() + seconds
    await asyncio.sleep(choose.uniform(0, PAUSE))
    async with visit(server) as visitor:
        await visitor.open("", f"corpus={choose.choice(CORPORA)}")
        while time.monotonic() < end:
            delays.append(delay := await act(visitor, choose))
            await asyncio.sleep(max(0, PAUSE - delay))
        return visitor.errors


def room(
    server: Server, visitors: int, seconds: float, title: str, meanwhile: Callable[[], None] = lambda: None
) -> None:
    async def everyone() -> list[int]:
        students = asyncio.gather(
            *(student(server, f"{title} {number}", seconds, delays) for number in range(visitors))
        )
        return (await asyncio.gather(students, asyncio.to_thread(meanwhile)))[0]

    delays: list[float] = []
    errors = sum(asyncio.run(everyone()))
    median, p95, worst = 1000 * np.quantile(delays, [0.5, 0.95, 1])
    memory = psutil.Process(server.process.pid).memory_info().rss / 2**20
    print(
        f"{title:<44} {len(delays):5} reruns  median {median:5.0f} ms  p95 {p95:5.0f} "
        f"ms  worst {worst:5.0f} ms  {errors} errors  {memory:.0f} MB",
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
    with serve(environment=environment) as server:
        room(server, 30, 60, "30 visitors, from a cold start")
        for name in ("war-and-peace", "gcide") if "gcide" in texts else ("war-and-peace",):
            room(server, 30, 30, f"30 visitors while one uploads {name}", lambda: upload(server, texts[name]))  # noqa: B023
        room(server, 100, 40, "100 visitors")
