"""The steps of a drag, without a rerun of the page: several to a request, and one request at a time."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool

from lm.errors import InputError
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import Changes, Settings
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.view import View

Value = TypeVar("Value")
_ROUND_SECONDS = 0.2  # are shared among the requests that wait. Each gets the frames that are done in its share
_LONGEST_SHARE = 0.04
_TURN_SECONDS = 0.1  # after this the next request starts too, so that slow work holds nobody up
_SLOW_SECONDS = 0.04  # for one frame; the browser does not fetch such frames ahead of the hand
_IS_EARLY = '"awaits":{'  # within people's text, the quotes would be escaped


def parsed(moves: str) -> list[Changes]:
    try:
        first, *guesses = map(dict, json.loads(moves))
    except (ValueError, TypeError):
        raise InputError("These are not the values of sliders.") from None
    return [first, *guesses]


def reply(view: View, settings: Settings, visitor: Visitor, moves: Iterable[Changes], seconds: float) -> str:
    """The frame for the first move, and for as many more as there is time for, as JSON."""
    frames: list[str] = []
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
    return f'{{"slow":{json.dumps(is_slow)},"frames":[{",".join(frames)}]}}'


class Turns:
    """Threads that compute side by side only slow each other down, so requests go first come, first served."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting = 0

    @property
    def share(self) -> float:
        return min(_LONGEST_SHARE, _ROUND_SECONDS / (self._waiting + 1))

    async def run(self, work: Callable[[], Value]) -> Value:
        self._waiting += 1
        async with self._turn:
            self._waiting -= 1
            running = asyncio.ensure_future(run_in_threadpool(work))
            await asyncio.wait([running], timeout=_TURN_SECONDS)
        return await running
