"""Draw the README's picture: the first screen, as a newcomer gets it."""

from benchmarks.harness import PROJECTOR, ROOT, chromium, serve, settle

if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport=PROJECTOR)
        page.goto(server.url)
        settle(page)
        page.wait_for_timeout(1000)
        page.screenshot(path=ROOT / "docs" / "playground.png")
