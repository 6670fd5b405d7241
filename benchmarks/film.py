"""The Learning page in Chromium: from pressing Train to the first new picture, and to the end of the film."""

import time
from pathlib import Path

from benchmarks.harness import PROJECTOR, chromium, serve, settle

_CORPORA = ("stories", "file:war-and-peace.txt")


def run(texts: dict[str, Path]) -> None:
    with serve(environment={"NGRAM_CORPORA": str(texts["alice"].parent)}) as server, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        for query in (
            f"corpus={corpus}&unit={unit}&view={view}"
            for corpus in _CORPORA
            for unit in ("char", "word")
            for view in ("learned-table", "network")
        ):
            started = time.perf_counter()
            page.goto(f"{server.url}/learning?v=2&{query}")
            settle(page)
            pressed = time.perf_counter()
            page.get_by_role("button", name="Train", exact=True).click()
            page.wait_for_function(
                "cell => cell.innerText.includes('nudged')", arg=page.wait_for_selector("[data-cell=status]")
            )
            first = time.perf_counter()
            page.wait_for_url("**_step=*", timeout=180_000)
            ended = time.perf_counter()
            print(f"{query}: opens in {pressed - started:.1f} s", end=", ")
            print(f"first picture {first - pressed:.2f} s, film {ended - pressed:.1f} s", flush=True)
