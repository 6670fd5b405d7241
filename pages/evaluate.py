from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="A model is judged by its loss: how surprised it is by held-out text, which it has never seen.",
    attempt="raise the order to 6, and see training loss and held-out loss part ways.",
    formulas=formulas.LOSS + formulas.SCORING_CODE + formulas.INTERVALS,
    attempts={
        "compare": "pin these settings, raise the order by one, and see which side wins.",
        "sentence": "type a sentence, then the same words in another order.",
        "surprises": "drag Alpha up, and watch the worst surprises shrink.",
        "learning": "see what twice the text is worth, then raise the order and look again.",
    },
    learned=(
        "A learned model is judged on the same held-out text as a counted one, and by the same loss.",
        "see whether it beats Kneser-Ney, by characters and by words.",
    ),
    by_view={
        "scoreboard": (
            "Loss per token depends on what a token is. Bits per character measures every model with one ruler.",
            "type a prompt, and read down from the best model to the worst.",
            formulas.RULER + formulas.INTERVALS,
        )
    },
)
model_bar(visit, tune=True)
show_open_view(visit)
