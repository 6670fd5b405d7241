from ngram_explorer.layout import controls, formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.views.truth import distributions_view, errors_view, scatter_view

desk = open_page(
    "Truth lab",
    notice="Here we know the truth, so we can see that a model's draws resemble the model, not the world.",
    attempt="push Draws to the top and see which gap remains. Then push Training size.",
    formulas=formulas.TRUTH,
)
controls.tabs(
    desk,
    {
        "truth": ("Three distributions", distributions_view),
        "truth-errors": ("Two errors", errors_view),
        "truth-scatter": ("Repeated fits", scatter_view),
    },
)
