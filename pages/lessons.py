from ngram_explorer.layout import formulas
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.shell import current_desk
from ngram_explorer.lessons import player

desk = current_desk()
if desk.settings.lesson:
    player.play(desk)
else:
    open_page(
        "Lessons",
        notice="Each step sets up the app, asks the class to predict, and then shows what happens. "
        "Your own corpus stays loaded.",
        attempt="start with the first. To write your own, copy a file in data/lessons.",
        formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS,
    )
    player.contents(desk)
