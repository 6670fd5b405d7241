"""Every public `lm` call, in milliseconds, in the order that a script would make them."""

import os
from pathlib import Path

import pandas as pd

import lm
from benchmarks.harness import ROOT
from benchmarks.peers import timed


def time_calls(path: Path, unit: str, order: int) -> dict[str, float]:
    seconds = {}
    seconds["read_documents"], documents = timed(lambda: lm.read_documents(path))
    seconds["split"], parts = timed(lambda: lm.split(documents))
    seconds["fit"], model = timed(lambda: lm.fit(parts.training, unit, order, lm.KneserNey()))
    seconds["score"], score = timed(lambda: model.score(parts.test))
    seconds["token_losses"], _ = timed(lambda: score.token_losses)
    seconds["using, then score"], other = timed(lambda: model.using(smoothing=lm.WittenBell()).score(parts.test))
    seconds["distribution"], _ = timed(lambda: model.distribution("It was the"))
    seconds["probability"], _ = timed(lambda: model.probability("a", "It was"))
    seconds["count"], _ = timed(lambda: model.count("a", "It was"))
    seconds["top"], _ = timed(lambda: model.top("It was"))
    seconds["table"], _ = timed(lambda: model.table(["It was", "of the"], ["a", "I"], "probability"))
    seconds["generate"], _ = timed(lambda: [model.generate(seed, 0.8, 20, top_k=40) for seed in range(5)])
    seconds["loss_interval"], _ = timed(lambda: lm.loss_interval(score))
    seconds["difference"], _ = timed(lambda: lm.difference(score, other))
    seconds["tune"], _ = timed(lambda: lm.tune(model, parts.validation))
    seconds["write_arpa"], _ = timed(lambda: lm.write_arpa(model, os.devnull))
    return seconds


def run(texts: dict[str, Path]) -> None:
    paths = {"lesson": ROOT / "data" / "lesson-training.txt"}
    paths |= {name: texts[name] for name in ("alice", "war-and-peace", "gcide-4mb", "gcide") if name in texts}
    time_calls(paths["lesson"], "word", 2)  # loads the libraries
    for unit, order in (("char", 6), ("word", 3)):
        table = pd.DataFrame({name: time_calls(path, unit, order) for name, path in paths.items()})
        print(f"Kneser-Ney, {unit}, order {order}\n{(1000 * table).round().astype(int)}", flush=True)
