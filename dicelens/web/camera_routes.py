"""The page's routes for cameras: frames from a browser, the live picture, and the tray."""

import asyncio
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from dicelens.table.camera import Camera
from dicelens.vision.track.tray import parse_tray
from dicelens.web.cameras import SHARED, Cameras, Posted, tray_edges
from dicelens.web.errors import PageError
from dicelens.web.long_polls import LongPolls, News
from dicelens.web.page_routes import PREFIX, SeatName
from dicelens.web.players import NO_SEAT
from dicelens.web.room import Room
from dicelens.web.views import Views

LARGEST_FRAME = 2 * 2**20
_FRAME_S = 1 / 15
Sender = Annotated[str, Query(pattern=r"^[\w-]{1,64}$")]


def camera_routes(room: Room, views: Views, cameras: Cameras, polls: LongPolls) -> APIRouter:
    """All are coroutines, since `cameras` is changed on the event loop's thread alone."""
    router = APIRouter(prefix=f"{PREFIX}/camera")

    def shown_to(seat: str) -> Camera | None:
        camera = cameras.of(seat)
        with room.lock:
            may_watch = room.throws.may_watch(seat)
        return camera if camera and (camera.owner == seat or may_watch) else None

    def jpeg_for(seat: str, camera: Camera) -> bytes | None:
        """Asked before and after, since the camera may change hands while a frame is encoded."""
        jpeg = camera.newest_jpeg() if shown_to(seat) is camera else None
        return jpeg if shown_to(seat) is camera else None

    @router.post("/frames", max_body_size=LARGEST_FRAME)
    async def take_frame(
        request: Request,
        sender: Sender,
        stream: int,
        time_s: Annotated[float, Query(allow_inf_nan=False)],
        seat: SeatName = NO_SEAT,
        own: bool = False,
        claim: bool = False,
        tray: str | None = None,
    ) -> dict[str, Any]:
        """Take the body as a JPEG. Until the answer says `settled`, every frame is wanted."""
        if own and seat == NO_SEAT:
            raise PageError("Only a seat can have a camera of its own. Name it, as ?seat=RANDOM.")
        posted = Posted(
            jpeg=await request.body(),
            stamp_s=time_s,
            sender=sender,
            stream=stream,
            owner=seat if own else SHARED,
            claim=claim,
            tray=tray,
        )
        camera = cameras.take(posted)
        return {"settled": camera.settled, "tray": tray_edges(camera.tray)}

    @router.delete("/frames", status_code=HTTPStatus.NO_CONTENT)
    async def hang_up(sender: Sender) -> None:
        """This tab is a camera no longer."""
        cameras.hang_up(sender)

    @router.post("/tray")
    async def set_tray(
        tray: Annotated[str | None, Body(embed=True)] = None, seat: SeatName = NO_SEAT
    ) -> dict[str, Any]:
        """Mark the tray of this seat's camera as `--tray` does, or with null unmark it."""
        cameras.set_tray(seat, parse_tray(tray))
        return await run_in_threadpool(views.page, seat)

    @router.get("/picture")
    async def picture(request: Request, seat: SeatName = NO_SEAT) -> Response:
        """The next frame. A page asks for one at a time, so a slow one skips and never lags."""

        async def look(seen: str) -> News | None:
            camera = cameras.of(seat)
            if not (camera and camera.newest) or (tag := str(camera.newest.time_s)) == seen:
                return None
            jpeg = await run_in_threadpool(jpeg_for, seat, camera)
            return News(tag, jpeg, "image/jpeg") if jpeg else None

        return await polls.answer(request, look, lambda: asyncio.sleep(_FRAME_S))

    return router
