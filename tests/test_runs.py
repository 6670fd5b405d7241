"""Training runs in worker processes: shared, bounded, and ended when nobody wants them."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

import lm
from lm.neural.recipe import parameter_count
from lm.neural.training import checkpoints
from ngram_explorer.results import runs
from ngram_explorer.results.data import data_for
from ngram_explorer.results.runs import Limits, Scheduler, State
from ngram_explorer.state.settings import DEFAULTS

QUICK = lm.Recipe(context=2, embedding=4, hidden=8, learning_rate=0.01, weight_decay=0.1, steps=60, batch=32)
ENDLESS = replace(QUICK, steps=10**9)


@pytest.fixture(scope="module")
def data():
    return data_for(DEFAULTS.changed({"corpus": "cook"}))


@pytest.fixture
def workers(monkeypatch):
    """Every worker that is started."""
    started = []

    class Listed(runs.Worker):
        def __init__(self):
            super().__init__()
            started.append(self.process)

    monkeypatch.setattr(runs, "Worker", Listed)
    return started


@pytest.fixture
def scheduler(workers):
    made = []

    def make(**limits):
        made.append(Scheduler(Limits(**{"at_once": 1, "idle_seconds": 600} | limits)))
        return made[-1]

    yield make
    for each in made:
        each.close()


def eventually(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    pytest.fail("It never happened.")


def reach(state, scheduler, *arguments):
    return eventually(lambda: (run := scheduler.follow(*arguments)).state is state and run)


def forget_requests(scheduler):
    """As if the idle time had passed."""
    with scheduler._lock:
        for record in list(scheduler._records.values()):
            record.asked = {count: when - 601 for count, when in record.asked.items()}


def assert_is_whole(run, data, recipe):
    expected = list(checkpoints(data.training, data.held_out_text, recipe))
    assert tuple(each.step for each in run.checkpoints) == run.steps
    assert [each.held_out_loss for each in run.checkpoints] == pytest.approx([each.held_out_loss for each in expected])
    for name, array in run.checkpoints[-1].weights.items():
        assert np.allclose(array, expected[-1].weights[name], atol=1e-5) and not array.flags.writeable


def test_many_threads_share_one_run(scheduler, workers, data):
    shared = scheduler()
    assert shared.peek(data, QUICK) is None
    assert shared.follow(data, QUICK, 0).state is State.PAUSED and not workers
    with ThreadPoolExecutor(12) as pool:
        results = list(pool.map(lambda _: reach(State.FINISHED, shared, data, QUICK), range(12)))
    assert len(workers) == 1 and all(run == shared.peek(data, QUICK) for run in results)
    assert_is_whole(results[0], data, QUICK)
    eventually(lambda: workers[0].poll() is not None)


def test_a_run_pauses_ends_and_is_redone_without_losing_checkpoints(scheduler, workers, data):
    shared = scheduler()
    assert reach(State.PAUSED, shared, data, QUICK, 3).checkpoints[-1].step == 3
    paused = reach(State.PAUSED, shared, data, QUICK, 7)
    assert paused.checkpoints[-1].step == 7 and len(workers) == 1
    forget_requests(shared)
    eventually(lambda: workers[0].poll() is not None)
    assert shared.peek(data, QUICK) == paused == shared.follow(data, QUICK, 5) and len(workers) == 1
    finished = reach(State.FINISHED, shared, data, QUICK)
    assert finished.checkpoints[: len(paused.checkpoints)] == paused.checkpoints
    assert_is_whole(finished, data, QUICK)


def test_runs_wait_their_turn_in_a_bounded_queue(scheduler, workers, data):
    shared = scheduler(waiting=2)
    answers = [shared.follow(data, replace(ENDLESS, seed=seed)) for seed in range(4)]
    assert [run.state for run in answers] == [State.TRAINING, State.WAITING, State.WAITING, State.FAILED]
    assert answers[2].ahead == 1 and "Too many" in answers[3].message and all(run.checkpoints for run in answers)
    eventually(lambda: workers)
    with shared._lock:
        forget_requests(shared)
        for seed in (2, 1):
            shared.follow(data, replace(ENDLESS, seed=seed))
    reach(State.TRAINING, shared, data, replace(ENDLESS, seed=1))
    assert workers[0].poll() is not None and shared.peek(data, ENDLESS).state is State.PAUSED
    assert shared.follow(data, replace(ENDLESS, seed=2)).state is State.WAITING


def test_a_paused_run_gives_up_its_turn(scheduler, data):
    shared = scheduler()
    paused = reach(State.PAUSED, shared, data, QUICK, 2)
    reach(State.FINISHED, shared, data, lm.Recipe.for_text(data.training, hidden=0))
    assert shared.peek(data, QUICK) == paused


def test_divergence_is_reported_and_not_tried_again(scheduler, workers, data):
    shared, recipe = scheduler(), replace(QUICK, learning_rate=100)
    assert "Lower the learning rate" in reach(State.FAILED, shared, data, recipe).message
    forget_requests(shared)
    assert shared.follow(data, recipe).state is State.FAILED and len(workers) == 1


def test_the_time_limit(scheduler, workers, data):
    assert "limit of 0.2 seconds" in reach(State.FAILED, scheduler(seconds=0.2), data, ENDLESS).message
    eventually(lambda: workers[0].poll() is not None)


def test_a_dead_worker_is_reported_and_a_later_request_tries_again(scheduler, workers, data):
    shared = scheduler()
    reach(State.PAUSED, shared, data, QUICK, 2)
    workers[0].kill()
    assert "unexpectedly" in reach(State.FAILED, shared, data, QUICK).message
    forget_requests(shared)
    assert_is_whole(reach(State.FINISHED, shared, data, QUICK), data, QUICK)


def test_memory_is_bounded(scheduler, workers, data):
    for recipe in (replace(QUICK, hidden=60_000, embedding=100), replace(QUICK, batch=60_000, hidden=2000)):
        with pytest.raises(lm.InputError, match="Lower the hidden units"):
            scheduler().follow(data, recipe)
    assert not workers
    recipes = [replace(QUICK, hidden=200, seed=seed) for seed in range(3)]
    run_bytes = 10 * 4 * parameter_count(recipes[0], data.vocab.size)
    shared = scheduler(run_bytes=run_bytes, kept_bytes=2 * run_bytes)
    assert [len(reach(State.FINISHED, shared, data, recipe).checkpoints) for recipe in recipes] == [10] * 3
    assert [shared.peek(data, recipe) is not None for recipe in recipes] == [False, True, True]


def test_a_warm_worker_is_used_and_replaced(scheduler, workers, data):
    shared = scheduler()
    shared.warm_up()
    shared.warm_up()
    reach(State.PAUSED, shared, data, QUICK, 1)
    (worker,) = (psutil.Process(each.pid) for each in workers)
    assert worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
    assert worker.nice() >= 10
    reach(State.FINISHED, shared, data, QUICK)
    eventually(lambda: len(workers) == 2)


SERVER = """
import sys, time
import lm
from ngram_explorer.results import runs
from ngram_explorer.results.data import data_for
from ngram_explorer.state.settings import DEFAULTS

data = data_for(DEFAULTS.changed({"corpus": "cook"}))
recipe = lm.Recipe.for_text(data.training, hidden=8, steps=10**7)
while len(runs.follow(data, recipe).checkpoints) < 2:
    time.sleep(0.01)
runs.warm_up()
print("training", flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [True, False])
def test_workers_do_not_outlive_the_server(killed):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER], cwd=Path(__file__).parent.parent, **pipes) as server:
        assert server.stdout.readline() == "training\n"
        children = psutil.Process(server.pid).children()
        if killed:
            server.kill()
    assert len(children) >= 2
    eventually(lambda: all(map(is_gone, children)))
