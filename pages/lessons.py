from ngram_explorer.layout import formulas, lesson_player
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.widgets import current_session

visit = current_session().visit
if visit.settings.place.lesson:
    lesson_player.play(visit)
else:
    open_page(
        notice="Each step sets up the app, asks the class to predict, and then shows what happens. "
        "Your own corpus stays loaded.",
        attempt="start with the first. To write your own, copy a file in data/lessons.",
        formulas=formulas.ADD_ALPHA + formulas.TEMPERATURE + formulas.LOSS,
    )
    lesson_player.contents(visit)
