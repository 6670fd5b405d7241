"""The app's own HTTP routes. A frame or a download is a function of its address, so it outlives a restart."""

import functools
import gzip
import json
from collections.abc import Callable

from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from lm.errors import InputError
from ngram_explorer.exports.catalogue import EXPORTS
from ngram_explorer.lessons.files import lesson_called
from ngram_explorer.lessons.hand_in import hand_in
from ngram_explorer.lessons.homework import Homework
from ngram_explorer.live import incoming
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms.catalogue import views_of
from ngram_explorer.state import links
from ngram_explorer.state.settings import Changes
from ngram_explorer.storage import sentences
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.views.view import View

_PRIVATE = {"Cache-Control": "no-store", "Content-Encoding": "identity"}  # compressing a frame costs more than it saves


def _refusing(respond: Callable[[Request], Response]) -> Callable[[Request], Response]:
    def answer(request: Request) -> Response:
        try:
            return respond(request)
        except InputError as error:
            return PlainTextResponse(str(error), 400, _PRIVATE)

    return answer


def _experiment(request: Request, own_groups: tuple[str, ...], moved: Changes) -> Experiment:
    settings = links.from_query(request.query_params).changed(moved).only(own_groups)
    return Experiment(settings, Visitor.of(request.cookies))


def _view(request: Request) -> View:
    name = request.path_params["view"]
    if view := VIEWS.get(name) or views_of(Visitor.of(request.cookies)).get(name):
        return view
    raise InputError("There is no such view.")


def _frame(request: Request) -> Response:
    """A step of a drag, without a rerun of the page."""
    try:
        moved = dict(json.loads(request.query_params.get("moved", "{}")))
    except (ValueError, TypeError):
        raise InputError("These are not the values of sliders.") from None
    view = _view(request)
    return Response(view.frame_json(_experiment(request, view.owns, moved), moved), 200, _PRIVATE, "application/json")


def _csv(request: Request) -> Response:
    view = _view(request)
    experiment = _experiment(request, view.owns, {})
    if cell := view.panel(experiment).cells.get(request.path_params["cell"]):
        return Response(cell.draw(experiment).to_csv(), media_type="text/csv", headers=_PRIVATE)
    raise InputError("There is no such table.")


def _export(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in EXPORTS:
        raise InputError("There is no such download.")
    return _attachment(name, EXPORTS[name](_experiment(request, ("learning",), {})))


def _hand_in(request: Request) -> Response:
    homework = Homework(Visitor.of(request.cookies), lesson_called(request.path_params["lesson"]))
    return _attachment("hand-in.html", hand_in(homework, str(request.url).partition("live/hand-in/")[0]))


def _class_corpus(request: Request) -> Response:
    if (room := Visitor.of(request.cookies).room) and (data := sentences.as_file(room)):
        return _attachment(sentences.FILE_NAME, data)
    raise InputError("There is no approved sentence to download.")


def _attachment(name: str, content: str | bytes) -> Response:
    headers = _PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, 200, headers, "application/octet-stream")


@functools.cache
def compressed_plotly() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), compresslevel=4)


def _plotly(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(compressed_plotly(), media_type="text/javascript", headers=headers)


def routes(base: str) -> list[Route]:
    prefix = f"{base}/live"
    return [
        Route(prefix + "/plotly.js", _plotly),
        Route(prefix + "/upload", incoming.receive, methods=["POST"]),
        Route(prefix + "/export/{name}", _refusing(_export)),
        Route(prefix + "/hand-in/{lesson}", _refusing(_hand_in)),
        Route(prefix + "/room/corpus", _refusing(_class_corpus)),
        Route(prefix + "/{view}/frame", _refusing(_frame)),
        Route(prefix + "/{view}/{cell}.csv", _refusing(_csv)),
    ]
