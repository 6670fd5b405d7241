"""The app's own HTTP routes. A frame or a download is a function of its address, so it outlives a restart."""

import functools
import gzip
import json
from collections.abc import Callable

from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from lm.errors import InputError
from ngram_explorer.exports.catalogue import EXPORTS
from ngram_explorer.live import incoming
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state import links
from ngram_explorer.state.settings import Changes
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.catalogue import VIEWS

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


def _frame(request: Request) -> Response:
    """A step of a drag, without a rerun of the page."""
    try:
        view, moved = VIEWS[request.path_params["view"]], dict(json.loads(request.query_params.get("moved", "{}")))
    except (KeyError, ValueError, TypeError):
        raise InputError("These are not a view and its sliders' values.") from None
    return JSONResponse(view.frame(_experiment(request, view.owns, moved), moved), headers=_PRIVATE)


def _csv(request: Request) -> Response:
    if view := VIEWS.get(request.path_params["view"]):
        experiment = _experiment(request, view.owns, {})
        if cell := view.panel(experiment).cells.get(request.path_params["cell"]):
            return Response(cell.draw(experiment).to_csv(), media_type="text/csv", headers=_PRIVATE)
    raise InputError("There is no such table.")


def _export(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in EXPORTS:
        raise InputError("There is no such download.")
    headers = _PRIVATE | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(EXPORTS[name](_experiment(request, ("learning",), {})), 200, headers, "application/octet-stream")


@functools.cache
def compressed_plotly() -> bytes:
    return gzip.compress(get_plotlyjs().encode(), compresslevel=4)


def _plotly(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=31536000, immutable"}
    return Response(compressed_plotly(), media_type="text/javascript", headers=headers)


def routes(base_path: str) -> list[Route]:
    prefix = f"/{base_path.strip('/')}".rstrip("/") + "/live"
    return [
        Route(prefix + "/plotly.js", _plotly),
        Route(prefix + "/upload", incoming.receive, methods=["POST"]),
        Route(prefix + "/export/{name}", _refusing(_export)),
        Route(prefix + "/{view}/frame", _refusing(_frame)),
        Route(prefix + "/{view}/{cell}.csv", _refusing(_csv)),
    ]
