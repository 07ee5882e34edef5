"""The two sockets: views as the table changes, and the camera's frames.

Video goes by socket too, since a browser allows only six plain connections to one host, and ten
pages that each held a stream open would shut out every other request.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from starlette.concurrency import run_in_threadpool

from dicelens.errors import DicelensError
from dicelens.table.camera import Camera
from dicelens.web.page_routes import PREFIX, Seat
from dicelens.web.players import NO_SEAT
from dicelens.web.room import Room
from dicelens.web.views import Views

_FRAME_S = 1 / 15
# A phone that slept cannot tell a quiet socket from a dead one, so a socket is never quiet long.
_HEARTBEAT_S = 5.0


class Bell:
    """Wakes the sockets, from any thread."""

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}

    def ring(self) -> None:
        """Say that the table has changed."""
        for event, loop in self._waiting.copy().items():
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(event.set)

    async def repeat(self, step: Callable[[], Awaitable[None]]) -> None:
        """Run `step` now, after each ring, and at each heartbeat. Rings during it count as one."""
        rung = asyncio.Event()
        self._waiting[rung] = asyncio.get_running_loop()
        try:
            while True:
                rung.clear()
                await step()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_HEARTBEAT_S):
                        await rung.wait()
        finally:
            del self._waiting[rung]


def socket_routes(
    room: Room, views: Views, watcher: Camera | None, on_page: Callable[[], None]
) -> APIRouter:
    """`on_page` is called whenever a page connects."""
    router, bell = APIRouter(prefix=PREFIX), Bell()
    room.on_change = bell.ring

    @router.websocket("/events")
    async def events(socket: WebSocket, seat: Seat = NO_SEAT, overlay: bool = False) -> None:
        sent = None

        def view() -> dict[str, object]:
            try:
                return views.overlay() if overlay else views.page(seat)
            except DicelensError as error:
                return {"error": str(error)}

        async def send_news() -> None:
            nonlocal sent
            latest = await run_in_threadpool(view)
            await socket.send_text("{}" if latest == sent else json.dumps(latest))
            sent = latest

        await socket.accept()
        await run_in_threadpool(room.count_page, seat, 1)
        try:
            if not overlay:
                on_page()
            await _until_closed(socket, lambda: bell.repeat(send_news), lambda: None)
        finally:
            await run_in_threadpool(room.count_page, seat, -1)

    @router.websocket("/video")
    async def video(socket: WebSocket, seat: Seat = NO_SEAT) -> None:
        wanted = asyncio.Event()

        async def send_frames() -> None:
            """One JPEG for each message, so that a slow page skips frames and never lags."""
            sent = None
            while watcher is not None:
                await wanted.wait()
                if (frame := watcher.newest) is not sent and room.seats.may_watch(seat):
                    jpeg = await run_in_threadpool(watcher.newest_jpeg)
                    if jpeg and room.seats.may_watch(seat):
                        wanted.clear()
                        await socket.send_bytes(jpeg)
                        sent = frame
                await asyncio.sleep(_FRAME_S)

        await socket.accept()
        await _until_closed(socket, send_frames, wanted.set)

    return router


async def _until_closed(
    socket: WebSocket, talk: Callable[[], Awaitable[None]], on_message: Callable[[], None]
) -> None:
    async def talk_while_heard() -> None:
        with suppress(WebSocketDisconnect):
            await talk()

    async with asyncio.TaskGroup() as tasks:
        talking = tasks.create_task(talk_while_heard())
        while (await socket.receive())["type"] != "websocket.disconnect":
            on_message()
        talking.cancel()
