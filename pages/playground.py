from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page, tune_button
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="This language model is only a table of counts: each row says what tends to come next.",
    attempt="drag Temperature, and the text changes but the loss does not. Then drag Alpha, and everything changes.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS + formulas.RECURRENCE,
)
bar = model_bar(visit)
with bar:
    tune_button(visit)
show_open_view(visit, bar)
