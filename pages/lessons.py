from ui import formulas
from ui.header import open_page
from ui.lessons import player
from ui.shell import current_desk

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
