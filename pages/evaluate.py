from ngram_explorer.layout import formulas, widgets
from ngram_explorer.layout.header import model_bar, open_page, tune_button
from ngram_explorer.layout.panel import show_open_view
from ngram_explorer.views.controls import Toggle

visit = open_page(
    notice="A model is judged by how little it is surprised by text that it has never seen.",
    attempt="raise the order to 6, and see training loss and held-out loss part ways.",
    formulas=formulas.LOSS + formulas.SCORING_CODE + formulas.INTERVALS,
)
with model_bar(visit):
    tune_button(visit)
    widgets.draw(visit, Toggle("bits", "Bits"))
show_open_view(visit)
