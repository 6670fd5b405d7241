"""Every file that can be downloaded for an experiment, by its name."""

from collections.abc import Callable

from lm.ngram.arpa import arpa_pieces
from ngram_explorer.exports.report import report
from ngram_explorer.exports.script import script_and_text
from ngram_explorer.exports.worksheet import answer_key, worksheet
from ngram_explorer.results.experiment import Experiment


def _counting(experiment: Experiment) -> Experiment:
    return Experiment(experiment.settings.changed({"family": "counts"}))


EXPORTS: dict[str, Callable[[Experiment], str | bytes]] = {
    "lab-report.html": report,
    "reproduce.zip": script_and_text,
    "worksheet.html": lambda experiment: worksheet(_counting(experiment)),
    "answer-key.html": lambda experiment: answer_key(_counting(experiment)),
    "model.arpa": lambda experiment: b"".join(arpa_pieces(_counting(experiment).fitted.ngram)),
}
