from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="This language model is only a table of what followed what in a text.",
    attempt="drag Temperature to make it bolder. Drag Alpha to let in tokens that it never saw there.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS + formulas.RECURRENCE,
    learned=(
        "This language model was trained on a text, but it still gives one row of probabilities for each context.",
        "drag Temperature to make it bolder. The Learning page shows how it was trained.",
    ),
)
show_open_view(visit, model_bar(visit, tune=True))
