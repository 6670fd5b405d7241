from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.playground import playground_view
from ngram_explorer.views.tuning import tune_button

desk = open_page(
    "Playground",
    notice="This language model is only a table of counts: each row says what tends to come next.",
    attempt="drag Temperature, and the text changes but the loss does not. Then drag Alpha, and everything changes.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS + formulas.RECURRENCE,
)
bar = model_bar(desk)
with bar:
    tune_button(desk)
playground_view(desk, bar)
