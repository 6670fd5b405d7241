"""Visitors with large texts of their own, and one who asks for more than the server has."""

import asyncio
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.harness import Server, serve
from benchmarks.load import room
from benchmarks.visitor import Visitor, visit

BOOKS, BOOK_BYTES = 14, 3_000_000
CAP = 3 * 2**30  # the default budget is half of it
CAPPED = ("prlimit", f"--data={CAP}", sys.executable, "-m", "streamlit", "run", "app.py")
GREEDY = "v=2&order=10&method=kneser-ney&corpus=file:"
PAGES = (("", ""), ("context", ""), ("context", "cost"), ("evaluate", "learning"), ("evaluate", ""), ("generate", ""))


def write_texts(folder: Path, dictionary: str) -> None:
    for number in range(BOOKS):
        start = number * (len(dictionary) - BOOK_BYTES) // BOOKS
        (folder / f"book-{number}.txt").write_text(dictionary[start : start + BOOK_BYTES])
    (folder / "40mb.txt").write_text(dictionary)
    (folder / "50mb.txt").write_text(dictionary + dictionary[: 12 * 10**6].swapcase())
    words = [f"{number:x}".translate(str.maketrans("0123456789", "ghijklmnop")) for number in range(10**6)]
    random.Random(0).shuffle(words)
    (folder / "distinct.txt").write_text("\n".join(" ".join(words[at : at + 20]) for at in range(0, len(words), 20)))


@contextmanager
def peak_memory(server: Server) -> Iterator[None]:
    done, peak = threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.05):
            peak[0] = max(peak[0], server.memory)

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    print(f"  The server's memory peaked at {peak[0] / 2**20:,.0f} MB.", flush=True)


def outcome(visitor: Visitor) -> str:
    return "an error" if visitor.errors else visitor.message or "drawn"


async def side_by_side(server: Server, title: str, page: str, queries: list[str]) -> None:
    """Each opens a text of their own. Then each asks for a new frame every half second."""
    frames: list[float] = []
    opened = asyncio.Barrier(len(queries))

    async def student(number: int, query: str) -> str:
        choose = random.Random(number)
        async with visit(server) as visitor:
            await visitor.open(page, f"v=2&seed={number}&{query}")
            await opened.wait()
            await asyncio.sleep(choose.uniform(0, 0.5))
            for _ in range(20 if visitor.panel else 0):
                slider = choose.choice(visitor.panel["sliders"])
                frames.append(await visitor.frame({slider["setting"]: choose.choice(slider["stops"])}))
                await asyncio.sleep(max(0, 0.5 - frames[-1]))
            return outcome(visitor)

    outcomes = await asyncio.gather(*(student(*each) for each in enumerate(queries)))
    median, p95 = (1000 * each for each in (statistics.median(frames), statistics.quantiles(frames, n=20)[-1]))
    print(f"{title}: a frame takes {median:.0f} ms, and {p95:.0f} ms at p95. {sorted(set(outcomes))}", flush=True)


async def greedy(server: Server) -> None:
    for text in ("50mb.txt&unit=char", "distinct.txt"):
        async with visit(server, "greedy") as visitor:
            print(f"  {text} at order 2: {await visitor.open('', f'v=2&corpus=file:{text}'):.1f} s, {outcome(visitor)}")
        for page, view in PAGES:
            async with visit(server, "greedy") as visitor:
                seconds = await visitor.open(page, f"{GREEDY}{text}&view={view}")
                print(f"    order 10, /{page} {view}: {seconds:.1f} s, {outcome(visitor)}", flush=True)


async def leaving(server: Server) -> None:
    async with visit(server) as visitor:
        await visitor.open("", "v=2&corpus=file:50mb.txt&unit=char")
    async with visit(server) as visitor:
        with suppress(TimeoutError):
            await asyncio.wait_for(visitor.open("context", f"{GREEDY}50mb.txt&unit=char&view=cost"), 1)
    process, left = psutil.Process(server.process.pid), time.perf_counter()
    while process.cpu_percent(0.25) > 20:
        pass
    print(f"Counting 50 MB to order 10 went on for {time.perf_counter() - left:.1f} s after its visitor had left.")


def run(texts: dict[str, Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_texts(Path(folder), texts["gcide"].read_text())
        environment = {"NGRAM_CORPORA": folder}
        books = [f"corpus=file:book-{number}.txt&unit={('word', 'char')[number % 2]}" for number in range(BOOKS)]
        large = ["corpus=file:40mb.txt&order=3", "corpus=file:40mb.txt&unit=char&order=6"]
        with serve(environment=environment) as server, peak_memory(server):
            asyncio.run(side_by_side(server, f"{BOOKS} visitors on Context with a book each", "context", books))
        with serve(environment=environment) as server, peak_memory(server):
            asyncio.run(side_by_side(server, "Two visitors with different 40 MB models", "", large))
        with serve(environment=environment) as server:
            asyncio.run(leaving(server))
        print(f"Under a cap of {CAP / 2**30:g} GB:")
        with serve(CAPPED, environment) as server, peak_memory(server):
            asyncio.run(side_by_side(server, "Two visitors with different 40 MB models", "", large))
        with serve(CAPPED, environment) as server, peak_memory(server):
            title, queries = "30 visitors beside one who asks for too much", ["corpus=stories", "corpus=names"]
            room(server, 30, 40, title, queries=queries, meanwhile=lambda: asyncio.run(greedy(server)))
