"""The lab report: what was done, what came out, and a script that does it again."""

import io
import math
import zipfile

import plotly.io

from lm.decoding import generator
from lm.scoring import perplexity
from lm.text.dataset import uniform_loss
from lm.text.splitting import count_repeats
from ngram_explorer.exports.page import Html, document, table, tag
from ngram_explorer.exports.script import SAMPLES, reproducing_script, scored_parts, source_files
from ngram_explorer.figures.style import TEMPLATES
from ngram_explorer.labels import STOP_REASONS, loss_text, number, percent
from ngram_explorer.live.content import Content
from ngram_explorer.results.experiment import TOO_LITTLE, Lab
from ngram_explorer.state.methods import describe, smoothing_slider
from ngram_explorer.views.losses import baselines, loss_curve
from ngram_explorer.views.notes import fallback_note, impossible_event, interval_text, judgement, resampling_note
from ngram_explorer.views.table import heatmap

_UNITS = {"char": "characters", "word": "words and punctuation marks", "whitespace": "pieces between whitespace"}
_ALPHABETS = {"all": "", "simple": ", keeping 70 simple symbols", "letters": ", keeping A to Z and the space"}


def checklist(lab: Lab) -> list[tuple[str, str]]:
    settings, dataset, corpus = lab.settings, lab.dataset, lab.corpus
    notes = " ".join(dict.fromkeys(note for reading in corpus.readings.values() for note in reading.notes))
    cuts = " or ".join(sorted({reading.by for reading in corpus.readings.values()}))
    parts = {"training": dataset.training, "validation": dataset.validation, "test": dataset.test}
    sizes = "; ".join(
        f"{name} {len(part.documents):,} ({part.token_count:,} tokens)" for name, part in parts.items() if part
    )
    rule = f"{'Blocks' if lab.is_stream else 'Documents'} dealt at random with seed {settings.split_seed}"
    rule += ", duplicates together" * lab.groups_duplicates
    rule = "Fixed by the lesson" if lab.has_fixed_split else "A separate held-out text" if settings.held_out else rule
    unknown = "Closed: an unseen token has infinite loss."
    if settings.unknown:
        unknown = (
            "Unseen tokens"
            + f", and those seen under {settings.min_count} times," * (settings.min_count > 1)
            + " are ⟨unk⟩."
        )
    events = "every token and each document's ⟨eos⟩" if settings.markers else "every token, with no markers"
    return [
        ("Corpus", f"{lab.source.title}: {len(corpus.documents):,} documents, one a {cuts}. {notes}"),
        (
            "Tokeniser",
            f"Tokens are {_UNITS[settings.unit]}, "
            f"{'lowercased' if settings.lowercase else 'case kept'}{_ALPHABETS[settings.alphabet]}.",
        ),
        ("Split", f"{rule}, before counting. Documents or blocks: {sizes}."),
        ("Vocabulary", f"V = {lab.vocabulary.size:,}, from the training part alone. {unknown}"),
        ("Smoothing", f"{describe(settings).capitalize()}. {fallback_note(lab)}"),
        ("Score", f"The mean of −ln P over {events}, pooled, in nats. Perplexity is e to that power."),
    ]


def _losses(lab: Lab, with_test: bool) -> list[Html]:
    models = {"Unigram": lab.using(order=1)} if lab.settings.order > 1 else {}
    models[f"Order {lab.settings.order}"] = lab
    rows, remarks = [], []
    for name in ["training", *scored_parts(lab, with_test)]:
        part = getattr(lab.dataset, name)
        losses = [("Uniform", uniform_loss(part), "")]
        for title, each in models.items():
            losses.append(
                (
                    title,
                    each.loss(part),
                    "" if name == "training" else interval_text(lab, each.interval(part), 4),
                )
            )
        rows += [
            (
                name,
                title,
                loss_text(loss, lab.settings, 4),
                interval,
                number(perplexity(loss), 5),
                percent(part.unknown_rate),
            )
            for title, loss, interval in losses
        ]
        if name == "training":
            continue
        sentences = [f"On {name}:", resampling_note(lab.interval(part))]
        sentences.append(
            f"{count_repeats(part.documents, lab.training.documents):,} of its documents also occur in training."
        )
        if math.isinf(lab.loss(part)):
            sentences.append(impossible_event(lab, part))
        elif "Unigram" in models:
            difference = lab.difference(models["Unigram"], part)
            sentences.append(judgement(lab, difference, "The model", "The unigram"))
            sentences.append(f"The paired difference has the 95% interval {interval_text(lab, difference, 4)}.")
        remarks.append(tag("p", " ".join(sentences)))
    looks = (
        f"Settings looked at on the test part: {lab.settings.looks}. "
        "Settings chosen on validation have flattered validation scores."
    )
    remarks.append(
        tag(
            "p",
            TOO_LITTLE if not lab.can_evaluate else "There is no validation part." if lab.has_fixed_split else looks,
        )
    )
    return [table(["Part", "Model", "Loss", "95% interval", "Perplexity", "Unknown tokens"], rows), *remarks]


def _chart(content: Content, is_first: bool) -> Html:
    assert content.figure is not None
    drawn = content.figure | {"layout": content.figure["layout"] | {"template": TEMPLATES["light"]}}
    config = {"displayModeBar": False, "typesetMath": False}
    chart = plotly.io.to_html(
        drawn, config, include_plotlyjs=is_first, full_html=False, default_height=460, validate=False
    )
    colours = " Training is blue and held-out is orange." * bool(content.readings)
    return tag("figure", Html(chart), tag("figcaption", f"{content.title}. {content.note.split(' Click')[0]}{colours}"))


def report(lab: Lab, with_test: bool) -> str:
    lab = lab.using(bits=False, find_rows="", find_columns="")
    settings, random = lab.settings, generator(lab.settings.seed)
    charts = [heatmap(lab, whole_row=True)]
    if lab.can_evaluate:
        charts += [baselines(lab), *([loss_curve(lab)] if smoothing_slider(settings) else [])]
    length = lab.affordable(settings.length, SAMPLES)
    samples = [lab.generate(random, length) for _ in range(SAMPLES)]
    drawing = (
        f"Seed {settings.seed}, temperature {settings.temperature:g}, top-k {settings.top_k or 'off'}, "
        f"top-p {settings.top_p:g}, at most {length} tokens."
    )
    return document(
        f"Lab report: {lab.source.title}",
        tag("h2", "The experiment"),
        table(["Choice", "What was done"], checklist(lab)),
        tag("h2", "Losses"),
        *_losses(lab, with_test),
        tag("h2", "Charts"),
        *(_chart(content, index == 0) for index, content in enumerate(charts)),
        tag("h2", "Samples"),
        tag(
            "p", f"{drawing} These are the first {SAMPLES} drawn, failures included. A probable text need not be true."
        ),
        table(["Text", "Why it stopped"], [(sample.text, STOP_REASONS[sample.stop_reason]) for sample in samples]),
        tag("h2", "Reproduce it"),
        tag("p", "Install ngram-explorer, and run this in the folder that holds the text."),
        tag("pre", reproducing_script(lab, with_test)),
    )


def script_and_text(lab: Lab, with_test: bool) -> bytes:
    """A zip file in which the report's script runs as it is."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("reproduce.py", reproducing_script(lab, with_test))
        for files in source_files(lab).values():
            for name, data in files:
                archive.writestr(name, data)
    return packed.getvalue()
