"""How pages follow the table: each is sent its view whenever that changes."""

import asyncio
import hashlib
import json
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from fastapi import APIRouter, Request, Response, WebSocket, WebSocketDisconnect
from starlette.concurrency import run_in_threadpool

from dicelens.errors import DicelensError
from dicelens.web.cameras import Cameras
from dicelens.web.long_polls import HOLD_S, LongPolls, News
from dicelens.web.page_routes import PREFIX, SeatName
from dicelens.web.players import NO_SEAT
from dicelens.web.room import Room
from dicelens.web.views import Views

_GONE_AFTER_S = HOLD_S + 3


class Bell:
    """Wakes whatever waits for the table to change, from any thread."""

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}

    def ring(self) -> None:
        """Say that the table has changed."""
        for event, loop in self._waiting.copy().items():
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(event.set)

    @contextmanager
    def listening(self) -> Iterator[Callable[[], Awaitable[None]]]:
        """Gives a wait for the next ring, or for `HOLD_S`. No ring between two waits is missed."""
        rung = asyncio.Event()

        async def wait() -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD_S):
                    await rung.wait()
            rung.clear()

        self._waiting[rung] = asyncio.get_running_loop()
        try:
            yield wait
        finally:
            del self._waiting[rung]


def following_routes(room: Room, views: Views, cameras: Cameras, polls: LongPolls) -> APIRouter:
    """Whoever follows the table keeps its camera open. An overlay starts no video file."""
    router, bell = APIRouter(prefix=PREFIX), Bell()
    room.on_change = bell.ring
    run = secrets.token_hex(4)
    leaving: dict[str, asyncio.TimerHandle] = {}

    def view(seat: str, overlay: bool) -> str:
        try:
            return json.dumps(views.overlay() if overlay else views.page(seat))
        except DicelensError as error:
            return json.dumps({"error": str(error)})

    async def count_as_open(seat: str) -> None:
        """A page has no connection between two polls, so it is gone only once it stops asking."""
        loop, earlier = asyncio.get_running_loop(), leaving.get(seat)

        def leave() -> None:
            del leaving[seat]
            loop.run_in_executor(None, room.count_page, seat, -1)

        leaving[seat] = loop.call_later(_GONE_AFTER_S, leave)
        if earlier is None:
            await run_in_threadpool(room.count_page, seat, 1)
        else:
            earlier.cancel()

    @router.get("/news")
    async def news(request: Request, seat: SeatName = NO_SEAT, overlay: bool = False) -> Response:
        """The next view. Its tag starts with a word that is new each time the server starts."""

        async def look(seen: str) -> News | None:
            latest = (await run_in_threadpool(view, seat, overlay)).encode()
            tag = f"{run}-{hashlib.sha256(latest).hexdigest()[:16]}"
            return None if tag == seen else News(tag, latest, "application/json")

        if not overlay:
            await count_as_open(seat)
        with cameras.followed(video=not overlay), bell.listening() as ring:
            return await polls.answer(request, look, ring)

    @router.websocket("/events")
    async def events(socket: WebSocket, seat: SeatName = NO_SEAT, overlay: bool = False) -> None:
        """The same views, for pages of an earlier release: OBS never reloads its overlay."""

        async def send_views() -> None:
            sent = None
            with suppress(WebSocketDisconnect), bell.listening() as ring:
                while True:
                    latest = await run_in_threadpool(view, seat, overlay)
                    await socket.send_text("{}" if latest == sent else latest)
                    sent = latest
                    await ring()

        await socket.accept()
        await run_in_threadpool(room.count_page, seat, int(not overlay))
        try:
            with cameras.followed(video=not overlay):
                async with asyncio.TaskGroup() as tasks:
                    sending = tasks.create_task(send_views())
                    while (await socket.receive())["type"] != "websocket.disconnect":
                        pass
                    sending.cancel()
        finally:
            await run_in_threadpool(room.count_page, seat, -int(not overlay))

    return router
