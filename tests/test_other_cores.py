"""Frames from another process are the server's own, and whatever it cannot draw comes back to the server."""

import gzip
import json

import pytest

from lm import InputError
from ngram_explorer.live import frame_process
from ngram_explorer.live.frame_process import Answer, FrameProcess, Order
from ngram_explorer.live.other_cores import CROWD, IMPERSONAL, OtherCores
from ngram_explorer.state.links import to_query
from ngram_explorer.views.catalogue import PAGES
from tests.visits import upload, visit_to

TEXT = "\n".join(f"the {number % 7} cats sat on {number % 11} mats" for number in range(400)).encode()


@pytest.fixture(scope="module")
def cores():
    cores = OtherCores(1)
    yield cores
    for process in cores.processes:
        process.end()


def order_for(visit, *moves):
    return Order(visit.view.name, to_query(visit.settings) | {"moves": json.dumps(moves or [{}])})


def offered_by_a_class(cores, order):
    """The trial's outcome decides what becomes of the last offer."""
    for visitor in range(CROWD + 1):
        cores.offer(order, str(visitor), waiting=9)
        for process in cores.processes:
            for answer in list(process.pending):
                answer.result(120)
    return cores.offer(order, "last", waiting=9)


@pytest.mark.parametrize(
    ("page", "view"), [(p, v) for p, views in PAGES.items() for v in views if v.name in IMPERSONAL]
)
def test_another_process_draws_what_the_server_would(cores, page, view):
    visit = visit_to(page, view=view.name, seed=7)
    upload(visit, ("cats.txt", TEXT))
    visit.change({"order": 3, "method": "absolute"})
    sliders = view.panel(visit.experiment).sliders
    for moved in [{}, *({each.setting: each.stops[5]} for each in sliders)]:
        reply = offered_by_a_class(cores, order_for(visit, moved)).result(120)
        (frame,) = json.loads(gzip.decompress(reply))["frames"]
        assert frame == json.loads(view.frame_json(visit.experiment.using(**moved), moved))


def test_one_visitor_or_an_idle_server_starts_no_process():
    cores, order = OtherCores(1), order_for(visit_to())
    assert not cores.are_wanted("playground", waiting=0)
    assert not cores.are_wanted("scores", waiting=9)
    assert [cores.offer(order, "alone", waiting=9) for _ in range(5)] == [None] * 5
    assert not cores.processes


def test_learned_models_stay_with_the_server_and_a_deleted_text_is_gone_at_once(cores):
    assert offered_by_a_class(cores, order_for(visit_to(family="table"))) is None
    visit = visit_to()
    upload(visit, ("cats.txt", TEXT))
    order = order_for(visit)
    assert offered_by_a_class(cores, order).result(120)
    assert offered_by_a_class(cores, order_for(visit_to(), {"corpus": visit.settings.texts.corpus})) is None
    visit.delete_text(visit.settings.texts.corpus)
    with pytest.raises(InputError):
        cores.offer(order, "late", waiting=9)


def test_a_process_that_lacks_the_room_or_the_text_or_has_died_hands_its_work_back(monkeypatch, corpora):
    monkeypatch.setenv("NGRAM_CORPORA", str(corpora))
    monkeypatch.setattr(frame_process, "MEGABYTES", 1)
    process, small = FrameProcess(), order_for(visit_to(corpus="lesson"))

    def answer_to(order):
        process.ask(order, answer := Answer())
        return answer.result(120)

    assert answer_to(small)
    assert answer_to(Order("orders", {"v": "2", "corpus": "file:war-and-peace.txt"})) is None
    assert answer_to(Order("orders", {"v": "2", "corpus": "upload:none"})) is None
    process.end()
    assert answer_to(small) is answer_to(small) is None
