"""The web application: the pages' files, the routes, and what runs beside them."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from dicelens.errors import DicelensError
from dicelens.table.errors import Overtaken
from dicelens.web import discord_posts
from dicelens.web.camera_routes import camera_routes
from dicelens.web.errors import PageError, in_page_words
from dicelens.web.event_stream import event_routes
from dicelens.web.following import following_routes
from dicelens.web.game_routes import game_routes
from dicelens.web.long_polls import LongPolls
from dicelens.web.page_routes import PREFIX, page_routes
from dicelens.web.public_routes import STATIC, public_routes
from dicelens.web.room import Room
from dicelens.web.uploads import Uploads
from dicelens.web.views import Fittings, Views

_LARGEST_BODY = 2**17
_LOOK_S = 0.4


def build_app(room: Room, fittings: Fittings) -> FastAPI:
    """The application, to be put behind a `Guard`."""
    cameras, webhook, views = fittings.cameras, fittings.webhook, Views(room, fittings)
    room.throws.films_itself = lambda player: cameras.has_own(player.seat.name)
    if webhook is not None:
        room.subscribe(discord_posts.follow(room.table.campaign, webhook.post))

    async def keep_following() -> None:
        while True:
            await asyncio.sleep(_LOOK_S)
            if cameras.tend():
                await run_in_threadpool(room.touch)
            await run_in_threadpool(room.notice_other_writers)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(keep_following())
            yield
            following.cancel()
        room.notice_other_writers()

    app = FastAPI(
        title="dicelens",
        summary="Real dice, read by any camera, resolved by the rules.",
        version=version("dicelens"),
        docs_url=None,  # both would fetch their scripts from outside
        redoc_url=None,
        lifespan=lifespan,
        max_body_size=_LARGEST_BODY,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(
            (DicelensError, HTTPException, RequestValidationError, ClientDisconnect),
            _answer_with_error,
        ),
    )

    uploads, polls = Uploads(), LongPolls()
    app.include_router(public_routes(room, uploads))
    app.include_router(event_routes(room, cameras))
    app.include_router(page_routes(room, views, uploads), include_in_schema=False)
    app.include_router(following_routes(room, views, cameras, polls), include_in_schema=False)
    app.include_router(camera_routes(room, views, cameras, polls), include_in_schema=False)
    app.include_router(game_routes(room), include_in_schema=False)
    _correct_media_types()
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


async def _answer_with_error(request: Request, error: Exception) -> JSONResponse:
    """Every failure is `{"error": "cause and remedy"}`. An upload that broke off hears none."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        message = _in_words(error)
        status = HTTPStatus.UNPROCESSABLE_ENTITY
    elif isinstance(error, Overtaken):
        message, status = str(error), HTTPStatus.CONFLICT
    else:
        message = in_page_words(str(error)) if request.url.path.startswith(PREFIX) else str(error)
        status = error.status if isinstance(error, PageError) else HTTPStatus.BAD_REQUEST
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


def _in_words(error: RequestValidationError) -> str:
    for each in error.errors():
        if each["type"] == "string_too_long":
            return f"That text is over {each['ctx']['max_length']:,} characters. Shorten it."
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return f"{where}: {first['msg']}. Change it, or else reload the page."


def _correct_media_types() -> None:
    """Windows' registry may call a script plain text, and browsers then refuse the module."""
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for suffix, media_type in (types | {".woff2": "font/woff2"}).items():
        mimetypes.add_type(media_type, suffix)
