"""A teacher and several phones, at a plain-HTTP address with a base path, as in a classroom."""

import re
import signal
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PROJECTOR, chromium_path, serve, settle
from tests.browser.tab import PHONE, Tab, as_file

HOST = "classroom.test"  # which this browser alone takes to be loopback
COMMAND = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.baseUrlPath=ngrams")
CONNECTED = "[data-test-connection-state=CONNECTED]"
MARKUP = "<img src=x onerror=alert(1)> **the** ![](y.png) cat"


class School:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.port, self.running = browser, folder, 0, ExitStack()
        self.faults = []
        self.start()
        self.url = f"http://{HOST}:{self.port}/ngrams"

    def start(self):
        self.server = self.running.enter_context(serve(COMMAND, {"NGRAM_STORE": str(self.folder)}, port=self.port))
        self.port = urlsplit(self.server.url).port

    def restart(self, *tabs, meanwhile=lambda: None):
        self.running.close()
        for tab in tabs:
            tab.page.locator(CONNECTED).wait_for(state="detached")
        meanwhile()
        self.start()
        for tab in tabs:
            tab.page.locator(CONNECTED).wait_for(timeout=90_000)

    def page(self, **options):
        page = self.browser.new_context(**options).new_page()
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        page.on("request", lambda r: urlsplit(r.url).hostname in (None, HOST) or self.faults.append(r.url))
        return page

    def teacher(self):
        tab = Tab(self.page(viewport=PROJECTOR), self.url)
        tab.open("room")
        tab.button("Start a room").click()
        self.code = tab.page.locator(".large .join-code").inner_text()
        return tab

    def phone(self, code=None):
        phone = Phone(self.page(**PHONE))
        phone.page.goto(f"{self.url}/join")
        phone.send(code or self.code)
        return phone

    def phones(self, how_many):
        phones = [self.phone(self.code.lower()) for _ in range(how_many)]
        for phone in phones:
            phone.page.wait_for_url("**code=*")
        return phones


