"""The shared cache and the shelf of uploads."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import lm
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.cache import CACHE, MEGABYTE, Cache, weigh
from ngram_explorer.storage.uploads import GoneError, Shelf, Upload
from ngram_explorer.visit import Desk


def megabyte(letter):
    return Upload.of([("a.txt", letter * MEGABYTE)])


def test_the_cache_keeps_to_its_budget_and_drops_the_least_recently_used():
    cache, made = Cache(3 * MEGABYTE), []
    for key in "abcadab":
        cache.get(key, lambda key=key: made.append(key) or np.zeros(MEGABYTE, dtype=np.uint8))
        assert cache.weight <= cache.budget
    assert made == list("abcdb")


def test_many_threads_make_a_value_once():
    cache, made, start = Cache(MEGABYTE), [], threading.Barrier(8)

    def ask(_):
        start.wait()
        return cache.get("key", lambda: (made.append(1), time.sleep(0.02), object()))

    with ThreadPoolExecutor(8) as pool:
        assert len(set(map(id, pool.map(ask, range(8))))) == len(made) == 1


def test_counts_that_grow_are_weighed_again():
    lab = Lab(Settings(corpus="python", split_seed=77))
    small, before = weigh(lab.prepared), CACHE.weight
    lab.count_up_to(10)
    assert CACHE.weight - before >= weigh(lab.prepared) - small > MEGABYTE


def test_visitors_with_the_same_text_share_counts_across_threads():
    desks = [Desk(Settings(order=order, method="kneser-ney")) for order in range(1, 9)]
    text = "\n".join(f"line {number * 7919}" for number in range(3000))
    for desk in desks:
        desk.load(Upload.of([("same.txt", text.encode())]))
    with ThreadPoolExecutor(8) as pool:
        labs = [desk.lab() for desk in desks]
        losses = list(pool.map(lambda lab: lab.loss(lab.held_out), labs))
    assert len({desk.settings.corpus for desk in desks}) == 8
    assert len({id(lab.training.counts) for lab in labs}) == 1
    parts = lm.split(text.splitlines())
    assert losses == [
        lm.fit(parts.training, "char", n, lm.KneserNey()).score(parts.validation).loss for n in range(1, 9)
    ]


def test_one_visitors_uploads_never_evict_anothers():
    shelf, teacher, student = Shelf(3 * MEGABYTE), Desk(Settings()), Desk(Settings())
    book, keys = shelf.add(megabyte(b"t"), teacher), []
    for letter in b"abcde":
        keys.append(shelf.add(megabyte(bytes([letter])), student))
        shelf.use(student, keys[-1:])
    assert shelf.get(book) == megabyte(b"t")
    with pytest.raises(GoneError):
        shelf.get(keys[0])

    shelf.use(student, keys[-2:])
    with pytest.raises(lm.InputError, match="as much text as it can"):
        shelf.add(megabyte(b"f"), student)
    del teacher
    assert shelf.get(shelf.add(megabyte(b"f"), student)) == megabyte(b"f")


def test_the_limit_applies_to_all_files_together():
    with pytest.raises(lm.InputError, match="50 MB in all"):
        Upload.of([("a.txt", b"a" * MEGABYTE)] * 51)


def test_a_huge_entry_displaces_only_the_last_huge_one():
    cache = Cache(2 * MEGABYTE)
    for key, size in (("small", 1), ("huge", 5 * MEGABYTE), ("huger", 6 * MEGABYTE)):
        cache.put(key, np.zeros(size, dtype=np.uint8))
    assert cache.weight < 7 * MEGABYTE
    assert [cache.get(key, lambda: None) is not None for key in ("small", "huge", "huger")] == [True, False, True]
