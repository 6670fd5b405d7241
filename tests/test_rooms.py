"""Rooms without a browser: who may do what, the limits, and what each phone is sent."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import lm
from lm.experiments.estimates import spread
from lm.experiments.guessing import Votes
from lm.spelling import spell, unspell
from ngram_explorer import network
from ngram_explorer.lessons.questions import Question
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms import desk, guess_view, joining, limits, predict, screen
from ngram_explorer.rooms.catalogue import views_of
from ngram_explorer.rooms.explore import Destination
from ngram_explorer.rooms.guess import RoomGame
from ngram_explorer.rooms.phones import Phone
from ngram_explorer.storage import corpora, polls, rooms, sentences
from ngram_explorer.storage.rooms import Activity, Role, Room
from ngram_explorer.storage.sources import GoneError
from ngram_explorer.storage.visitors import Visitor
from tests.visits import paste, visit_to, words_in

NUMBER = Question("A step", "", "How many?", [], "", 0.625, None, "It is 0.625.")
WRITTEN = replace(NUMBER, answer=None)


class Classroom:
    def __init__(self, size=3, **settings):
        self.visit = visit_to("Room", **settings)
        self.code = Room.start(self.visit.visitor.id).code
        self.phones = [self.join() for _ in range(size)]
        self.desk = Phone(self.visit.visitor.id, self.code, wants_desk=True)
        self.game = RoomGame(self.visit, self.room)

    @property
    def room(self):
        return self.visit.visitor.room

    def join(self):
        phone = Phone(Visitor.of({}).id, self.code)
        phone.enter({"text": self.code}, "school")
        return phone

    def vote(self, *answers):
        for phone, answer in zip(self.phones, answers, strict=False):
            phone.send({"do": "vote", "poll": polls.current(self.room).id, "text": answer})

    def play(self):
        self.room.choose(Activity.GUESS)
        self.game.start()
        return unspell(self.game.rounds[0].question["truth"])

    def ask(self, question, is_revealed=False):
        self.room.choose(Activity.PREDICT)
        predict.ask(self.room, "lesson", question, is_revealed)

    def cell(self, name):
        experiment = Experiment(self.game.settings)
        return guess_view.view(self.room).panel(experiment).cells[name].draw(experiment)


def sent_to(phone):
    return json.dumps(screen.to_json(phone.screen()), ensure_ascii=False)


def write(phone, text, receipt=None):
    phone.send({"do": "write", "text": text, "receipt": receipt or text[:30]})


def press(phone, label):
    buttons = (button for block in phone.screen() for button in getattr(block, "buttons", ()))
    phone.send(next(button.message for button in buttons if button.label == label))


def test_approved_sentences_are_a_corpus_and_nothing_else_is():
    class_ = Classroom()
    ann, bo, cy = class_.phones
    write(ann, "  One. Two\n\x00three\u202e ")
    write(bo, "*** START OF THE PROJECT GUTENBERG EBOOK X ***")
    seen_by_the_teacher = class_.desk.screen()
    write(cy, "too new to have been read")
    assert "One" not in sent_to(bo) and class_.room.corpus not in class_.visit.visitor.corpus_titles([])
    with pytest.raises(lm.InputError, match="no approved sentence"):
        corpora.source(class_.room.corpus)

    class_.desk.send(next(block for block in seen_by_the_teacher if type(block) is screen.Buttons).buttons[0].message)
    documents = visit_to(corpus=class_.room.corpus).experiment.data.corpus.documents
    assert documents == ["One. Two three", "*** START OF THE PROJECT GUTENBERG EBOOK X ***"]
    assert class_.visit.visitor.corpus_titles([])[class_.room.corpus] == "The class's sentences"

    key = class_.room.corpus
    class_.room.delete()
    assert not corpora.exists(key)
    with pytest.raises(GoneError):
        corpora.source(key)


def test_a_sentence_that_is_sent_again_counts_once_even_after_its_removal():
    class_ = Classroom(1)
    for _ in range(2):
        write(class_.phones[0], "hello")
    press(class_.desk, "Remove")
    write(class_.phones[0], "hello")
    assert sentences.tally(class_.room) == (0, 0, 1)


def test_the_code_gives_no_control_and_no_text():
    class_, other = Classroom(1), Classroom(1)
    write(class_.phones[0], "mine")
    class_.play()
    paste(class_.visit, "a private diary")
    approve = {"do": "approve", "first": 0, "last": 2**40}
    pretender = replace(class_.phones[0], wants_desk=True)
    for phone in (class_.phones[0], pretender, replace(other.desk, code=class_.code)):
        with pytest.raises(lm.InputError):
            phone.send(approve)
    other.desk.send(approve)
    with pytest.raises(lm.InputError, match="too late"):
        other.phones[0].send({"do": "vote", "poll": polls.current(class_.room).id, "text": "the"})
    assert sentences.tally(class_.room).waiting == 1 and "mine" not in sent_to(pretender)
    assert views_of(Visitor(pretender.id)) == {}
    for secret in (class_.room.owner, class_.room.id, "upload"):
        assert secret not in sent_to(class_.phones[0])


def test_asking_for_a_screen_does_not_tell_whether_a_code_is_in_use():
    stranger = Visitor.of({}).id
    assert sent_to(Phone(stranger, Classroom(0).code)) == sent_to(Phone(stranger, "AAAAAA"))


def test_a_paired_phone_is_a_desk_until_it_is_unpaired():
    class_ = Classroom(2)
    own, pupil = class_.phones
    with pytest.raises(lm.InputError, match="No phone"):
        joining.pair(class_.room, "")
    joining.pair(class_.room, joining.pairing_number(class_.room, own.id))
    write(pupil, "hello")
    press(own, "Approve")
    assert (sentences.as_file(class_.room), class_.room.phones()) == (b"hello\n", [pupil.id])
    joining.unpair_all(class_.room)
    assert class_.room.role_of(own.id) is Role.PUPIL and "hello" not in sent_to(own)


@pytest.mark.parametrize(
    ("message", "refusal"),
    [
        ({"do": "write", "text": "a" * 201}, "201 characters, and the limit is 200"),
        ({"do": "write", "text": " \u200b\u3164\n"}, "Type something"),
        ({"do": "write", "text": ["a"]}, "could not read"),
        ({"do": "vote", "poll": 2**70}, "could not read"),
        ({"do": "vote", "poll": 0}, "too late"),
        ({}, "Only the teacher"),
    ],
)
def test_a_bad_message_is_refused_plainly(message, refusal):
    with pytest.raises(lm.InputError, match=refusal):
        Classroom(1).phones[0].send(message)


def test_the_sizes_of_a_room_are_limited(monkeypatch):
    class_ = Classroom(rooms.MOST_PHONES)
    with pytest.raises(lm.InputError, match="full"):
        class_.join()
    assert class_.phones[0].enter({"text": class_.code}, "school").code == class_.code
    for number in range(10):
        write(class_.phones[0], f"sentence {number}")
    with pytest.raises(lm.InputError, match="10 of your sentences are waiting"):
        write(class_.phones[0], "one more")
    monkeypatch.setattr(sentences, "MOST_IN_A_ROOM", 10)
    with pytest.raises(lm.InputError, match="This room has 10 sentences"):
        write(class_.phones[1], "one more")
    monkeypatch.setattr(rooms, "MOST_ROOMS", 1)
    with pytest.raises(lm.InputError, match="its limit"):
        Room.start("somebody else")
    assert Room.start(class_.room.owner) == class_.room


def test_an_allowance_comes_back_after_a_minute():
    now = [0.0]
    allowance = limits.Allowance(2, "Wait.", lambda: now[0])
    for now[0] in (0, 59):
        allowance.spend("phone")
    allowance.spend("another")
    with pytest.raises(limits.TooOftenError):
        allowance.spend("phone")
    now[0] = 61
    allowance.spend("phone")


def test_a_school_behind_one_address_gets_in_whatever_it_mistypes():
    class_, address = Classroom(1), Visitor.of({}).id

    def mistype(phone):
        with pytest.raises(lm.InputError) as refused:
            phone.enter({"text": "AAAAAA"}, address)
        return refused.type

    persistent = Phone("persistent " + address)
    assert [mistype(persistent) for _ in range(2000)].count(lm.InputError) == 10
    for number in range(400):
        phone = Phone(f"pupil {number}")
        mistype(phone), mistype(phone)
        phone.enter({"text": f" {class_.code[:3].lower()}-{class_.code[3:]}"}, address)
    assert len(class_.room.phones()) == 401

    assert [mistype(Phone(f"guesser {number}")) for number in range(300)].count(lm.InputError) == 190
    with pytest.raises(limits.TooOftenError, match="scan the QR code"):
        Phone("late").enter({"text": class_.code}, address)
    assert Phone("late").enter({"invitation": class_.room.invitation}, address).code == class_.code
    assert class_.phones[0].enter({"text": class_.code}, address).code == class_.code


def test_one_phone_has_one_vote_however_the_requests_overlap():
    class_ = Classroom(20)
    class_.play()
    poll = polls.current(class_.room)
    messages = [{"do": "vote", "poll": poll.id, "text": f"w{number}"} for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(Phone.send, class_.phones * 10, messages))
    assert poll.counts().total() == 20
    class_.game.reveal(poll)
    with pytest.raises(lm.InputError, match="too late"):
        class_.vote("the")


def test_what_a_phone_is_sent_does_not_depend_on_the_truth_until_the_reveal():
    class_ = Classroom(1)
    class_.play()
    class_.vote("the")
    poll = polls.current(class_.room)
    polls.ask(class_.room, Activity.GUESS, "again", poll.question | {"truth": "SECRET", "seed": 123454321})
    class_.vote("SECRE")
    assert "SECRET" not in sent_to(class_.phones[0]) and "123454321" not in sent_to(class_.phones[0])
    polls.current(class_.room).reveal()
    assert "SECRET" in sent_to(class_.phones[0])

    class_.ask(NUMBER)
    class_.vote("5/8")
    assert not any(word in sent_to(class_.phones[0]) for word in ("625", "Right"))
    assert "✓" not in json.dumps(predict.spread(polls.current(class_.room)).to_json(), ensure_ascii=False)
    class_.ask(NUMBER, is_revealed=True)
    assert all(word in sent_to(class_.phones[0]) for word in ("625", "Right"))


def test_the_class_and_the_model_are_scored_by_one_rule():
    class_ = Classroom(4, corpus="lesson", unit="whitespace")
    truth = class_.play()
    poll, wrong = polls.current(class_.room), "data" if truth != "data" else "models"
    for phone, token in zip(class_.phones, [truth] * 3 + [wrong], strict=True):
        phone.send({"do": "vote", "poll": poll.id, "key": spell(token)})
    class_.game.reveal(poll)
    passage = poll.question["passage"]
    model = class_.visit.experiment.model
    losses = f"loss of {-math.log(0.75):.2f} and the model {-math.log(model.probability(truth, passage)):.2f}"
    score = words_in(class_.cell("score"))
    assert losses in score and f"The class 1\nThe model {int(model.top(passage, 1)[0][0] == truth)}" in score
    table = class_.cell("votes").data().set_index("token")
    assert table.loc[wrong].tolist() == pytest.approx([0.25, model.probability(wrong, passage)])


def test_votes_break_a_tie_as_a_model_does_and_keep_markers_apart():
    votes = Votes({spell(lm.EOS): 2, "b": 2, "a": 2, spell("<eos>"): 1, "z": 3})
    assert list(map(spell, votes.ranking)) == ["z", "a", "b", "</s>", "%3Ceos>"]
    assert (votes.probability(lm.EOS), votes.probability("<eos>")) == (0.2, 0.1)


def test_a_game_keeps_its_text_and_does_not_skip_a_round():
    class_ = Classroom(1, corpus="cook")
    class_.play()
    with pytest.raises(lm.InputError, match="Nobody has voted"):
        class_.game.reveal(class_.game.rounds[0])
    class_.vote("the")
    class_.game.reveal(class_.game.rounds[0])
    class_.visit.change({"corpus": "names", "order": 3})
    first = class_.game.rounds[0]
    for _ in range(2):
        class_.game.go_on_from(first)
    assert class_.game.settings.values(["corpus", "unit", "order", "round"]) == {
        "corpus": "cook",
        "unit": "word",
        "order": 3,
        "round": 1,
    }


def test_words_of_a_pupils_own_wait_for_approval_in_every_activity():
    class_ = Classroom()
    class_.play()
    class_.vote("qqrude", "qqrude", "the")
    class_.game.reveal(class_.game.rounds[0])

    def projector():
        return json.dumps([class_.cell(name).to_json() for name in ("question", "votes", "score")])

    assert "qqrude" not in projector()
    press(class_.desk, "Approve")
    assert "qqrude" in projector()

    class_.ask(WRITTEN)
    class_.vote("rude", "Many.", "many")
    assert "rude" not in words_in(predict.spread(polls.current(class_.room)))
    press(class_.desk, "Remove")
    desk.approve_unread(class_.room)
    shown = words_in(predict.spread(polls.current(class_.room)))
    assert "2 × Many." in shown and "rude" not in shown


def test_a_question_keeps_its_answers_until_it_is_asked_afresh():
    class_ = Classroom()
    class_.ask(NUMBER)
    with pytest.raises(lm.InputError, match="Type a number"):
        class_.vote("nan")
    class_.vote("0,625", "inf", "1,000")
    class_.ask(WRITTEN)
    class_.ask(NUMBER, is_revealed=True)
    assert predict.spread(polls.current(class_.room)).data()["answer"].tolist() == ["✓ 0.625", "1,000", "∞"]
    predict.ask_afresh(polls.current(class_.room))
    assert not polls.current(class_.room).counts()


def test_a_lone_answer_has_a_narrow_bar():
    class_ = Classroom(1)
    class_.ask(NUMBER)
    class_.vote("0.5")
    drawn = predict.spread(polls.current(class_.room)).figure
    left, right = drawn["layout"]["xaxis"]["range"]
    assert drawn["data"][0]["width"] < (right - left) / 5


@pytest.mark.parametrize(
    "estimates",
    [[], [n / 100 for n in range(30, 90)], [*range(-20, 20), math.inf], [10.0**n for n in range(-300, 309, 19)]],
)
def test_every_estimate_is_in_exactly_one_bin(estimates):
    bins = spread(estimates)
    assert sum(each.size for each in bins) == len(estimates) and len(bins) <= 12
    assert all(sum(each.holds(value) for each in bins) == 1 for value in estimates)


def test_explore_keeps_an_upload_back_until_it_is_shared():
    class_ = Classroom(1)
    class_.room.choose(Activity.EXPLORE)
    private = Destination("Counts", "counts?corpus=upload:one", ["upload:one"])
    private.send(class_.room)
    assert "upload" not in sent_to(class_.phones[0])
    private.send(class_.room, sharing=True)
    Destination("Counts", "counts?corpus=upload:two", ["upload:one", "upload:two"]).send(class_.room)
    assert "upload:one" in sent_to(class_.phones[0])


@pytest.mark.parametrize(
    ("url", "listening_on", "expected"),
    [
        ("http://localhost:8501/", "127.0.0.1", None),
        ("http://[::1]:8501/", "::1", None),
        ("http://localhost:8501/a/", "0.0.0.0", "http://192.0.2.7:8501/a/"),
        ("http://0.0.0.0:8501/", "0.0.0.0", "http://192.0.2.7:8501/"),
        ("https://school.example/ngrams/", "127.0.0.1", "https://school.example/ngrams/"),
    ],
)
def test_a_code_is_shown_only_with_an_address_that_phones_can_open(monkeypatch, url, listening_on, expected):
    monkeypatch.setattr(network, "addresses", lambda: [network.Address("192.0.2.7", "wlan0")])
    assert joining.class_address(url, listening_on) == expected


@pytest.mark.parametrize(
    ("unit", "typed", "token"),
    [("word", " the ", "the"), ("char", " ", " "), ("subword", " the ", " the"), ("subword", "the", " the")],
)
def test_a_typed_guess_is_one_token_of_the_games_unit(unit, typed, token):
    class_ = Classroom(1, unit=unit)
    class_.play()
    class_.vote(typed)
    class_.game.reveal(class_.game.rounds[0])
    assert class_.game.rounds[0].counts() == {spell(token): 1}
    assert class_.cell("votes").data()["class"][0] == 1
