"""What a person does in a window of a browser that Selenium drives."""

import io
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from PIL import Image
from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.harness import IS_SETTLED

PATIENCE = 60
_FIND = """const [selector, text] = arguments;
    return [...document.querySelectorAll(selector)]
        .find((node) => node.getClientRects().length && node.textContent.includes(text))"""

_IS_STILL = """const [node, reply] = arguments, place = () => JSON.stringify(node.getBoundingClientRect());
    const before = place(), isMoved = () => document.getAnimations()
        .some(({ playState, effect }) => playState === "running" && effect.target.contains(node));
    requestAnimationFrame(() => requestAnimationFrame(() => reply(place() === before && !isMoved())))"""
_NOTE_FAULTS = """const faults = (window.faults = []);
    addEventListener("error", ({ error }) => error && faults.push(`${error}`));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason}`))"""
_FAULTS = """const shown = [...document.querySelectorAll("[data-testid=stException]")];
    return shown.map((node) => node.textContent).concat(window.faults ?? [])"""


class Window:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def until(self, condition, what):
        redrawn = (StaleElementReferenceException, ElementClickInterceptedException)
        return WebDriverWait(self.browser, PATIENCE, 0.05, redrawn).until(lambda _: condition(), f"Waited for {what}")

    def settle(self):
        self.until(lambda: self.browser.execute_script(f"return Boolean(({IS_SETTLED})())"), "the page to settle")

    def open(self, path=""):
        self.browser.get(f"{self.url}/{path}")
        self.browser.execute_script(_NOTE_FAULTS)
        self.settle()

    def faults(self):
        """Errors on the page, and in its scripts since it was opened."""
        return self.browser.execute_script(_FAULTS)

    @contextmanager
    def another(self, path):
        """A second window. Under the server's other name it has cookies of its own, like another device."""
        first, other = (
            self.browser.current_window_handle,
            Window(self.browser, self.url.replace("127.0.0.1", "localhost")),
        )
        self.browser.switch_to.new_window("window")
        try:
            self.browser.get(f"{other.url}/{path}")
            yield other
        finally:
            self.browser.close()
            self.browser.switch_to.window(first)

    @contextmanager
    def changing(self):
        """Wait for what is done inside to reach the address and the screen."""
        before = self.browser.current_url
        yield
        self.until(lambda: self.browser.current_url != before, "the address to change")
        self.settle()

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.browser.current_url).query))

    def find(self, selector, text=""):
        return self.until(lambda: self.browser.execute_script(_FIND, selector, text), f"{selector} with {text!r}")

    def text(self, selector):
        return self.until(lambda: [self.find(selector).get_property("textContent")], selector)[0]

    def picture(self, cell):
        """Cut from the whole window's, as WebKit's picture of one element is partly black."""
        x, y, width, height = map(self.find(f"[data-cell={cell}] .figure").rect.get, ("x", "y", "width", "height"))
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).crop((x, y, x + width, y + height))

    def click(self, selector, text=""):
        """Once it has stopped moving, as a menu that is opening would slide away under the pointer."""

        def attempt():
            target = self.find(selector, text)
            if is_still := self.browser.execute_async_script(_IS_STILL, target):
                target.click()
            return is_still

        self.until(attempt, f"a click on {selector} with {text!r}")

    def slide(self, name, share):
        """Take hold of a slider and move it `share` of the way along, without letting go."""
        slider = self.find(f"input[type=range][aria-label='{name}']")
        track, now = slider.rect["width"] - 16, int(slider.get_property("value")) / int(slider.get_property("max"))
        hand = ActionChains(self.browser, duration=50)
        hand.move_to_element_with_offset(slider, (now - 0.5) * track, 0).click_and_hold()
        hand.move_to_element_with_offset(slider, (share - 0.5) * track, 0).perform()

    def let_go(self):
        """Below the slider, where a hand often ends up."""
        with self.changing():
            ActionChains(self.browser, duration=50).move_by_offset(0, 60).release().perform()
