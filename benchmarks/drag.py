"""Input to paint, and repaints during a drag: the Playground beside stock Streamlit drawing the same figures."""

import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.harness import PROJECTOR, chromium, serve

STEPS, SECONDS, PRESSES = 34, 2.0, 16
CORPORA = (
    "corpus=lesson",
    "corpus=stories",
    "corpus=file:war-and-peace.txt",
    "corpus=file:war-and-peace.txt&unit=word",
)
_SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 5e6 / 8, "uploadThroughput": 5e6 / 8}

# Both apps are watched in the same way. A paint counts as soon as any chart shows new marks, which favours stock
# Streamlit, as it redraws one chart after another. It is timed after the browser has rendered that frame.
_WATCH = """() => {
  const marks = (plot) => [...plot.querySelectorAll('.hm image, .point > path, path.point')]
    .map((mark) => mark.getAttribute('transform') ?? mark.getAttribute('d') ?? mark.href.baseVal).join();
  const state = () => [...document.querySelectorAll('.js-plotly-plot')].map(marks);
  let last = state();
  Object.assign(window, { paints: [], inputs: [] });
  document.addEventListener('keydown', (event) => inputs.push(event.timeStamp), true);
  const look = () => {
    const now = state();
    if (now.length === last.length && now.some((each, at) => each && each !== last[at])) {
      last = now;
      const channel = new MessageChannel();
      channel.port1.onmessage = () => paints.push(performance.now());
      channel.port2.postMessage(null);
    }
    requestAnimationFrame(look);
  };
  look();
}"""


def _open(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_function("document.querySelectorAll('.js-plotly-plot .main-svg').length >= 9", timeout=120_000)
    page.wait_for_timeout(1000)
    page.evaluate(_WATCH)


def input_to_paint(page: Page, name: str) -> float:
    """The median milliseconds from an arrow key to new charts on screen."""
    page.get_by_role("slider", name=name).focus()
    delays = []
    for press in range(PRESSES):
        page.evaluate("paints.length = inputs.length = 0")
        page.keyboard.press("ArrowRight" if press % 8 < 4 else "ArrowLeft")
        page.wait_for_timeout(700)
        delays += page.evaluate("paints.slice(0, 1).map((paint) => paint - inputs[0])")
    return statistics.median(delays)


def repaints(page: Page, name: str) -> int:
    """Before the mouse is let go, in a drag across most of the track."""
    slider = page.get_by_role("slider", name=name)
    track = page.locator("[data-testid=stSlider], .live-slider").filter(has=slider).bounding_box()
    handle = slider.bounding_box()
    assert track is not None and handle is not None
    height, start, width = handle["y"] + handle["height"] / 2, track["x"] + 0.2 * track["width"], 0.72 * track["width"]
    page.mouse.move(start, height)
    page.mouse.down()
    page.wait_for_timeout(700)
    page.evaluate("paints.length = 0")
    started = time.perf_counter()
    for step in range(1, STEPS + 1):
        page.mouse.move(start + width * step / STEPS, height)
        time.sleep(max(0, started + SECONDS * step / STEPS - time.perf_counter()))
    count: int = page.evaluate("paints.length")
    page.mouse.up()
    page.wait_for_timeout(1000)
    return count


def on_a_slow_network(page: Page, url: str) -> None:
    """With 150 ms of latency and 5 Mbit/s, as Chromium emulates them."""
    tools, sizes = page.context.new_cdp_session(page), []
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", _SLOW_NETWORK)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda payload: sizes.append(len(payload))))
    _open(page, url)
    print(f"On a slow network, a first visit loads {sum(sizes) / 1e6:.2f} MB.", end=" ")
    print("Repaints:", ", ".join(f"{name} {repaints(page, name)}" for name in ("Temperature", "Alpha")), flush=True)


def run(texts: dict[str, Path]) -> None:
    environment = {"NGRAM_CORPORA": str(texts["alice"].parent)}
    stock_command = (sys.executable, "-m", "streamlit", "run", "benchmarks/stock_app.py")
    with serve(environment=environment) as ours, serve(stock_command, environment) as stock, chromium() as browser:
        on_a_slow_network(browser.new_page(viewport=PROJECTOR), ours.url)
        browser.contexts[0].close()
        for query in CORPORA:
            for name in ("Alpha", "Temperature"):
                results = []
                for server in (ours, stock):
                    page = browser.new_page(viewport=PROJECTOR)
                    _open(page, f"{server.url}/?{query}")
                    results.append((input_to_paint(page, name), repaints(page, name)))
                    page.close()
                (our_delay, our_paints), (their_delay, their_paints) = results
                print(
                    f"{query:<42} {name:<12} ours {our_delay:4.0f} ms, {our_paints} repaints   "
                    f"stock {their_delay:4.0f} ms, {their_paints} repaints   {their_delay / our_delay:.1f}x",
                    flush=True,
                )
