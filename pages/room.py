from ngram_explorer.layout import formulas, room_page
from ngram_explorer.layout.header import open_page
from ngram_explorer.layout.widgets import current_session

visit = current_session().visit
if room := visit.visitor.room:
    room_page.run(visit, room)
else:
    open_page(
        notice="The class joins in on its phones, with no account and no name.",
        attempt="start a room, let everyone scan its code, and choose what the phones show.",
        formulas=formulas.GUESS,
    )
    room_page.offer_to_start(visit)
