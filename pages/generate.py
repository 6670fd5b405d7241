from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="The model never plans ahead: it works out one row, draws one token, and starts again.",
    attempt="press Step a few times, then lower Temperature until the same draw lands on another token.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.SAMPLING_CODE,
    attempts={
        "several": "drag Temperature to 0, and see why the samples become the same.",
        "monte-carlo": "drag Draws up, and watch the frequencies close in on the probabilities.",
    },
)
model_bar(visit)
show_open_view(visit)
