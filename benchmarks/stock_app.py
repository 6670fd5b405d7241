"""The Playground's own figures and text under st.slider and st.plotly_chart, for the drag benchmark."""

import streamlit as st

from ui.figures.style import TEMPLATES
from ui.lab import Lab
from ui.live.sliders import ALPHA, TEMPERATURE
from ui.settings import from_query
from ui.views.losses import loss_curve
from ui.views.playground import generated_text, next_token_bars
from ui.views.table import heatmap

st.set_page_config(layout="wide")
settings = from_query(st.query_params.to_dict())
for column, slider in zip(st.columns([2, 1]), (ALPHA, TEMPERATURE), strict=True):
    stop = column.slider(slider.label, 0, len(slider.stops) - 1, slider.stops.index(getattr(settings, slider.setting)))
    settings = settings.changed({slider.setting: slider.stops[stop]})

lab = Lab(settings)
columns = st.columns([39, 28, 33])
contents = (heatmap(lab, whole_row=True), loss_curve(lab), next_token_bars(lab))
for column, content, height in zip(columns, contents, (400, 380, 180), strict=True):
    assert content.figure is not None
    content.figure["layout"] |= {"template": TEMPLATES["light"], "height": height}
    column.plotly_chart(content.figure, theme=None, key=content.title)
columns[2].text("\n".join("".join(span.text for span in line) for line in generated_text(lab).lines))
