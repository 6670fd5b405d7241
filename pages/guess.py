from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import model_bar, open_page
from ngram_explorer.views.guess import guess_view

desk = open_page(
    "Guess",
    notice="You and the model play the same game, but you know what the words mean and it only knows their counts.",
    attempt="play ten rounds, then raise the order and see the model's score on those same rounds.",
    formulas=formulas.GUESS,
)
guess_view(desk, model_bar(desk))
