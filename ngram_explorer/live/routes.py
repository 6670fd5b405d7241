"""The app's own HTTP routes. A frame or a download is a function of its address, so it outlives a restart."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from lm.errors import InputError
from ngram_explorer.exports.catalogue import EXPORTS
from ngram_explorer.lessons.files import lesson_called
from ngram_explorer.lessons.hand_in import hand_in
from ngram_explorer.lessons.homework import Homework
from ngram_explorer.live import assets, frames, incoming
from ngram_explorer.live.frame_process import Order
from ngram_explorer.live.lane import LANE
from ngram_explorer.live.other_cores import OTHER_CORES
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms.catalogue import views_of
from ngram_explorer.state import links
from ngram_explorer.storage import sentences
from ngram_explorer.storage.budget import BUDGET
from ngram_explorer.storage.jobs import Abandoned, Job
from ngram_explorer.storage.visitors import Visitor
from ngram_explorer.views.catalogue import VIEWS
from ngram_explorer.views.view import View

_PRIVATE = {"Cache-Control": "no-store"}


def _endpoint(
    respond: Callable[[Request], Response],
    run: Callable[[Callable[[], Response]], Awaitable[Response]] = run_in_threadpool,
) -> Callable[[Request], Awaitable[Response]]:
    """It responds in a thread, within the memory budget, and gives up if the browser does."""

    def answer(request: Request, has_left: Callable[[], bool]) -> Response:
        try:
            with BUDGET.supervising(Job(Visitor.of(request.cookies).id, has_left)):
                return respond(request)
        except InputError as error:
            return PlainTextResponse(str(error), 400, _PRIVATE)
        except Abandoned:
            return Response(status_code=408)

    async def endpoint(request: Request) -> Response:
        leaving = asyncio.ensure_future(_disconnection(request))
        try:
            return await run(lambda: answer(request, leaving.done))
        finally:
            leaving.cancel()

    return endpoint


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _experiment(request: Request, own_groups: tuple[str, ...]) -> Experiment:
    return Experiment(links.from_query(request.query_params).only(own_groups), Visitor.of(request.cookies))


def _view(request: Request) -> View:
    name = request.path_params["view"]
    if view := VIEWS.get(name) or views_of(Visitor.of(request.cookies)).get(name):
        return view
    raise InputError("There is no such view.")


def _frames(request: Request) -> Response:
    moves, settings = frames.parsed(request.query_params), links.from_query(request.query_params)
    reply = frames.reply(_view(request), settings, Visitor.of(request.cookies), moves, LANE.waiting)
    return Response(reply, 200, _PRIVATE, "application/json")


_frames_in_turn = _endpoint(_frames, LANE.run)


async def _frames_from_any_core(request: Request) -> Response:
    view, visitor = request.path_params["view"], Visitor.of(request.cookies).id
    if OTHER_CORES.are_wanted(view, LANE.waiting) and "gzip" in request.headers.get("accept-encoding", ""):
        with suppress(InputError):  # the server's own reply says why
            order = Order(view, dict(request.query_params))
            answer = await run_in_threadpool(OTHER_CORES.offer, order, visitor, LANE.waiting)
            if answer and (reply := await asyncio.shield(asyncio.wrap_future(answer))):
                return Response(reply, 200, _PRIVATE | {"Content-Encoding": "gzip"}, "application/json")
    return await _frames_in_turn(request)


def _csv(request: Request) -> Response:
    view = _view(request)
    experiment = _experiment(request, view.owns)
    if cell := view.panel(experiment).cells.get(request.path_params["cell"]):
        return Response(cell.draw(experiment).to_csv(), media_type="text/csv", headers=_PRIVATE)
    raise InputError("There is no such table.")


def _export(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in EXPORTS:
        raise InputError("There is no such download.")
    return _attachment(name, EXPORTS[name](_experiment(request, ("learning",))))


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


def routes(base: str) -> list[Route]:
    prefix = f"{base}/live"
    return [
        Route(prefix + "/plotly.js", assets.plotly),
        Route(prefix + "/panel.js", assets.panel),
        Route(prefix + "/upload", incoming.receive, methods=["POST"]),
        Route(prefix + "/export/{name}", _endpoint(_export)),
        Route(prefix + "/hand-in/{lesson}", _endpoint(_hand_in)),
        Route(prefix + "/room/corpus", _endpoint(_class_corpus)),
        Route(prefix + "/{view}/frames", _frames_from_any_core),
        Route(prefix + "/{view}/{cell}.csv", _endpoint(_csv)),
    ]
