"""A book made ready by subwords, and the transformer's speed through `lm` if it is installed."""

import statistics
from functools import partial
from pathlib import Path

import lm
from benchmarks.peers import timed
from lm.experiments.ruler import Ruler
from lm.neural.pretrained import USUAL_MODEL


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
