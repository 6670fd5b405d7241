"""The Python script that reproduces a report's numbers through `lm`."""

from pathlib import PurePath

from lm.reading import ReadOptions
from ngram_explorer.paths import DATA
from ngram_explorer.results.experiment import Lab
from ngram_explorer.storage import corpora
from ngram_explorer.storage.uploads import Upload

SAMPLES = 5


def source_files(lab: Lab) -> dict[str, list[tuple[str, bytes]]]:
    """The files that the script reads, under distinct and harmless names: the corpus, and any held-out text."""
    groups = {"documents": lab.source.load()}
    if lab.settings.held_out:
        groups["held_out"] = corpora.source(lab.settings.held_out).load()
    elif lab.has_fixed_split:
        groups["held_out"] = Upload.of([(corpora.LESSON_TEST, (DATA / corpora.LESSON_TEST).read_bytes())])
    files: dict[str, list[tuple[str, bytes]]] = {group: [] for group in groups}
    taken = {"reproduce.py"}
    for group, upload in groups.items():
        for name, data in upload.files:
            name = PurePath(name.replace("\\", "/")).name
            while name.lower() in taken:
                name = f"another-{name}"
            taken.add(name.lower())
            files[group].append((name, data))
    return files


def _read_calls(names: list[str], corpus: corpora.Corpus, options: ReadOptions) -> str:
    calls = []
    for name, reading in zip(names, corpus.readings.values(), strict=True):
        found = {"by": reading.by, "encoding": reading.encoding, "column": reading.column, "sheet": reading.sheet}
        given = {key: value for key, value in (vars(options) | found).items() if value != getattr(ReadOptions, key)}
        calls.append(f"lm.read_documents({name!r}, {_arguments(given)})")
    return " + ".join(calls)


def _arguments(values: dict[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def reproducing_script(lab: Lab, with_test: bool) -> str:
    settings, options, decoding = lab.settings, corpora.read_options(lab.settings), lab.decoding
    names = {group: [name for name, _ in files] for group, files in source_files(lab).items()}
    lines = [
        "import numpy as np",
        "",
        "import lm",
        "",
        f"documents = {_read_calls(names['documents'], lab.corpus, options)}",
    ]
    if settings.held_out:
        supplied = _read_calls(names["held_out"], corpora.read(corpora.source(settings.held_out), options), options)
        lines.append(f"parts = lm.Split(documents, {supplied}, [])")
    elif lab.has_fixed_split:
        lines.append(f"parts = lm.Split(documents, [], lm.read_documents({corpora.LESSON_TEST!r}, by='line'))")
    else:
        lines.append(f"parts = lm.split(documents, {_arguments(dict(lab.split_arguments))})")
    rules = {name: getattr(settings, name) for name in ("order", "markers", "unknown", "min_count")}
    lines.append(
        f"model = lm.fit(parts.training, smoothing=lm.{lab.smoothing!r}, {_arguments(vars(lab.tokeniser) | rules)})"
    )
    lines.append(f"unigram = model.using(order=1, smoothing=lm.{lab.using(order=1).smoothing!r})")
    for part in ["training", *scored_parts(lab, with_test)]:
        lines += ["", "for each in (unigram, model):"]
        lines.append(f"    score = each.score(parts.{part})")
        interval = "" if part == "training" else f", lm.loss_interval(score, group_duplicates={lab.groups_duplicates})"
        lines.append(f"    print({part!r}, each.order, f'{{score.loss:.4f}}'{interval})")
    drawing = _arguments(
        {"max_tokens": lab.affordable(settings.length, SAMPLES), "prompt": settings.prompt, **vars(decoding)}
    )
    lines += ["", f"random = np.random.default_rng({settings.seed})", f"for _ in range({SAMPLES}):"]
    lines += [f"    sample = model.generate(random, {drawing})", "    print(ascii(sample.text), sample.stop_reason)"]
    return "\n".join(lines) + "\n"


def scored_parts(lab: Lab, with_test: bool) -> list[str]:
    dataset = lab.dataset
    return ["validation"] * bool(dataset.validation) + ["test"] * bool(
        dataset.test and (with_test or lab.has_fixed_split)
    )
