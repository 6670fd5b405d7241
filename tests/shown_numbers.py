"""The numbers that a panel shows, in a form that outlasts changes of wording and layout."""

import re


def numbers_in(cell):
    """Each readout's and table cell's number, and the sum of each series in the figure."""
    texts = [value for _, value, _ in cell.get("readouts") or cell.get("readings", [])]
    texts += [text for row in (cell["table"] or {"rows": []})["rows"] for text in row[1:]]
    numbers = [text for text in texts if re.fullmatch(r"[−\d.,%∞]*[\d%∞]", text)]
    for trace in (cell["figure"] or {"data": []})["data"]:
        if trace["type"] in ("heatmap", "bar") or (trace.get("name") and trace.get("mode") != "markers"):
            values = (
                [x for row in trace["z"] for x in row]
                if trace["type"] == "heatmap"
                else trace.get("y", trace.get("x"))[-40:]
            )
            numbers.append(f"{sum(x or 0 for x in values):.4g}")
    return numbers
