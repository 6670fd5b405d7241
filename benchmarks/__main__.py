"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all but the ten-minute soak."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.texts import gather

USUAL = (
    "peers",
    "tuning",
    "learning",
    "film",
    "subwords",
    "calls",
    "drag",
    "reruns",
    "pages",
    "load",
    "memory",
    "phones",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(USUAL)} and soak")
    names = parser.parse_args().names or USUAL
    if unknown := set(names) - {*USUAL, "soak"}:
        parser.error(f"no benchmark is called {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        texts = gather(Path(folder))
        for name in names:
            print(f"\n{name}", flush=True)
            importlib.import_module(f"benchmarks.{name}").run(texts)
