"""How frames reach the browser: several to a request, and in turn with reruns."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest

from lm import InputError
from ngram_explorer.live import frames
from ngram_explorer.live.lane import Lane
from ngram_explorer.state.settings import DEFAULTS
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.content import Content
from ngram_explorer.views.view import Cell, Panel, View


def reply(draw, *temperatures, waiting=0):
    view = View("plain", "Plain", lambda experiment: Panel("one", {"one": Cell(draw, {"temperature"})}))
    moves = [{"temperature": each} for each in temperatures]
    return json.loads(frames.reply(view, DEFAULTS, Visitor(""), moves, waiting))


def titled(experiment):
    return Content(str(experiment.settings.draw.temperature), '"awaits":{')


def titles(answer):
    return [frame["one"]["title"] for frame in answer["frames"]]


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(frames, "_LONGEST_SHARE", 60)
    monkeypatch.setattr(frames, "_SHORTEST_SHARE", 0)
    monkeypatch.setattr(frames, "_ROUND_SECONDS", 60)


def test_an_idle_server_sends_every_frame_and_a_busy_one_at_least_the_first():
    idle, busy = reply(titled, 0.5, 1.5, 2.5), reply(titled, 0.5, 1.5, 2.5, waiting=10**12)
    assert (titles(idle), idle["busy"]) == (["0.5", "1.5", "2.5"], False)
    assert (titles(busy), busy["busy"]) == (["0.5"], True)


def test_guesses_end_at_a_frame_that_is_not_ready_so_that_they_queue_no_more_work():
    def early(experiment):
        return replace(titled(experiment), awaits={} if experiment.settings.draw.temperature > 1 else None)

    assert titles(reply(early, 0.5, 1.5, 2.5)) == ["0.5", "1.5"]


def test_a_bad_guess_does_not_lose_the_frame_under_the_hand():
    assert titles(reply(titled, 0.5, -1, 2.5)) == ["0.5"]
    with pytest.raises(InputError):
        reply(titled, -1, 0.5)


def test_reruns_go_before_frames_that_are_waiting(monkeypatch):
    monkeypatch.setattr("ngram_explorer.live.lane._RERUNS_HEAD_START", 60)
    lane, order, holding, go = Lane(seconds=60), [], threading.Event(), threading.Event()

    def rerun():
        with lane.turn():
            order.append("rerun")

    async def everyone():
        first = asyncio.ensure_future(lane.run(lambda: (holding.set(), go.wait())))
        await asyncio.to_thread(holding.wait)
        rest = asyncio.gather(*(lane.run(lambda n=n: order.append(n)) for n in range(3)), asyncio.to_thread(rerun))
        while lane.waiting < 4:
            await asyncio.sleep(0.001)
        go.set()
        await asyncio.gather(first, rest)

    asyncio.run(everyone())
    assert order == ["rerun", 0, 1, 2]


def test_slow_or_failing_work_holds_nobody_up():
    lane, others_done = Lane(seconds=0.01), threading.Event()

    async def everyone():
        slow = asyncio.ensure_future(lane.run(lambda: others_done.wait(60)))
        await asyncio.sleep(0)
        with pytest.raises(ZeroDivisionError):
            await lane.run(lambda: 1 / 0)
        with lane.turn():
            await lane.run(others_done.set)
        return await slow

    assert asyncio.run(everyone())
