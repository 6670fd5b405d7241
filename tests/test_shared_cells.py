"""A cell that `ignores` some settings is drawn once for everybody, so it must really not depend on them."""

import json

import pytest

from lm import InputError
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.views.catalogue import PAGES
from ngram_explorer.views.view import as_json
from tests.visits import visit_to

OTHER_VALUES = {
    **{"seed": 77, "temperature": 2.5, "top_k": 2, "top_p": 0.5, "cuts": True, "prompt": "the", "length": 7},
    **{"alpha": 3.0, "weight": 0.2, "discount": 0.3, "strength": 5.0, "factor": 0.9},
}
STARTS = [
    {"corpus": "cook"},
    {"corpus": "cook", "unit": "char", "order": 3, "method": "kneser-ney", "raw_samples": False},
    {"corpus": "lesson", "method": "jelinek-mercer"},
    {"corpus": "cook", "hold_out": "none", "method": "backoff"},
]


def sharing_cells(view, experiment):
    try:
        return {name: cell for name, cell in view.panel(experiment).cells.items() if cell.ignores}
    except InputError:  # the view has nothing to show
        return {}


@pytest.mark.parametrize("start", STARTS, ids=str)
def test_a_shared_cell_shows_what_it_would_have_drawn_itself(start):
    checked = set()
    for page, view in ((page, view) for page, views in PAGES.items() for view in views):
        experiment = visit_to(page, view=view.name, **start).experiment
        for name, cell in sharing_cells(view, experiment).items():
            other = Experiment(experiment.settings.changed({each: OTHER_VALUES[each] for each in cell.ignores}))
            assert json.loads(cell.json(other)) == json.loads(as_json(cell.content(other).to_json())), name
            assert sharing_cells(view, other)[name].draw is cell.draw, "a new function would never be found again"
            assert set(cell.ignores).isdisjoint(cell.follows)
            checked.add((view.name, name))
    assert len(checked) >= 20
