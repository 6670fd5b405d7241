"""How much tuning Kneser-Ney on validation text lowers test perplexity, against KenLM's estimate."""

import math
from pathlib import Path

import lm
from benchmarks.harness import ROOT


def run(texts: dict[str, Path]) -> None:
    cases = [
        (ROOT / "data" / "names.txt", "char", 6),
        (texts["frankenstein"], "char", 8),
        (texts["war-and-peace"], "word", 4),
    ]
    for path, unit, order in cases:
        parts = lm.split(lm.read_documents(path))
        model = lm.fit(parts.training, unit, order, lm.KneserNey())
        before, after = model.score(parts.test), lm.tune(model, parts.validation).score(parts.test)
        change = lm.difference(after, before)
        gain, least, most = (1 - math.exp(nats or 0) for nats in (change.estimate, change.high, change.low))
        print(
            f"{path.stem}, {unit} {order}: "
            f"{before.perplexity:.3f} to {after.perplexity:.3f}, {gain:.1%} ({least:.1%} to {most:.1%})"
        )
