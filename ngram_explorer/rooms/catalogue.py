"""The projector's views of a room, by name, for their drags and downloads."""

from ngram_explorer.rooms import guess_view, predict, write
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.view import View


def views_of(visitor: Visitor) -> dict[str, View]:
    """A room's owner has them, and nobody else."""
    room = visitor.room
    return {view.name: view for view in (write.VIEW, guess_view.view(room), predict.view(room))} if room else {}
