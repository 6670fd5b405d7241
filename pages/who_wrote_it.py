from ngram_explorer.layout import formulas, widgets
from ngram_explorer.layout.header import author_controls, model_controls, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="Give each author a model, and the one that is less surprised by a text probably wrote it.",
    attempt="write a sentence that fools it, and see which tokens gave you away.",
    formulas=formulas.ATTRIBUTION,
)
with widgets.row("bar-model"):
    author_controls(visit)
    model_controls(visit)
show_open_view(visit)