class Phone:
    def __init__(self, page):
        self.page, self.screen, self.box = page, page.locator("main"), page.locator("#typed")

    def send(self, text):
        self.box.clear()
        self.box.press_sequentially(text)
        self.box.press("Enter")

    def press(self, name, within=None):
        self.page.wait_for_timeout(450)  # sooner would be a double tap
        (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def item(self, text):
        return self.page.locator(".item", has_text=text)

    def shows(self, text):
        expect(self.screen).to_contain_text(text)

    def is_refused(self, text):
        expect(self.page.get_by_role("alert")).to_contain_text(text)


@pytest.fixture
def school(browser, tmp_path):
    flags = ["--disable-gpu", "--no-proxy-server", "--disable-background-networking", "--disable-component-update"]
    flags.append(f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND")
    with closing(browser.browser_type.launch(executable_path=chromium_path(), args=flags)) as own:
        school = School(own, tmp_path)
        with school.running:
            yield school
    assert not school.faults


def choose(teacher, activity):
    teacher.page.get_by_role("radio", name=activity, exact=True).click()


def counts(teacher):
    return teacher.page.locator(".room-counts")


def desk_of(school, teacher):
    desk = Phone(teacher.page.context.new_page())
    desk.page.goto(f"{school.url}/join?code={school.code}&desk")
    return desk


def test_a_class_goes_through_every_activity_with_a_restart_in_the_middle(school):
    teacher = school.teacher()
    ann, bo, cy = phones = school.phones(3)
    expect(counts(teacher)).to_have_text("3 phones")

    choose(teacher, "Write")
    for phone, sentence in zip(phones, ("the cat sat", MARKUP, "something rude"), strict=True):
        phone.shows("Write a sentence")
        phone.send(sentence)
        expect(phone.item(sentence)).to_contain_text("Waiting")
    expect(counts(teacher)).to_contain_text("3 to approve")
    assert not any("rude" in page.content() for page in (teacher.page, ann.page, bo.page))
    desk = desk_of(school, teacher)
    desk.press("Approve", desk.item("the cat sat"))
    expect(teacher.cell("written").locator("p")).to_have_text(["the cat sat"])
    expect(teacher.cell("heatmap")).to_contain_text("cat")
    desk.press("Remove", desk.item("rude"))
    cy.shows("left this one out")
    desk.press("Approve all")
    expect(teacher.cell("written").locator("p")).to_have_text([MARKUP, "the cat sat"])
    expect(teacher.cell("heatmap")).to_contain_text("onerror")
    expect(bo.item("In the corpus").locator("p")).to_have_text(MARKUP)
    cy.box.fill("half a sen")

    choose(teacher, "Guess")
    for phone in phones:
        phone.shows("Round 1 of 20")
    ann.send("two words")
    ann.is_refused("one token")
    expect(ann.box).to_have_value("two words")
    ann.send("was")
    ann.press("the")
    ann.shows("Your vote is “the”")
    bo.press("the")
    expect(counts(teacher)).to_have_text("2 of 3 voted")

    def vote_with_no_server():
        cy.send("qqrude")
        expect(cy.page.locator("#offline")).to_be_visible()

    school.restart(teacher, meanwhile=vote_with_no_server)
    expect(counts(teacher)).to_contain_text("3 of 3 voted")
    ann.page.reload()
    ann.shows("Your vote is “the”")

    teacher.button("Reveal").click()
    expect(teacher.cell("question")).to_contain_text("The class guessed “the”")
    truth = teacher.cell("question").locator(".chip.focus").inner_text()
    expect(ann.page.locator(".blank")).to_have_text(truth)
    ann.shows(f"Your score is {int(truth == 'the')} out of 1")
    expect(teacher.cell("votes")).to_contain_text(f"✓ {truth}")
    assert teacher.traces("votes")[0]["y"][0] == pytest.approx(2 / 3, abs=1e-5)
    assert "qqrude" not in teacher.page.content()
    teacher.button("Next round").dblclick()
    bo.shows("Round 2 of 20")
    expect(counts(teacher)).to_have_text("0 of 3 voted")

    choose(teacher, "Predict")
    expect(teacher.button("Open Lessons")).to_be_visible()
    teacher.open("lessons?v=2&lesson=probabilities&lesson_step=2")
    for phone, answer in zip(phones, ("0.6", "6/10", "30%"), strict=True):
        phone.shows("What is the estimate for the first category?")
        phone.send(answer)
    expect(counts(teacher)).to_have_text("3 of 3 answered")
    teacher.button("Show the class's answers").click()
    expect(teacher.cell("answers").locator(".xtick")).to_have_text(["0.3", "0.6"])
    assert teacher.traces("answers")[0]["y"] == [1, 2]
    assert "Lagrange" not in ann.page.content()
    teacher.press("Show the answer")
    ann.shows("✓ Right.")
    cy.shows("Lagrange")
    teacher.press("Next")
    ann.press("B. The uniform guess")
    teacher.button("Show the class's answers").click()
    expect(teacher.cell("answers")).to_contain_text("Answers 1")
    bo.press("A. Our fit")
    expect(teacher.cell("answers")).to_contain_text("Answers 2")

    teacher.open("counts?v=2&corpus=cook&order=3")
    teacher.page.locator(".st-key-room-badge button").click()
    teacher.button("Send this view to the phones").click()
    teacher.page.keyboard.press("Escape")
    link = ann.page.get_by_role("link", name="Open Counts")
    expect(link).to_have_attribute("href", "./counts?v=2&corpus=cook&order=3")
    teacher.select("corpus", "The class's sentences")
    expect(link).to_have_attribute("href", re.compile("corpus=room"))
    with ann.page.expect_popup() as opened:
        link.click()
    expect(opened.value.locator("[data-cell=heatmap]")).to_contain_text("cat")
    expect(opened.value.locator(".room-counts")).to_have_count(0)

    teacher.go_to("Room", "Class activities")
    choose(teacher, "Write")
    expect(cy.box).to_have_value("half a sen")
    teacher.button("More").click()
    assert teacher.download(teacher.button("Download the class's sentences")).decode() == f"the cat sat\n{MARKUP}\n"
    teacher.page.get_by_text("Delete the room").click()
    teacher.button("Delete for good").click()
    expect(teacher.button("Start a room")).to_be_visible()
    ann.shows("You are not in that room")
    assert b"the cat sat" not in (school.folder / "store.sqlite3").read_bytes()


def test_the_way_in_the_lock_and_the_teachers_own_phone(school):
    teacher = school.teacher()
    expect(teacher.page.locator(".large .join-address")).to_have_text(f"{HOST}:{school.port}/ngrams/join")
    expect(teacher.page.get_by_alt_text("QR code").first).to_be_attached()
    page, loaded = school.page(**PHONE), []
    page.on("response", lambda response: loaded.append(response))
    page.goto(f"{school.url}/Join")
    pupil = Phone(page)
    pupil.shows("Join a room")
    assert {urlsplit(each.url).path for each in loaded} == {"/ngrams/Join", "/ngrams/join", "/ngrams/join/screen"}
    assert sum(len(each.body()) for each in loaded if each.ok) < 50_000
    pupil.send("AAAAAA")
    pupil.is_refused("There is no room AAAAAA")
    pupil.send(school.code)
    (own,) = school.phones(1)

    teacher.page.get_by_text("Lock", exact=True).click()
    expect(teacher.page.locator(".invitation.large")).to_contain_text("locked")
    school.phone().is_refused("This room is locked")
    pupil.page.goto(f"{school.url}/join?code={school.code}&desk")
    pupil.shows("only in the browser that started a room")
    pupil.page.goto(f"{school.url}/join")
    pupil.press(f"Back to room {school.code}")
    pupil.shows("You are in")

    own.page.get_by_text("I am the teacher").click()
    number = re.search(r"\d{4} \d{4}", own.screen.inner_text())[0]
    teacher.button("Approve").click()
    teacher.page.get_by_label("Or join on your own phone").fill(number)
    teacher.button("Pair").click()
    own.shows("Teacher's desk")
    teacher.page.keyboard.press("Escape")

    choose(teacher, "Write")
    pupil.shows("Write a sentence")
    pupil.page.context.set_offline(True)
    pupil.send("sent while asleep")
    pupil.page.context.set_offline(False)
    pupil.send("and another")
    expect(own.page.locator(".item")).to_have_count(2)
    own.item("asleep").get_by_role("button", name="Approve").dblclick()
    expect(teacher.cell("written").locator("p")).to_have_text(["sent while asleep"])

    teacher.button("Open in the Playground").click()
    expect(teacher.cell("glimpse")).to_contain_text("3 tokens")
    own.press("Approve all")
    expect(teacher.cell("glimpse")).to_contain_text("5 tokens")
    own.press("Remove", own.item("asleep"))
    expect(teacher.cell("glimpse")).to_contain_text("2 tokens")

    pupil.page.reload()
    pupil.shows("Write a sentence")
    with pupil.page.expect_response(lambda response: response.status == 503):  # Ctrl+C does not wait for phones
        pupil.page.wait_for_timeout(500)
        school.server.process.send_signal(signal.SIGINT)


def test_a_forgotten_tab_changes_nothing_when_the_server_comes_back(school):
    teacher = school.teacher()
    (phone,) = school.phones(1)
    forgotten = [Tab(teacher.page.context.new_page(), school.url) for _ in range(2)]
    for tab, path in zip(forgotten, ("room", "lessons?v=2&lesson=counting"), strict=True):
        tab.page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
        tab.open(path)
    teacher.page.get_by_text("Lock", exact=True).click()
    choose(teacher, "Predict")
    phone.shows("Predict")
    teacher.open("lessons?v=2&lesson=counting")
    phone.shows("what does it get right?")
    teacher.press("Next")
    phone.press("B. The model")
    phone.shows("You answered")

    school.restart(teacher, *forgotten)
    expect(forgotten[0].page.get_by_role("radio", name="Predict")).to_be_checked()
    expect(forgotten[1].button("Ask the phones")).to_be_visible()
    phone.page.reload()
    phone.shows("You answered “The model”")
    school.phone().is_refused("locked")


def test_a_control_that_loads_slowly_keeps_its_value_while_the_room_changes(school):
    teacher = school.teacher()
    (phone,), desk, held = school.phones(1), desk_of(school, teacher), []
    teacher.open("room?v=2&order=3")
    teacher.page.route("**/*NumberInput*", lambda route: held.append(route))
    choose(teacher, "Write")
    for sentence in ("one", "two"):
        phone.send(sentence)
        desk.press("Approve", desk.item(sentence))
        expect(teacher.cell("written")).to_contain_text(sentence)
    (route,) = held
    route.continue_()
    expect(teacher.page.locator(".st-key-set-order input")).to_have_value("3")


def test_explore_shares_an_upload_only_when_asked(school):
    teacher = school.teacher()
    (phone,) = school.phones(1)
    choose(teacher, "Explore")
    link = phone.page.get_by_role("link", name="Open")
    expect(link).to_have_attribute("href", "./")
    teacher.go_to("Playground")
    teacher.upload(as_file("diary.txt", "my own words\nand more of them"))
    expect(teacher.button("Share this text")).to_be_visible()
    assert "upload" not in phone.page.content()
    teacher.button("Share this text").click()
    expect(link).to_have_attribute("href", re.compile("corpus=upload"))
    expect(teacher.button("Share this text")).to_have_count(0)


def test_a_server_that_phones_cannot_reach_says_how_to_start_it(tab):
    tab.open("room")
    expect(tab.page.locator(".message")).to_contain_text("python run.py --classroom")
    tab.button("Start a room to try on this computer").click()
    with tab.page.expect_popup() as opened:
        tab.page.locator("a:visible", has_text="Try a pupil's page").click()
    expect(opened.value.locator("main")).to_contain_text("You are in")
    settle(tab.page)
    expect(tab.page.locator(".invitation, .join-code")).to_have_count(0)
