"""Every view and its controls in Chromium: from opening an address, or using a control, to a settled page."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.harness import PROJECTOR, chromium, serve, settle
from benchmarks.reruns import corpora, summarise
from benchmarks.visitor import PAGES

# Controls on the model bar are the same on every page, so they are timed on the Playground alone.
_SHARED = ("set-corpus", "set-unit", "set-order", "set-method", "set-view")


def _controls(page: Page, with_shared: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    for slider in page.get_by_role("slider").all():
        arrow = "ArrowRight" if slider.input_value() == "0" else "ArrowLeft"
        yield str(slider.get_attribute("aria-label")), partial(slider.press, arrow)
    for action in page.locator(".actions button:enabled").all()[:1]:
        yield action.inner_text(), action.click
    keys = page.eval_on_selector_all(
        '[class*="st-key-set-"]', "all => all.map(each => each.className.match(/st-key-(\\S+)/)[1])"
    )
    for key in keys:
        widget = page.locator(f".st-key-{key}")
        if (
            key not in ("set-corpus", "set-unit", "set-authors")
            and (with_shared or key not in _SHARED)
            and widget.is_visible()
        ):
            yield key.removeprefix("set-"), partial(_use, page, widget)


def _use(page: Page, widget: Locator) -> None:
    if widget.get_by_role("combobox").count():
        widget.get_by_role("combobox").click()
        page.get_by_role("option", selected=False).first.click()
    elif widget.get_by_role("radio").count():
        widget.get_by_role("radio", checked=False).first.click()
    elif widget.locator("input[type=checkbox]").count():
        widget.locator("label").first.click()
    else:
        box = widget.locator("input")
        typed = box.input_value()
        box.fill(str(int(typed) + 1) if typed.isdigit() else f"{typed} ".replace("1 ", "2") if typed else "4 1 0")
        box.press("Enter")


def run(texts: dict[str, Path]) -> None:
    with chromium() as browser:
        for query in corpora(texts):
            with serve(environment={"NGRAM_CORPORA": str(texts["alice"].parent)}) as server:
                page, visits, controls = browser.new_page(viewport=PROJECTOR), {}, {}
                page.set_default_timeout(600_000)
                for path, view in ((path, view) for path, views in PAGES.items() for view in views):
                    name, started = view or path or "playground", time.perf_counter()
                    page.goto(f"{server.url}/{path}?{query}&view={view}")
                    settle(page, 600)
                    visits[name] = time.perf_counter() - started
                    for label, use in _controls(page, with_shared=not path):
                        address, started = page.url, time.perf_counter()
                        use()
                        page.wait_for_function("before => location.href !== before", arg=address, timeout=15_000)
                        settle(page, 600)
                        controls[f"{name}/{label}"] = time.perf_counter() - started
                page.close()
            print(query)
            summarise("first visits", visits)
            summarise("controls", controls)
