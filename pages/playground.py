from ui import formulas
from ui.header import model_bar, open_page
from ui.views.playground import playground_view

desk = open_page(
    "Playground",
    notice="This language model is only a table of counts: each row says what tends to come next.",
    attempt="drag Temperature, and the text changes but the loss does not. Then drag Alpha, and everything changes.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS,
)
playground_view(desk, model_bar(desk))
