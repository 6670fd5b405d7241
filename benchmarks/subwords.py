"""A book made ready by subwords. If the transformer is installed, its speed through `lm` and for a class."""

import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode
from urllib.request import urlopen

import psutil

import lm
from benchmarks.harness import Server, serve
from benchmarks.peers import timed
from lm.experiments.ruler import Ruler
from lm.neural.pretrained import USUAL_MODEL
from ngram_explorer.storage.pretrained import Installed, record


def _ready(path: Path, merges: int) -> float:
    parts = lm.split(lm.read_documents(path))
    return lm.fit(parts.training, "subword", merges=merges).score(parts.validation).bits_per_character


def _transformer(name: str, texts: dict[str, Path]) -> None:
    import torch

    torch.set_num_threads(1)
    model = lm.pretrained(name)
    first = statistics.median(timed(partial(model.distribution, f"{at} old men and a"))[0] for at in range(5))
    seconds, sample = timed(lambda: model.generate(0, 0.8, 40, "The old man"))
    print(f"{name}: a prompt {first * 1000:.0f} ms, each further token {seconds / len(sample.ids) * 1000:.0f} ms")
    for text in ("alice", "frankenstein"):
        parts = lm.split(lm.read_documents(texts[text]))
        counted = lm.tune(lm.fit(parts.training, order=9, smoothing=lm.KneserNey()), parts.validation)
        ruler = Ruler(parts.validation, counted.vocab.tokeniser, 10_000)
        seconds, bits = timed(partial(ruler.bits, model.by_lines, model.encode(ruler.documents)))
        ours = ruler.bits(counted, counted.encode(ruler.documents))
        figures = (ruler.per_character(each).estimate for each in (bits, ours))
        print("  {}: {:.2f} bits per character, Kneser-Ney {:.2f}".format(text, *figures), f"in {seconds:.0f} s")


def _until_drawn(server: Server, view: str, **settings: object) -> float:
    """Ask for a frame again for as long as the browser would."""
    started = time.perf_counter()
    while True:
        with urlopen(f"{server.url}/live/{view}/frames?{urlencode({'v': 2, **settings})}") as response:
            (frame,) = json.load(response)["frames"]
        pauses = [cell["pause"] for cell in frame.values() if cell["awaits"] is not None]
        if not pauses:
            return time.perf_counter() - started
        time.sleep(min(pauses))


def _class(texts: dict[str, Path]) -> None:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NGRAM_TRANSFORMER=folder):
        record(Installed(lm.pretrained().card, is_open=True))
        with serve(environment={"NGRAM_CORPORA": str(texts["alice"].parent)}) as server, ThreadPoolExecutor(30) as pool:
            stepping = partial(_until_drawn, server, "stepping", transformer=1)
            print(f"first token, with loading: {stepping(prompt='A dog'):.1f} s")
            print(f"20 tokens alone: {stepping(prompt='A cat', step=19):.1f} s")
            drags = [stepping(prompt="A dog", temperature=tenths / 10) for tenths in range(1, 30)]
            print(f"a frame of a drag: {statistics.median(drags) * 1000:.0f} ms")
            writers = [pool.submit(stepping, prompt=f"Pupil {at} said", step=19, seed=at) for at in range(30)]
            others: list[float] = []
            while not all(each.done() for each in writers):
                others.append(_until_drawn(server, "playground", seed=len(others)))
                time.sleep(0.1)
            print(f"30 at once, 20 tokens each: the last is done in {max(each.result() for each in writers):.0f} s")
            median, p95 = (1000 * statistics.quantiles(others, n=20)[at] for at in (9, 18))
            print(f"a Playground frame meanwhile: median {median:.0f} ms, p95 {p95:.0f} ms")
            for name in ("frankenstein", "war-and-peace"):
                print(f"scoreboard on {name}: {_until_drawn(server, 'scoreboard', corpus=f'file:{name}.txt'):.0f} s")
            sizes = (each.memory_info().rss for each in psutil.Process(server.process.pid).children())
            print(f"the transformer's process: {max(sizes) / 2**20:.0f} MB")


def run(texts: dict[str, Path]) -> None:
    for name in filter(texts.__contains__, ("alice", "shakespeare", "war-and-peace", "gcide-4mb", "gcide")):
        times = [
            f"{merges:,} merges {timed(partial(_ready, texts[name], merges))[0]:.2f} s" for merges in (1000, 10_000)
        ]
        print(f"{name:<14} file to held-out loss:", ", ".join(times), flush=True)
    for name in (USUAL_MODEL, "openai-community/gpt2"):
        try:
            _transformer(name, texts)
        except (ImportError, lm.InputError) as error:
            print(f"{name} is left out: {error}")
            return
    _class(texts)
