"""Draw the README's picture of the Playground."""

from benchmarks.harness import PROJECTOR, ROOT, chromium, serve, settle

if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(f"{server.url}/?order=3&alpha=0.05&temperature=0.7")
        settle(page)
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / "docs" / "playground.png")
