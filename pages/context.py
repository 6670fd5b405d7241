from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A longer memory writes better text, until it only copies: most long contexts were seen once or never.",
    attempt="find the order at which the samples start to make sense, then see what it costs.",
    formulas=formulas.CONTEXTS + formulas.LOSS,
)
model_bar(visit, order=False, pin=False)
show_open_view(visit)
