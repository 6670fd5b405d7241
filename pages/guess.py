from ui import formulas
from ui.header import model_bar, open_page
from ui.views.guess import guess_view

desk = open_page(
    "Guess",
    notice="You and the model play the same game, but you know what the words mean and it only knows their counts.",
    attempt="play ten rounds, then raise the order and see the model's score on those same rounds.",
    formulas=formulas.GUESS,
)
guess_view(desk, model_bar(desk))
