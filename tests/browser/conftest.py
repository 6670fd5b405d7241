import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PROJECTOR, chromium, chromium_path, serve
from tests.browser.tab import Tab

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    if not chromium_path() and not os.environ.get("CI"):
        pytest.skip("install Chromium, or name a browser in NGRAM_CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def drop_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("corpora")


@pytest.fixture(scope="package")
def server(browser, drop_folder):
    with serve(environment={"NGRAM_CORPORA": str(drop_folder)}) as server:
        yield server


@pytest.fixture
def new_tab(browser, server):
    """Every test also checks that nothing broke in the browser, and that nothing was asked of another host."""
    contexts, faults = [], []

    def make(url=server.url, **options):
        contexts.append(browser.new_context(**{"viewport": PROJECTOR} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: urlsplit(r.url).hostname in (None, "127.0.0.1") or faults.append(r.url))
        return Tab(page, url)

    yield make
    for context in contexts:
        faults += context.pages[0].get_by_test_id("stException").all_inner_texts()
        context.close()
    assert not faults


@pytest.fixture
def tab(new_tab):
    return new_tab()
