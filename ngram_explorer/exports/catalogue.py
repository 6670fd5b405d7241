"""Every file that can be downloaded for an experiment, by its name."""

from collections.abc import Callable

from lm.effort import announce
from lm.ngram.arpa import arpa_pieces
from ngram_explorer.exports.report import report
from ngram_explorer.exports.script import script_and_text
from ngram_explorer.exports.worksheet import answer_key, worksheet
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage.budget import refused_as


def _counting(experiment: Experiment) -> Experiment:
    return Experiment(experiment.settings.changed({"family": "counts"}))


def _arpa(experiment: Experiment) -> bytes:
    model = _counting(experiment).fitted.ngram
    lines = sum(len(model.counted.counts.level(order)) for order in range(1, model.order + 1))
    with refused_as("This ARPA file", "Lower the order, or write the file with lm.write_arpa."):
        announce(lines * (150 + 12 * model.order))  # its arithmetic, its pieces, and the whole
    return b"".join(arpa_pieces(model))


EXPORTS: dict[str, Callable[[Experiment], str | bytes]] = {
    "lab-report.html": report,
    "reproduce.zip": script_and_text,
    "worksheet.html": lambda experiment: worksheet(_counting(experiment)),
    "answer-key.html": lambda experiment: answer_key(_counting(experiment)),
    "model.arpa": _arpa,
}
