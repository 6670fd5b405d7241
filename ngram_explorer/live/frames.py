"""The panel's own HTTP routes. A step of a drag asks Python for a frame directly, without rerunning the page."""

import functools
import gzip
import json
import secrets
import weakref
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from plotly.offline import get_plotlyjs
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from lm.errors import InputError
from ngram_explorer.live.content import Content, Span
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import Settings


@dataclass(frozen=True)
class Cell:
    draw: Callable[[Lab], Content]
    follows: Collection[str] = ()  # the sliders under which it is redrawn during a drag

    def content(self, lab: Lab) -> Content:
        try:
            return self.draw(lab)
        except InputError as error:
            return Content(lines=[[Span(str(error), "remark")]])


@dataclass(eq=False)
class Scene:
    """A panel on somebody's screen. The routes can find it, by its secret token, while its visitor keeps it."""

    settings: Settings
    cells: Mapping[str, Cell]
    sliders: Collection[str]
    token: str = field(default_factory=secrets.token_urlsafe)

    def __post_init__(self) -> None:
        _SCENES[self.token] = self

    def frame(self, moved: Mapping[str, object]) -> dict[str, Any]:
        lab = Lab(self.settings.changed({name: value for name, value in moved.items() if name in self.sliders}))
        following = {name: cell for name, cell in self.cells.items() if moved.keys() & cell.follows}
        return {name: cell.content(lab).to_json() for name, cell in following.items()}


_SCENES: weakref.WeakValueDictionary[str, Scene] = weakref.WeakValueDictionary()
_PRIVATE = {"Cache-Control": "no-store", "Content-Encoding": "identity"}  # compressing a frame costs more than it saves


def _frame(request: Request) -> Response:
    scene = _SCENES.get(request.path_params["token"])
    if scene is None:
        return PlainTextResponse("This panel has been replaced.", 410)
    try:
        moved = dict(json.loads(request.query_params.get("moved", "{}")))
        scene.settings.changed(moved)
    except (ValueError, TypeError):
        return PlainTextResponse("These are not valid slider values.", 400)
    return JSONResponse(scene.frame(moved), headers=_PRIVATE)


def _csv(request: Request) -> Response:
    scene = _SCENES.get(request.path_params["token"])
    cell = scene.cells.get(request.path_params["cell"]) if scene else None
    if scene is None or cell is None:
        return PlainTextResponse("This table has been replaced. Reload the page.", 410)
    return Response(cell.content(Lab(scene.settings)).to_csv(), media_type="text/csv", headers=_PRIVATE)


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
        Route(prefix + "/{token}/frame", _frame),
        Route(prefix + "/{token}/{cell}.csv", _csv),
    ]
