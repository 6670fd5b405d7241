from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A longer memory writes better text, until it only copies: most long contexts were seen once or never.",
    attempt="find the order at which the samples start to make sense, and the one at which they only copy.",
    formulas=formulas.CONTEXTS + formulas.LOSS,
    attempts={
        "cost": "find the order with the lowest held-out loss, by words and then by characters.",
    },
)
model_bar(visit, order=False, pin=False)
show_open_view(visit)
