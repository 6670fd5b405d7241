from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="Every probability is a count divided by its row's total, "
    "with a little added so that nothing is impossible.",
    attempt="click a strongly coloured cell and then a dotted one, and compare their arithmetic.",
    formulas=formulas.ADD_ALPHA + formulas.COUNTING_CODE + formulas.RECURRENCE,
    attempts={
        "walk": "press Step, and say which cell will go up next.",
        "graph": "find the thickest arrow, and then its cell in the table.",
    },
    by_view={
        "merges": (
            "A chatbot reads neither letters nor words, but pieces that are found by counting pairs.",
            "drag Merges down to 0 and press Play, then type a word that the text never had.",
            formulas.SUBWORDS,
        )
    },
)
model_bar(visit)
show_open_view(visit)
