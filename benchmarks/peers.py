"""From a text file to held-out perplexity, alternating with KenLM and nltk.lm. Every tenth line is held out."""

import gc
import math
import multiprocessing
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import numpy as np

import lm
from lm.spelling import spell
from lm.text.tokens import UNITS

Value = TypeVar("Value")
ALPHA = 0.01


def timed(work: Callable[[], Value]) -> tuple[float, Value]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def read_parts(path: Path) -> tuple[list[str], list[str]]:
    lines = lm.read_documents(path, by="line")
    held_out = lines[9::10]
    del lines[9::10]
    return lines, held_out


def cleaned_parts(path: Path, unit: str) -> list[list[str]]:
    """With one spelling of apostrophes and italics, as `lm` reads them, so that a peer meets the same tokens."""
    parts = read_parts(path)
    tokeniser, _ = lm.Tokeniser(unit).learn(parts[0])
    return [tokeniser.normalise(part) for part in parts]


def our_perplexity(path: Path, unit: str, order: int, smoothing: lm.Smoothing) -> float:
    training, held_out = read_parts(path)
    return lm.fit(training, unit, order, smoothing).score(held_out).perplexity


def _in_fresh_process(path: Path, unit: str, order: int) -> tuple[float, float, float]:
    """Seconds, perplexity and peak megabytes. A two-line run first loads the libraries, which is start-up."""
    our_perplexity(path.with_name("start-up"), unit, order, lm.KneserNey())
    seconds, perplexity = timed(lambda: our_perplexity(path, unit, order, lm.KneserNey()))
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, perplexity, int(peak[1]) / 1024 if peak else math.nan


def _kenlm(folder: Path, order: int) -> float:
    estimate = ["lmplz", "-o", str(order), "-S", "500M", "--discount_fallback", "-T", str(folder)]
    subprocess.run([*estimate, "--text", "training", "--arpa", "model"], cwd=folder, check=True, capture_output=True)
    with (folder / "held-out").open() as text:
        query = subprocess.run(
            ["query", "-v", "summary", "model"], cwd=folder, stdin=text, check=True, capture_output=True, text=True
        )
    return float(query.stdout.split("including OOVs:")[1].split()[0])


def against_kenlm(path: Path, unit: str, order: int, rounds: int) -> None:
    folder = path.parent
    (folder / "start-up").write_text("a few “short” lines\n" * 20, encoding="utf-8")
    # KenLM is handed its text already split and tokenised, outside its time.
    for name, lines in zip(("training", "held-out"), cleaned_parts(path, unit), strict=True):
        spelled = {token: spell(token) for token in UNITS[unit].cut(lines).types}
        rows = (" ".join(map(spelled.__getitem__, line if unit == "char" else line.split())) + "\n" for line in lines)
        (folder / name).write_text("".join(rows), encoding="utf-8")
    ours, theirs, peak = [], [], 0.0
    for _ in range(rounds):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            seconds, perplexity, peak = pool.submit(_in_fresh_process, path, unit, order).result()
        their_seconds, their_perplexity = timed(lambda: _kenlm(folder, order))
        _require_agreement(perplexity, their_perplexity)
        ours.append(seconds)
        theirs.append(their_seconds)
    _report(f"Kneser-Ney, {path.stem}, {unit} {order} (our peak {peak:.0f} MB)", "KenLM", ours, theirs)


def _fit_nltk(training: list[str]) -> Any:
    from nltk.lm import Lidstone
    from nltk.util import everygrams

    padded = [["<s>", *line.split(), "</s>"] for line in training]
    model = Lidstone(ALPHA, 3)
    # Leaving <s> out of the vocabulary makes nltk's V ours. It then reads <s> as its unknown token.
    model.fit((everygrams(line, max_len=3) for line in padded), (token for line in padded for token in line[1:]))
    return model


def _nltk_perplexity(path: Path) -> float:
    training, held_out = read_parts(path)
    model = _fit_nltk(training)
    padded = (["<s>", *line.split(), "</s>"] for line in held_out)
    return model.perplexity([tuple(line[max(0, at - 2) : at + 1]) for line in padded for at in range(1, len(line))])


