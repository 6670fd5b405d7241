"""Visits without a browser."""

import time
from urllib.parse import parse_qsl

from ngram_explorer.arrivals import Arrival, Role
from ngram_explorer.results.learned import StillTrainingError
from ngram_explorer.storage.sources import Source
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.visit import Visit


def visit_to(page="Playground", query="", visitor=None, **changes):
    visit = Visit(visitor or Visitor.of({}))
    visit.open(page, dict(parse_qsl(query)))
    visit.change(changes)
    return visit


def upload(visit, *files, role=Role.CORPUS, pasted=False):
    """Any question about a file is answered with the guess."""
    Arrival(Source.upload(files, pasted), role).accept(visit)


def paste(visit, text, role=Role.CORPUS):
    upload(visit, ("pasted.txt", text.encode()), role=role, pasted=True)


def cell(visit, name):
    experiment = visit.experiment
    return visit.view.panel(experiment).cells[name].content(experiment)


def wait_for_training(view, experiment):
    """As the browser does: ask again until the frame is the one that the settings describe."""
    for _ in range(3000):
        try:
            frame = view.frame(experiment.using())
            if not any(each["awaits"] is not None for each in frame.values()):
                return frame
        except StillTrainingError:
            pass
        time.sleep(0.02)
    raise AssertionError("Training never got there.")


def trained(visit):
    wait_for_training(visit.view, visit.experiment)
    return visit


def words_in(content):
    lines = ("".join(span.text for span in line) for line in content.lines)
    return "\n".join(
        [content.title, *(f"{each.label} {each.value}" for each in content.readouts), *lines, content.note]
    )


def press(visit, name, label):
    (action,) = (each for each in cell(visit, name).actions if each.label == label)
    if action.looks_at_test:
        visit.experiment.looks.add_current()
    visit.change(action.changes)
