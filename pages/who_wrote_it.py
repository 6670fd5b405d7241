from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_controls, open_page
from ngram_explorer.views.authors import author_controls, authors_view

desk = open_page(
    "Who wrote it",
    notice="Give each author a model, and the one that is less surprised by a text probably wrote it.",
    attempt="write a sentence that fools it, and see which tokens gave you away.",
    formulas=formulas.ATTRIBUTION,
)
with controls.row():
    author_controls(desk)
    model_controls(desk)
authors_view(desk, controls.row())
