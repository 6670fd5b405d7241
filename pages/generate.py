from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.samples import monte_carlo_view, several_view, temperatures_view
from ngram_explorer.views.stepping import stepping_view

desk = open_page(
    "Generate",
    notice="The model never plans ahead: it looks up one row, draws one token, and starts again.",
    attempt="press Step a few times, then lower Temperature until the same draw lands on another token.",
    formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE,
)
model_bar(desk)
controls.tabs(
    desk,
    {
        "stepping": ("One token at a time", stepping_view),
        "several": ("Several samples", several_view),
        "temperatures": ("Three temperatures", temperatures_view),
        "monte-carlo": ("Monte Carlo", monte_carlo_view),
    },
)
