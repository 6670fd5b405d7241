"""The steps of a drag, without a rerun of the page: several to a request."""

import gc
import json
import time
from collections.abc import Iterable, Mapping

from lm.errors import InputError
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import Changes, Settings
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.view import View

_ROUND_SECONDS = 0.14  # are shared among the requests that wait. Each gets the frames that are done in its share
_SHORTEST_SHARE, _LONGEST_SHARE = 0.012, 0.04  # a request itself costs as much as a frame
_BUSY = 3  # waiting requests, at which browsers stop fetching for a hand that is at rest
_SLOW_SECONDS = 0.04  # for one frame; the browser does not fetch such frames ahead of the hand
_IS_EARLY = '"awaits":{'  # within people's text, the quotes would be escaped


def collect_garbage_seldom() -> None:
    """Once all is imported: spare collections a walk through the modules, and do not make several in each frame."""
    gc.freeze()
    gc.set_threshold(20_000)


def parsed(query: Mapping[str, str]) -> list[Changes]:
    try:
        first, *guesses = map(dict, json.loads(query.get("moves", "[{}]")))
    except (ValueError, TypeError):
        raise InputError("These are not the values of sliders.") from None
    return [first, *guesses]


def reply(view: View, settings: Settings, visitor: Visitor, moves: Iterable[Changes], waiting: int) -> str:
    """The frame for the first move, and for as many more as there is time for, as JSON."""
    frames: list[str] = []
    seconds = min(max(_ROUND_SECONDS / (waiting + 1), _SHORTEST_SHARE), _LONGEST_SHARE)
    started, worked = time.perf_counter(), time.thread_time()
    for moved in moves:
        try:
            frames.append(view.frame_json(Experiment(settings.changed(moved).only(view.owns), visitor), moved))
        except InputError:
            if frames:
                break
            raise
        if _IS_EARLY in frames[-1] or time.perf_counter() - started > seconds:
            break
    is_slow = time.thread_time() - worked > _SLOW_SECONDS * len(frames)
    return f'{{"slow":{is_slow:d},"busy":{waiting >= _BUSY:d},"frames":[{",".join(frames)}]}}'
