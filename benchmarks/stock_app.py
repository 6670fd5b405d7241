"""The Playground's own figures and text under st.slider and st.plotly_chart, for the drag benchmark."""

import streamlit as st

from ngram_explorer.figures.style import TEMPLATES
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.links import from_query
from ngram_explorer.state.methods import ALPHA
from ngram_explorer.state.sliders import TEMPERATURE
from ngram_explorer.views.losses import loss_curve
from ngram_explorer.views.playground import generated_text, next_token_bars, rows_heatmap

st.set_page_config(layout="wide")
settings = from_query(st.query_params.to_dict())
for column, slider in zip(st.columns([2, 1]), (ALPHA, TEMPERATURE), strict=True):
    stop = column.slider(slider.label, 0, len(slider.stops) - 1, slider.stops.index(settings[slider.setting]))
    settings = settings.changed({slider.setting: slider.stops[stop]})

experiment = Experiment(settings)
columns = st.columns([39, 28, 33])
contents = (rows_heatmap(experiment), loss_curve(experiment), next_token_bars(experiment))
for column, content, height in zip(columns, contents, (400, 380, 180), strict=True):
    assert content.figure is not None
    content.figure["layout"] |= {"template": TEMPLATES["light"], "height": height}
    column.plotly_chart(content.figure, theme=None, key=content.title)
columns[2].text("\n".join("".join(span.text for span in line) for line in generated_text(experiment).lines))
