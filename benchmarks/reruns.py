"""Python's share of every view: its first visit, each slider's frame, and each control that does not recount."""

import asyncio
from pathlib import Path

import numpy as np

from benchmarks.harness import Server, serve
from benchmarks.visitor import PAGES, visit

# What the other controls change. Each is tried on every view, and then undone.
CONTROLS: list[tuple[str, object, object]] = [
    ("seed", 2, 1),
    ("method", "kneser-ney", "add-alpha"),
    ("loss_in", "bits", "nats"),
    ("after", "the", ""),
    ("prompt", "The", ""),
    ("find_rows", "the", ""),
    ("shade", "log", "probability"),
    ("size", 60, 24),
    ("step", 20, 0),
    ("sentence", "It was a dark night.", ""),
]


def corpora(texts: dict[str, Path]) -> list[str]:
    keys = ["lesson", *(f"file:{name}.txt" for name in ("alice", "war-and-peace", "gcide") if name in texts)]
    return [f"corpus={key}&unit={unit}" for key in keys for unit in ("char", "word")]


def summarise(title: str, seconds: dict[str, float]) -> None:
    slowest = sorted(seconds, key=seconds.__getitem__, reverse=True)[:4]
    median, p90 = 1000 * np.quantile(list(seconds.values()), [0.5, 0.9])
    worst = ", ".join(f"{name} {1000 * seconds[name]:.0f}" for name in slowest)
    print(
        f"  {title:<12} {len(seconds):3} timed  median {median:5.0f} ms  p90 {p90:5.0f} ms  slowest: {worst}",
        flush=True,
    )


async def tour(server: Server, query: str) -> None:
    visits, frames, controls = {}, {}, {}
    for page, view in ((page, view) for page, views in PAGES.items() for view in views):
        name = view or page or "playground"
        async with visit(server) as visitor:
            visits[name] = await visitor.open(page, f"{query}&view={view}")
            for slider in visitor.panel.get("sliders", []):
                moved = {slider["setting"]: slider["stops"][len(slider["stops"]) // 3]}
                frames[f"{name}/{slider['setting']}"] = await visitor.frame(moved)
                controls[f"{name}/{slider['setting']}"] = await visitor.change(moved)
            for setting, value, usual in CONTROLS if visitor.panel else []:
                controls[f"{name}/{setting}"] = await visitor.change({setting: value})
                await visitor.change({setting: usual})
            if visitor.errors:
                raise SystemExit(f"{name} failed with {query}")
    print(query)
    for title, seconds in (("first visits", visits), ("frames", frames), ("controls", controls)):
        summarise(title, seconds)


def run(texts: dict[str, Path]) -> None:
    by_subwords = ["corpus=file:war-and-peace.txt&unit=subword"] if "war-and-peace" in texts else []
    for query in [*corpora(texts), *by_subwords]:
        with serve(environment={"NGRAM_CORPORA": str(texts["alice"].parent)}) as server:
            asyncio.run(tour(server, query))
