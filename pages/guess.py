from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.layout.panel import show_open_view

visit = open_page(
    notice="You and the model play the same game, but you know what the words mean and it only knows their counts.",
    attempt="play ten rounds, then raise the order and see the model's score on those same rounds.",
    formulas=formulas.GUESS,
    learned=(
        "You and the model play the same game, but it knows only what it learned from this one text.",
        "play ten rounds, then change the method and see its score on those same rounds.",
    ),
)
model_bar(visit, pin=False)
show_open_view(visit)
