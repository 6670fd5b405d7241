from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A model need not count. It can start from nothing, and be nudged towards a lower loss.",
    attempt="press Train, then drag Training step back and forth like a film.",
    formulas=formulas.LEARNING + formulas.LOSS,
    attempts={
        "network": "press Train, and see which of the flat lines its held-out loss gets below.",
        "beyond": "press Train, then Another, and compare what the two models expect.",
    },
)
model_bar(visit, order=False, method=False, pin=False)
show_open_view(visit)
