from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A model is judged by its loss: how surprised it is by held-out text, which it has never seen.",
    attempt="raise the order to 6, and see training loss and held-out loss part ways.",
    formulas=formulas.LOSS + formulas.SCORING_CODE + formulas.INTERVALS,
    learned=(
        "A learned model is judged on the same held-out text as a counted one, and by the same loss.",
        "see whether it beats Kneser-Ney, by characters and by words.",
    ),
)
model_bar(visit, tune=True)
show_open_view(visit)
