from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.table import graph_view, table_view
from ngram_explorer.views.walk import walk_view

desk = open_page(
    "Counts",
    notice="Every probability is a count divided by its row's total, "
    "with a little added so that nothing is impossible.",
    attempt="click a strongly coloured cell and then a dotted one, and compare their arithmetic.",
    formulas=formulas.ADD_ALPHA + formulas.RECURRENCE,
)
model_bar(desk)
controls.tabs(
    desk, {"table": ("Table", table_view), "walk": ("Step by step", walk_view), "graph": ("Graph", graph_view)}
)
