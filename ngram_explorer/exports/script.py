"""The Python script that reproduces a report's numbers through `lm`, and a folder in which it runs."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePath

import lm
from lm.reading import ReadOptions
from ngram_explorer.paths import REQUIREMENTS
from ngram_explorer.results.corpus import Corpus
from ngram_explorer.results.data import companion_of
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.learned import LearnedSpec, MixtureSpec
from ngram_explorer.results.scores import contenders
from ngram_explorer.storage import corpora
from ngram_explorer.storage.sources import File
from ngram_explorer.views.checklist import reported_parts

SAMPLES = 5
_FOR_THE_APP_ONLY = re.compile(r"(streamlit|starlette|plotly|jinja2|markupsafe|platformdirs|psutil)\b")


def _files(experiment: Experiment) -> list[dict[str, File]]:
    """The corpus's files, then any held-out text's, under distinct and harmless names."""
    companion = companion_of(experiment.settings)
    taken, groups = {"reproduce.py", "requirements.txt", "lm"}, []
    for source in [corpora.source(experiment.settings.texts.corpus), *(companion[:1] if companion else [])]:
        named = {}
        for file in source.files:
            name = PurePath(file.name.replace("\\", "/")).name
            while name.lower() in taken or name.endswith(".py"):  # a text called numpy.py would be imported
                name = f"{name}.txt" if name.endswith(".py") else f"another-{name}"
            taken.add(name.lower())
            named[name] = file
        groups.append(named)
    return groups


def _arguments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _read_calls(files: dict[str, File], corpus: Corpus) -> str:
    calls = []
    for (name, file), options, reading in zip(files.items(), corpus.options, corpus.readings, strict=True):
        encoding = "utf-8" if file.pasted else reading.encoding
        found = {"encoding": encoding, "column": reading.column, "sheet": reading.sheet}
        given = {key: value for key, value in (vars(options) | found).items() if value != getattr(ReadOptions, key)}
        calls.append(f"lm.read_documents({', '.join(filter(None, [repr(name), _arguments(given)]))})")
    return " + ".join(calls)


def _split_lines(experiment: Experiment) -> list[str]:
    data = experiment.data
    texts = {"documents": data.corpus, "held_out": data.companion}
    lines = [
        f"{variable} = {_read_calls(files, corpus)}"
        for (variable, corpus), files in zip(texts.items(), _files(experiment), strict=False)
        if corpus
    ]
    variables = {id(corpus): variable for variable, corpus in texts.items()}
    given = ", ".join(f"{name}={variables.get(id(each)) or repr(each)}" for name, each in data.plan.arguments.items())
    return [*lines, f"parts = lm.{data.plan.function.__name__}({given})"]


def _model_lines(experiment: Experiment) -> list[str]:
    """They make every model in the report's table, and call the last `model`."""
    tokens, lines, names = experiment.data.tokens, [], {}
    tokeniser = experiment.data.vocab.tokeniser
    rules = vars(tokens) | {"alphabet": tokeniser.alphabet, "merges": tokeniser.merges}
    if tokeniser.merges is None:
        del rules["merges"]
    lines.append(f"rules = dict({_arguments(rules)})")
    for each in contenders(experiment.fitted, [1])[1:]:
        spec = each.fitted.spec
        if isinstance(spec, LearnedSpec):
            made = f"lm.learn(parts.training, {_arguments(vars(spec.recipe))}, **rules)"
        elif isinstance(spec, MixtureSpec):
            made = "lm.mix(kneser_ney, network, parts.validation)"
        else:
            counted = each.fitted.ngram
            made = f"lm.fit(parts.training, order={counted.order}, smoothing=lm.{counted.smoothing!r}, **rules)"
        names[each.name] = "model" if each.is_current else each.name.lower().replace("-", "_")
        lines.append(f"{names[each.name]} = {made}")
    return [*lines, "models = {" + ", ".join(f"{title!r}: {name}" for title, name in names.items()) + "}"]


def reproducing_script(experiment: Experiment) -> str:
    settings = experiment.settings
    lines = ["import numpy as np", "", "import lm", "", *_split_lines(experiment), *_model_lines(experiment)]
    for part in reported_parts(experiment):
        interval = f", lm.loss_interval(score, group_duplicates={experiment.data.groups_duplicates})"
        lines += ["", "for name, each in models.items():", f"    score = each.score(parts.{part})"]
        lines.append(f"    print({part!r}, name, f'{{score.loss:.4f}}'{'' if part == 'training' else interval})")
    length = experiment.affordable(settings.draw.length, SAMPLES)
    drawing = _arguments({"max_tokens": length, "prompt": settings.draw.prompt, **vars(experiment.decoding)})
    lines += ["", f"random = np.random.default_rng({settings.draw.seed})", f"for _ in range({SAMPLES}):"]
    lines += [f"    sample = model.generate(random, {drawing})", "    print(ascii(sample.text), sample.stop_reason)"]
    return "\n".join(lines) + "\n"


def script_and_text(experiment: Experiment) -> bytes:
    """A zip file with `lm` itself, so that a student needs nothing from this project."""
    packed, package = io.BytesIO(), Path(lm.__file__).parent
    needed = [
        line for line in REQUIREMENTS.read_text(encoding="utf-8").splitlines() if not _FOR_THE_APP_ONLY.match(line)
    ]
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr("reproduce.py", reproducing_script(experiment))
        archive.writestr("requirements.txt", "\n".join(needed) + "\n")
        for files in _files(experiment):
            for name, file in files.items():
                archive.writestr(name, file.load())
        for module in sorted(package.rglob("*.py")):
            archive.write(module, module.relative_to(package.parent))
    return packed.getvalue()
