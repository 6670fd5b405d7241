"""Start the app on loopback and drive it in Chromium. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from ngram_explorer.storage.machine import family_of, resident

ROOT = Path(__file__).resolve().parent.parent
PROJECTOR: ViewportSize = {"width": 1366, "height": 768}
_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
_QUIET += ["--disable-component-update", "--disable-sync"]
IS_SETTLED = """() => document.querySelector('[data-test-script-state=notRunning]')
    && document.body.dataset.shown !== undefined
    && [document.body.dataset.shown, location.search].map((query) => `${[...new URLSearchParams(query)].sort()}`)
        .reduce((shown, address) => shown === address)
    && document.querySelector(`.live-panel, .message, [class*=st-key-lesson-text], h4, [data-testid=stException]`)
    && !document.querySelector('[aria-busy=true], [data-stale=true], [data-testid=stSkeleton]')"""


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]

    @property
    def memory(self) -> int:
        """Resident, with the processes that it has started."""
        return resident(family_of(psutil.Process(self.process.pid)))


@contextmanager
def serve(
    command: Sequence[str] = (sys.executable, "-m", "streamlit", "run", "app.py"),
    environment: Mapping[str, str] | None = None,
    folder: Path = ROOT,
    port: int = 0,
) -> Iterator[Server]:
    """With a store of its own, unless the environment names one."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.headless=true"]
    with (
        tempfile.TemporaryDirectory() as store,
        subprocess.Popen(
            [*command, *flags],
            cwd=folder,
            env={**os.environ, "NGRAM_STORE": store, **(environment or {})},
            stdout=subprocess.DEVNULL,
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 90
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The app did not start.")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def chromium_path() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("NGRAM_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)) as browser,
    ):
        yield browser


def settle(page: Page, timeout: float = 120) -> None:
    """Wait until the script has run and every chart is drawn."""
    page.wait_for_function(IS_SETTLED, timeout=timeout * 1000)
