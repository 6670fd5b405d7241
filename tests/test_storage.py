"""The shared cache and the store."""

import sqlite3
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import lm
from ngram_explorer.lessons.files import read_lesson
from ngram_explorer.lessons.homework import Homework
from ngram_explorer.results.corpus import read
from ngram_explorer.results.data import count_up_to
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms import guess, guess_view, predict
from ngram_explorer.rooms.guess import RoomGame
from ngram_explorer.storage import corpora, polls, rooms, sentences, visitors
from ngram_explorer.storage import store as storage
from ngram_explorer.storage.cache import CACHE, MEGABYTE, Cache
from ngram_explorer.storage.rooms import Room
from ngram_explorer.storage.sources import GoneError, Source
from ngram_explorer.storage.store import FILE_NAME, Limits, Store
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.storage.weighing import weigh
from tests.visits import upload, visit_to

DAY = 86_400
STORED = Path(__file__).parent / "stored"


def megabyte(letter):
    return Source.upload([("a.txt", letter * MEGABYTE)])


def test_the_cache_keeps_to_its_usual_weight_and_drops_the_least_recently_used():
    cache, made = Cache(4 * MEGABYTE, seconds_in_use=0), []
    for key in "abcadab":
        cache.get(key, lambda key=key: made.append(key) or np.zeros(MEGABYTE, dtype=np.uint8))
        assert cache.weight <= cache.usual_weight
    assert made == list("abcdb")


def test_many_threads_make_a_value_once():
    cache, made, start = Cache(MEGABYTE), [], threading.Barrier(8)

    def ask(_):
        start.wait()
        return cache.get("key", lambda: (made.append(1), time.sleep(0.02), object()))

    with ThreadPoolExecutor(8) as pool:
        assert len(set(map(id, pool.map(ask, range(8))))) == len(made) == 1


def test_counts_that_grow_are_weighed_again():
    data = visit_to(corpus="python", unit="char", split_seed=77).experiment.data
    small, before = weigh(data), CACHE.weight
    count_up_to(data, 10)
    assert CACHE.weight - before >= weigh(data) - small > MEGABYTE


def test_visitors_with_the_same_text_share_counts_across_threads():
    visits = [visit_to(unit="char", order=order, method="kneser-ney") for order in range(1, 9)]
    text = "\n".join(f"line {number * 7919}" for number in range(3000))
    for visit in visits:
        upload(visit, ("same.txt", text.encode()))
    with ThreadPoolExecutor(8) as pool:
        experiments = [visit.experiment for visit in visits]
        losses = list(pool.map(lambda each: each.fitted.loss("validation"), experiments))
    assert len({visit.settings.texts.corpus for visit in visits}) == 8
    assert len({id(each.data.counted) for each in experiments}) == 1
    parts = lm.split(text.splitlines())
    assert losses == [
        lm.fit(parts.training, "char", n, lm.KneserNey()).score(parts.validation).loss for n in range(1, 9)
    ]


def test_results_keep_their_source_in_the_cache_and_go_with_it():
    cache = Cache(MEGABYTE)
    for key, source in (("data", None), ("result", "data"), ("other", None)):
        cache.put(key, key, source)
    assert cache.get("result", lambda: None) == "result"
    cache.drop(1, None)
    assert [cache.get(key, lambda: None) for key in ("data", "result")] == ["data", "result"]
    cache.put("data", "counted afresh")
    assert [cache.get(key, lambda: None) for key in ("result", "other")] == [None, None]


def test_one_visitors_uploads_never_evict_anothers():
    store = Store(None, Limits(in_all=4 * MEGABYTE, each_visitor=2 * MEGABYTE))
    book, first, second = (store.add_text(*each) for each in zip("tss", map(megabyte, (b"t", b"a", b"b")), strict=True))
    with pytest.raises(lm.InputError, match=r"You can keep .* 2 MB in all"):
        store.add_text("s", megabyte(b"c"))
    store.add_text("u", megabyte(b"d"))
    with pytest.raises(lm.InputError, match="as much text as it can"):
        store.add_text("v", megabyte(b"f"))
    assert [store.open_text(each) for each in (book, first, second)] == list(map(megabyte, (b"t", b"a", b"b")))

    store.delete_text("s", book)
    store.delete_text("s", first)
    assert store.open_text(book) == megabyte(b"t")
    with pytest.raises(GoneError):
        store.open_text(first)
    assert store.open_text(store.add_text("v", megabyte(b"f"))).files[0].load() == b"f" * MEGABYTE


