from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.context import cost_view, samples_view

desk = open_page(
    "Context",
    notice="A longer memory writes better text, until it only copies: most long contexts were seen once or never.",
    attempt="find the order at which the samples start to make sense, then see what it costs.",
    formulas=formulas.CONTEXTS + formulas.LOSS,
)
model_bar(desk, order=False)
controls.tabs(desk, {"orders": ("What it buys", samples_view), "cost": ("What it costs", cost_view)})
