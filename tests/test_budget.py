"""One memory budget for everybody, and work that stops when nobody waits for it."""

import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lm
from lm.effort import announce
from lm.ngram.index.sizes import distinct_grams
from ngram_explorer.storage import budget as budgets
from ngram_explorer.storage import jobs, machine
from ngram_explorer.storage.budget import Budget, NoRoomError
from ngram_explorer.storage.cache import MEGABYTE, Cache
from ngram_explorer.storage.jobs import Abandoned, Job
from ngram_explorer.storage.weighing import weigh
from tests.visits import cell, upload, visit_to


class Server:
    """Its memory in use is what its cache holds. It has 900 MB for large work."""

    def __init__(self, seconds_in_use=120):
        self.cache, self.made = Cache(2**40, seconds_in_use), []
        self.budget = Budget(1000 * MEGABYTE, self.cache, lambda: self.cache.weight)

    def ask(self, visitor, *wanted):
        with self.budget.supervising(Job(visitor)):
            for key, megabytes in wanted:
                self.cache.get(key, lambda key=key, size=megabytes * MEGABYTE: self._make(key, size))

    def _make(self, key, size):
        announce(size)
        self.made.append(key)
        return np.empty(size, dtype=np.uint8)  # never written to, so it takes no real memory


def test_what_cannot_fit_is_refused_before_it_starts_and_nothing_is_dropped_for_it():
    server = Server()
    server.ask("a", ("book", 100))
    with pytest.raises(NoRoomError, match=r"needs about 2 GB .* has 900 MB to spare\. Lower the order"):
        server.ask("a", ("huge", 2048))
    server.ask("a", ("book", 100))
    assert server.made == ["book"]


def test_two_visitors_do_not_take_turns_to_count():
    server = Server()
    server.ask("a", ("first", 600))
    with pytest.raises(NoRoomError, match="while others are using it"):
        server.ask("b", ("second", 600))
    server.ask("b", ("small", 10))
    server.ask("a", ("first", 600))
    assert server.made == ["first", "small"]


def test_a_visitors_own_earlier_work_makes_way_unless_another_shares_it():
    server = Server()
    server.ask("a", ("first", 600))
    server.ask("a", ("second", 600))
    assert server.cache.weight < 700 * MEGABYTE
    server.ask("b", ("second", 600))
    server.ask("a", ("second", 600))
    with pytest.raises(NoRoomError):
        server.ask("a", ("third", 600))


def test_what_nobody_has_used_lately_makes_way_but_not_what_the_same_page_needs():
    server = Server(seconds_in_use=0)
    server.ask("a", ("first", 600))
    server.ask("b", ("second", 600))
    with pytest.raises(NoRoomError):
        server.ask("b", ("second", 600), ("third", 600))
    assert server.made == ["first", "second"]


def test_small_work_goes_ahead_on_a_full_server_and_cannot_grow_for_ever():
    server = Server()
    server.ask("a", *((number, 15) for number in range(100)))
    assert len(server.made) == 100
    assert 900 * MEGABYTE < server.cache.weight <= 1000 * MEGABYTE


def test_large_steps_that_fit_only_one_at_a_time_wait_for_each_other():
    server, at_work, most = Server(), [], []

    def work(visitor):
        with server.budget.supervising(Job(visitor)):
            announce(600 * MEGABYTE)
            at_work.append(visitor)
            time.sleep(0.05)
            most.append(len(at_work))
            at_work.remove(visitor)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, "abcd"))
    assert most == [1] * 4


def test_a_job_that_waits_for_another_does_not_keep_the_room_that_the_other_needs(monkeypatch):
    monkeypatch.setattr(budgets, "_PROMISE_SECONDS", 0.1)
    server = Server()
    with server.budget.supervising(Job("a")), ThreadPoolExecutor(1) as pool:
        announce(600 * MEGABYTE)
        pool.submit(server.ask, "b", ("theirs", 600)).result()
    assert server.made == ["theirs"]


def test_running_out_of_memory_after_all_is_a_plain_refusal():
    with pytest.raises(lm.InputError, match="ran out of memory"), Server().budget.supervising(Job()):
        np.empty(2**60, dtype=np.uint8)


def test_work_stops_once_its_asker_has_left_unless_another_waits_for_it(monkeypatch):
    monkeypatch.setattr(jobs, "_GRACE_SECONDS", 0.6)
    server, begun, runs = Server(), threading.Event(), []

    def count():
        runs.append(begun.set())
        for _ in range(120):
            announce()
            time.sleep(0.01)
        return "counted"

    def ask(has_left):
        with server.budget.supervising(Job("a", lambda: has_left)):
            return server.cache.get("key", count)

    with pytest.raises(Abandoned):
        ask(has_left=True)
    begun.clear()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(ask, has_left=True)
        begun.wait()
        assert (ask(has_left=False), len(runs)) == ("counted", 2)


def test_a_containers_limit_counts_as_the_machines_memory(tmp_path, monkeypatch):
    whole = machine.memory()
    (tmp_path / "groups").write_text("0::/school/app\n")
    (tmp_path / "school/app").mkdir(parents=True)
    (tmp_path / "school/app/memory.max").write_text("max\n")
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "groups")
    assert machine.memory() >= whole
    (tmp_path / "school/memory.max").write_text("123456789\n")
    assert machine.memory() == 123456789


@pytest.mark.parametrize("unit", ["char", "word"])
def test_the_estimate_of_distinct_ngrams_errs_high_but_not_wildly(corpora, unit):
    counts = lm.fit(lm.read_documents(corpora / "war-and-peace.txt", by="line"), unit, 10).counted.counts
    ratios = distinct_grams(counts.ids, counts.boundary, 10) / [len(counts.level(order)) for order in range(1, 11)]
    assert 0.95 < ratios.min() <= ratios.max() < 3


def test_a_page_refuses_an_order_before_counting_it_and_names_one_that_fits(corpora):
    visit = visit_to(order=10, unit="char", method="kneser-ney")
    upload(visit, ("book.txt", (corpora / "war-and-peace.txt").read_bytes()))
    budget = Budget(120 * MEGABYTE, Cache(0), lambda: 0)
    with budget.supervising(Job()):
        with pytest.raises(NoRoomError) as refusal:
            cell(visit, "text")
        assert weigh(visit.experiment.data.counted.counts) < 5 * MEGABYTE
        (fitting,) = re.findall(r"up to order 10 needs about \d+ MB .* would fit up to order (\d)", str(refusal.value))
        visit.change({"order": int(fitting)})
        assert cell(visit, "loss").figure
