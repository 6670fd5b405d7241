"""The lab report: what was done, what came out, and a script that does it again."""

import math
from collections.abc import Iterator

from markupsafe import Markup

from lm.seeds import generator
from ngram_explorer.exports.rendering import chart, render
from ngram_explorer.exports.script import SAMPLES, reproducing_script
from ngram_explorer.labels import STOP_REASONS, loss_text, number, percent, sentences
from ngram_explorer.results.data import Part
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.scores import baseline, contenders
from ngram_explorer.results.splits import Rule
from ngram_explorer.storage import corpora
from ngram_explorer.views.checklist import checklist, reported_parts
from ngram_explorer.views.content import Content
from ngram_explorer.views.evaluation import repeats_note
from ngram_explorer.views.heatmap import heatmap
from ngram_explorer.views.losses import baselines, loss_curve
from ngram_explorer.views.notes import impossible_event, interval_text, judgement, resampling_note
from ngram_explorer.views.selection import chosen_context


def _loss_rows(experiment: Experiment, part: Part) -> Iterator[tuple[str, ...]]:
    settings, unknown = experiment.settings, percent(experiment.data.parts[part].unknown_rate)
    for each in contenders(experiment.fitted, [1]):
        interval = "" if part == "training" else interval_text(settings, each.interval(part), 4)
        yield (
            part,
            each.name,
            loss_text(each.loss(part), settings, 4),
            interval,
            number(each.perplexity(part), 5),
            unknown,
        )


def _remark(experiment: Experiment, part: Part) -> str:
    fitted, settings, unigram = experiment.fitted, experiment.settings, baseline(experiment.fitted, 1)
    comparison = []
    if math.isinf(fitted.loss(part)):
        comparison = [impossible_event(fitted, part)]
    elif unigram.spec != fitted.spec:
        difference = fitted.difference(unigram, part)
        comparison = [
            judgement(settings, difference, "The model", "The unigram"),
            f"The paired difference has the 95% interval {interval_text(settings, difference, 4, of_difference=True)}.",
        ]
    return sentences(
        f"On {part}:", resampling_note(fitted.interval(part)), repeats_note(fitted.data, part), *comparison
    )


def _closing_remark(experiment: Experiment) -> str:
    if not experiment.data.can_evaluate:
        return "No validation text is held out, so the model is not evaluated on any."
    if experiment.data.plan.rule is Rule.LESSON:
        return "There is no validation part."
    return (
        f"Settings looked at on the test part: {experiment.looks.count}. "
        "Settings chosen on validation have flattered validation scores."
    )


def _chart(content: Content, is_first: bool) -> tuple[Markup, str]:
    assert content.figure is not None
    colours = "Training is blue and held-out is orange." if content.readouts else ""
    return chart(content.figure, is_first), sentences(f"{content.title}.", content.note, colours)


def report(experiment: Experiment) -> str:
    experiment = experiment.using(loss_in="nats")
    draw, parts, random = experiment.settings.draw, reported_parts(experiment), generator(experiment.settings.draw.seed)
    charts = [heatmap(experiment, row=chosen_context(experiment))]
    if experiment.data.can_evaluate:
        charts += [baselines(experiment), *([loss_curve(experiment)] if experiment.fitted.spec.sliders else [])]
    length = experiment.affordable(draw.length, SAMPLES)
    samples = [experiment.generate(random, length) for _ in range(SAMPLES)]
    return render(
        "report.html",
        title=f"Lab report: {corpora.source(experiment.settings.texts.corpus).title}",
        checklist=checklist(experiment),
        losses=[row for part in parts for row in _loss_rows(experiment, part)],
        remarks=[*(_remark(experiment, part) for part in parts if part != "training"), _closing_remark(experiment)],
        charts=[_chart(content, index == 0) for index, content in enumerate(charts)],
        draw=draw,
        length=length,
        samples=[(sample.text, STOP_REASONS[sample.stop_reason]) for sample in samples],
        script=reproducing_script(experiment),
    )
