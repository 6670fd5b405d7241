from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="Here we know the truth, so we can see that a model's draws resemble the model, not the world.",
    attempt="push Draws to the top and see which gap remains. Then push Training size.",
    formulas=formulas.TRUTH,
    attempts={
        "truth-errors": "drag Training size up, and watch where the distance to the population levels off.",
        "truth-scatter": "narrow the scatter with Training size, then with Alpha, and see which stays on the truth.",
    },
)
show_open_view(visit)
