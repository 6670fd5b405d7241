"""The app's components under the order of calls that Streamlit makes when new data overtakes a first drawing."""

import pytest

from benchmarks.harness import ROOT
from tests.browser.tab import Tab

PANEL = """data:text/javascript,export default ({ parentElement: parent }) => {
  const node = parent.firstChild ?? parent.appendChild(document.createElement('p'));
  return () => node.remove();
}""".replace("\n", "")
CLEAN_UP_AFTER_EACH_OF_TWO_CALLS = """async source => {
  const script = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const parentElement = document.createElement("div");
  const cleanUps = [1, 2].map(() => script.default({ parentElement, data: { counts: [], saved: "" } }));
  const left = [];
  for (const cleanUp of cleanUps) {
    await cleanUp();
    left.push(parentElement.children.length);
  }
  return left;
}"""


@pytest.mark.parametrize("script", ["live/panel_loader.js", "layout/room_status.js", "layout/answer_box.js"])
def test_only_the_latest_call_removes_a_component(tab: Tab, script: str) -> None:
    source = (ROOT / "ngram_explorer" / script).read_text(encoding="utf-8").replace("PANEL_ADDRESS", PANEL)
    tab.page.goto(f"{tab.url}/_stcore/health")
    assert tab.page.evaluate(CLEAN_UP_AFTER_EACH_OF_TWO_CALLS, source) == [1, 0]


def test_a_cell_can_be_removed_at_any_moment_of_its_drawing(tab: Tab) -> None:
    errors = []
    tab.page.on("pageerror", lambda error: errors.append(error))
    tab.open("?v=2&corpus=lesson")
    tab.page.evaluate("""async () => {
      const cell = document.querySelector(".live-panel").parentNode.livePanel.cells.bars;
      for (let steps = 0; steps < 14; steps++) {
        cell.drawn.figure = null;
        cell.drawFigure(cell.content.figure);
        for (let step = 0; step < steps; step++) await null;
        cell.remove();
        await new Promise((go) => setTimeout(go));
      }
    }""")
    assert (errors, tab.cell("bars").locator(".main-svg").count()) == ([], 0)
