from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="Here we know the truth, so we can see that a model's draws resemble the model, not the world.",
    attempt="push Draws to the top and see which gap remains. Then push Training size.",
    formulas=formulas.TRUTH,
)
show_open_view(visit)
