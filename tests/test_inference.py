"""The transformer's queue, with a stand-in for the network in a real process."""

import os
import time
from pathlib import Path

import psutil
import pytest

from lm import InputError
from ngram_explorer.results.inference import Limits, NotYetError, Queue


def stand_in(receive, send):
    folder, served = Path(receive()), []
    while True:
        method, argument = receive()
        served.append(argument)
        while method == "wait" and not (folder / "go").exists():
            time.sleep(0.01)
        if method == "die":
            os._exit(1)
        send((os.getpid(), os.environ["HF_HUB_OFFLINE"], list(served)))


def answer(queue, *request):
    for _ in range(3000):
        try:
            return queue.ask(*request)
        except NotYetError:
            time.sleep(0.01)
    raise AssertionError("It never answered.")


@pytest.fixture
def queue_with(tmp_path):
    return lambda **limits: Queue(str(tmp_path), Limits(**{"idle_seconds": 2} | limits), stand_in)


def test_it_answers_once_from_another_process_that_is_offline(queue_with):
    queue = queue_with()
    pid, offline, served = answer(queue, "row", 1)
    assert (pid != os.getpid(), offline, served) == (True, "1", [1])
    assert queue.ask("row", 1)[2] == [1]
    assert answer(queue, "row", 2)[2] == [1, 2]


def test_nobody_waits_and_the_queue_is_bounded(queue_with, tmp_path):
    queue = queue_with(waiting=3, wanted_seconds=60)
    for number in range(5):
        with pytest.raises(NotYetError, match="full" if number >= 3 else "Loading"):
            queue.ask("wait", number)
    (tmp_path / "go").touch()
    assert answer(queue, "wait", 4)[2] == [0, 1, 2, 4]


def test_a_request_that_nobody_repeats_is_dropped(queue_with, tmp_path):
    queue = queue_with(wanted_seconds=0.2, idle_seconds=5)
    answer(queue, "row", 0)
    for number in (1, 2):
        with pytest.raises(NotYetError):
            queue.ask("wait", number)
    time.sleep(0.4)
    (tmp_path / "go").touch()
    assert 2 not in answer(queue, "row", 3)[2]


@pytest.mark.parametrize("method", ["die", "wait"])
def test_a_process_that_dies_or_hangs_is_reported_and_replaced(queue_with, method):
    queue = queue_with(wanted_seconds=0.5, answer_seconds=8)
    with pytest.raises(InputError, match="stopped unexpectedly"):
        answer(queue, method, 1)
    time.sleep(0.6)
    assert answer(queue, "row", 2)[2] == [2]


def test_an_idle_process_ends_and_comes_back(queue_with):
    queue = queue_with(idle_seconds=0.05)
    first = answer(queue, "row", 1)[0]
    while psutil.pid_exists(first):
        time.sleep(0.01)
    assert answer(queue, "row", 2)[0] != first