def against_nltk(path: Path, rounds: int) -> None:
    ours, theirs = [], []
    for _ in range(rounds):
        gc.collect()  # so that neither pays for the other's garbage
        ours.append(timed(lambda: our_perplexity(path, "whitespace", 3, lm.AddAlpha(ALPHA)))[0])
        theirs.append(timed(lambda: _nltk_perplexity(path))[0])
    _report(f"Add-alpha word trigram, {path.stem}", "nltk.lm", ours, theirs)

    # The conventions agree on lines with no unknown word, which nltk would confuse with <s>.
    training, held_out = cleaned_parts(path, "whitespace")
    model, peer = lm.fit(training, "whitespace", 3, lm.AddAlpha(ALPHA)), _fit_nltk(training)
    known = [line for line in held_out if all(word in peer.vocab for word in line.split())]
    padded = (["<s>", *line.split(), "</s>"] for line in known)
    events = [tuple(line[max(0, at - 2) : at + 1]) for line in padded for at in range(1, len(line))]
    _require_agreement(model.score(known).perplexity, peer.perplexity(events))

    for smoothing in (lm.AddAlpha(ALPHA), lm.AddAlpha(0), lm.KneserNey()):
        ours, theirs = [], []
        for seed in range(rounds):
            ours.append(timed(lambda: _thousand_tokens(model.using(smoothing=smoothing), seed))[0])  # noqa: B023
            theirs.append(timed(lambda: _their_thousand_tokens(peer, seed))[0])  # noqa: B023
        _report(
            f"1,000 tokens, {path.stem}, {type(smoothing).__name__} {getattr(smoothing, 'alpha', '')}",
            "nltk.lm",
            ours,
            theirs,
        )


def _thousand_tokens(model: lm.Model, seed: int) -> None:
    random, left = np.random.default_rng(seed), 1000
    while left:
        left -= len(model.generate(random, max_tokens=left).ids)


def _their_thousand_tokens(peer: Any, seed: int) -> None:
    random, history = Random(seed), ["<s>"]
    for _ in range(1000):  # left to run past </s>, nltk would fall back on its slowest row, the unigrams
        token = peer.generate(text_seed=history[-2:], random_seed=random)
        history = ["<s>"] if token == "</s>" else [*history, token]


def alpha_curve(path: Path, unit: str, order: int, rounds: int) -> None:
    training, held_out = read_parts(path)
    alphas = [lm.AddAlpha(alpha) for alpha in np.geomspace(1e-4, 10, 100)]

    def fit_and_score() -> tuple[lm.NgramModel, lm.Score]:
        model = lm.fit(training, unit, order, alphas[50])
        return model, model.score(held_out)

    curves, points = [], []
    for _ in range(rounds):
        seconds, (model, score) = timed(fit_and_score)
        points.append(seconds)
        seconds, curve = timed(lambda: model.events(score.text).curve(alphas))  # noqa: B023
        curves.append(seconds)
        _require_agreement(curve[50], score.loss)
    _report(f"100-point alpha curve, {path.stem}, {unit} {order}", "one fit and score", curves, points)


def _require_agreement(ours: float, theirs: float) -> None:
    if not math.isclose(ours, theirs, rel_tol=1e-4):
        raise SystemExit(f"The answers differ: {ours} against {theirs}.")


def _report(work: str, peer: str, ours: list[float], theirs: list[float]) -> None:
    our_time, their_time = statistics.median(ours), statistics.median(theirs)
    print(f"{work:<62} ours {our_time:7.3f} s  {peer} {their_time:7.3f} s  {their_time / our_time:5.1f}x", flush=True)


def run(texts: dict[str, Path]) -> None:
    if shutil.which("lmplz") and shutil.which("query"):
        for name, rounds in (("war-and-peace", 7), ("gcide-4mb", 5), ("gcide", 3)):
            for unit, order in (("whitespace", 5), ("char", 6)) if name in texts else ():
                against_kenlm(texts[name], unit, order, rounds)
    else:
        print("KenLM's lmplz and query are not on PATH, so it is left out.")
    for name in ("war-and-peace", "frankenstein"):
        against_nltk(texts[name], 5)
    for unit, order in (("whitespace", 3), ("char", 6)):
        alpha_curve(texts["war-and-peace"], unit, order, 5)
