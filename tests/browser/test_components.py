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
