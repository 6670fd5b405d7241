"""The direction of imports, and that a method or a family of models is added in one place."""

import ast
import graphlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import lm
from ngram_explorer.results import experiment as experiments
from ngram_explorer.results.models import ModelSpec
from tests.visits import cell, visit_to, words_in

ROOT = Path(__file__).parent.parent
# Each may import from itself and from those before it.
LM_LAYERS = [
    "errors effort arrays parallel memo seeds plain",
    "reading text spelling",
    "decoding sampling scoring uncertainty",
    "model",
    "ngram mixture",
    "neural",
    "experiments",
    "__init__",
]
APP_LAYERS = [
    "__init__ paths network opening streamlit_patches",
    "state",
    "labels",
    "figures storage",
    "results",
    "views",
    "visit exports",
    "arrivals lessons",
    "rooms",
    "live",
    "layout",
    "server launcher",
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for package in ("lm", "ngram_explorer", "pages")
    for path in (ROOT / package).rglob("*.py")
}


def imports_of(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            names = [name if {name, f"{name}.__init__"} & MODULES.keys() else node.module for name in inner]
        else:
            continue
        yield from (f"{name}.__init__" if f"{name}.__init__" in MODULES else name for name in names)


def layer(module):
    package, part, *_ = module.split(".")
    layers = {"lm": LM_LAYERS, "ngram_explorer": APP_LAYERS, "pages": [part]}[package]
    (within,) = (at for at, names in enumerate(layers) if part in names.split())
    return ["lm", "ngram_explorer", "pages"].index(package), within


def test_imports_run_one_way_with_no_circles():
    graph = {module: {name for name in imports_of(module) if name in MODULES} for module in MODULES}
    assert [(module, name) for module, names in graph.items() for name in names if layer(name) > layer(module)] == []
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_only_the_outermost_modules_know_of_streamlit():
    knowing = {module for module in MODULES if any(name.startswith("streamlit") for name in imports_of(module))}
    outside_layout = {
        name.split(".", 1)[1] for name in knowing if not name.startswith(("pages", "ngram_explorer.layout"))
    }
    assert outside_layout == {"server", "opening", "streamlit_patches", "live.components"}
    private = {
        module
        for module in MODULES
        if any(name.startswith(("streamlit.runtime", "streamlit.web")) for name in imports_of(module))
    }
    assert private == {"ngram_explorer.streamlit_patches"}


NEW_METHOD = """
from dataclasses import dataclass
import lm
from lm.ngram.smoothing import Search
from ngram_explorer.state.methods import METHODS, Method, Parameter
from ngram_explorer.state.sliders import Slider

@dataclass(frozen=True)
class Dirichlet(lm.Smoothing):
    prior: float = 1.0
    search = Search("prior", 0.01, 100, logarithmic=True)

    def terms(self, seen, vocabulary_size):
        return seen.count, self.prior, seen.total + self.prior

prior = Parameter(Slider("prior", "Prior", (0, 1, 10, 100)), 1.0, grid=(1, 10))
METHODS["dirichlet"] = Method("Dirichlet", Dirichlet, ("c", "m", "C + m"), prior)

from ngram_explorer.layout.formulas import RECURRENCE
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.tuning import tuning_changes
from tests.visits import cell, visit_to
for page, views in PAGES.items():
    for view in views:
        visit = visit_to(page, "v=2&corpus=cook&method=dirichlet&prior=10", view=view.name)
        visit.pin()
        assert all(each["title"] or name == "status" for name, each in view.frame(visit.experiment).items()), view.name
assert visit.experiment.model.smoothing == Dirichlet(10)
assert 0.01 < tuning_changes(visit_to(query="v=2&corpus=cook&method=dirichlet&unit=char").experiment)["prior"] < 100
assert "Dirichlet" in RECURRENCE and "Dirichlet" in cell(visit_to("Smoothing", view="methods"), "numbers").table
"""


def test_a_smoothing_method_is_one_class_and_one_declaration(tmp_path):
    (tmp_path / "new.py").write_text(NEW_METHOD)
    subprocess.run([sys.executable, tmp_path / "new.py"], env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


class Uniform(lm.Model):
    def row(self, context):
        return np.full(self.vocab.size, 1 / self.vocab.size)


@dataclass(frozen=True)
class UniformSpec(ModelSpec):
    title, context_length = "Flat", 1

    def build(self, data):
        return Uniform(data.vocab, context_length=1)

    def describe(self):
        return "no knowledge"


@pytest.mark.parametrize(
    ("page", "name", "ours"),
    [
        ("Playground", "loss", "Held-out 2.197"),
        ("Evaluate", "baselines", "Training 2.197"),
        ("Guess", "ranking", "0.111"),
    ],
)
def test_another_family_gets_its_own_results_in_the_views_that_need_no_counts(monkeypatch, page, name, ours):
    visit = visit_to(page, corpus="lesson", guesses="data")
    assert ours not in words_in(cell(visit, name))
    monkeypatch.setattr(experiments, "counted_spec", lambda settings, data: UniformSpec())
    assert ours in words_in(cell(visit, name))
    assert all(each["title"] for each in visit.view.frame(visit.experiment).values())