def test_notes_are_bounded_too():
    store = Store(None, Limits())
    store.set_note("a", "first", "x" * MEGABYTE)
    with pytest.raises(lm.InputError, match="cannot remember any more"):
        store.set_note("a", "second", "x" * MEGABYTE)
    assert (store.topics("a"), store.topics("b"), store.note("b", "first")) == (["first"], [], None)


def test_the_limit_applies_to_all_files_together():
    with pytest.raises(lm.InputError, match="50 MB in all"):
        Source.upload([("a.txt", b"a" * MEGABYTE)] * 51)


def test_a_text_outlives_a_restart_until_it_has_gone_unopened_for_too_long(tmp_path):
    def restarted(day):
        return Store(tmp_path / "new", Limits(days=90), clock=lambda: 1e9 + day * DAY)

    opened, forgotten = (restarted(0).add_text("owner", megabyte(letter)) for letter in (b"a", b"b"))
    assert restarted(89).open_text(opened).files[0].load() == b"a" * MEGABYTE
    assert list(restarted(89).texts_of("owner")) == [opened, forgotten]
    assert list(restarted(91).texts_of("owner")) == [opened]
    with pytest.raises(GoneError, match="unopened for 90 days"):
        restarted(180).open_text(opened)


def test_the_store_is_one_private_file_and_a_deleted_text_leaves_no_trace(tmp_path):
    store = Store(tmp_path, Limits())
    text = store.add_text("owner", Source.upload([("diary.txt", b"a secret " * 9999)]))
    (path,) = tmp_path.iterdir()
    assert (stat.S_IMODE(path.stat().st_mode), b"a secret" in path.read_bytes()) == (0o600, True)
    store.delete_text("owner", text)
    assert b"a secret" not in path.read_bytes() and b"diary" not in path.read_bytes()


def test_a_store_in_memory_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    storage.store.__wrapped__().add_text("owner", megabyte(b"a"))
    assert not list(tmp_path.iterdir())
    monkeypatch.delenv("NGRAM_STORE")
    storage.store.__wrapped__()
    assert [path.relative_to(tmp_path).parts for path in tmp_path.rglob("*.*")] == [("ngram-explorer", FILE_NAME)]


@pytest.mark.parametrize("damage", ["later release", "not a database"])
def test_a_store_that_cannot_be_read_is_left_alone(tmp_path, damage):
    if damage == "later release":
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
            database.execute("PRAGMA user_version = 99")
    else:
        (tmp_path / FILE_NAME).write_bytes(b"something else" * 99)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(lm.InputError, match=damage):
        Store(tmp_path, Limits())
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_format_1_store_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.executescript((STORED / "store-1.sql").read_text())
    store = Store(tmp_path, Limits(), clock=lambda: 1e9)
    ((key, source),) = store.texts_of("owner").items()
    assert read(store.open_text(key)).documents == ["one two", "three four"]
    assert (source.title, store.note("owner", f"text upload:{key}")) == ("a.csv", {"alphabet": "simple"})


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Make a stored guard the app's store."""

    def restore(name):
        with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
            database.executescript((STORED / name).read_text(encoding="utf-8"))
        restored = Store(tmp_path, Limits(), clock=lambda: 1e9)
        for module in (rooms, visitors):
            monkeypatch.setattr(module, "store", lambda: restored)
        return restored

    return restore


def test_a_format_1_store_gains_rooms_which_expire_like_texts(stored):
    store = stored("store-1.sql")
    Room.start("owner").admit("phone")
    assert (Room.owned_by("owner").phones(), len(store.texts_of("owner"))) == (["phone"], 1)
    store.clock = lambda: 1e9 + 91 * DAY
    assert (Room.owned_by("owner"), rooms.select("SELECT * FROM phones")) == (None, [])


def test_a_format_2_store_opens_whole(stored):
    stored("store-2.sql")
    visit = visit_to("Room", visitor=Visitor("teacher"))
    room = visit.visitor.room
    assert (room.is_locked, room.phones(), room.explored["title"]) == (True, ["first", "second"], "Counts")
    assert (read(corpora.source(room.corpus)).documents, sentences.tally(room)) == (["the cat sat"], (1, 1, 0))
    assert predict.spread(polls.current(room)).data()["answer"].tolist() == ["0.5", "0.625"]
    score = guess_view.view(room).frame(Experiment(RoomGame(visit, room).settings))["score"]
    assert score["readouts"][0][:2] == ("The class", "1")
    assert "You were right" in str(guess.screen(room, "first"))
    homework = Homework(Visitor("first"), read_lesson(STORED / "homework.toml"))
    assert (homework.name, homework.reply(1).answer, homework.unanswered()) == ("Zoë", "My own words.", [2, 3, 4, 5, 6])
