"""The routes that others may rely on, which are all that `/openapi.json` describes."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import FileResponse, HTMLResponse
from starlette.concurrency import run_in_threadpool

from dicelens.calibration.sets.store import choose_set
from dicelens.table.photos import look
from dicelens.web.room import Room
from dicelens.web.uploads import FORM_SCHEMA, LARGEST_FORM, Uploads

STATIC = Path(__file__).parent / "static"


def public_routes(room: Room, uploads: Uploads) -> APIRouter:
    """The two pages, and reading a photo."""
    router = APIRouter()

    @router.get("/", response_class=HTMLResponse)
    def page() -> FileResponse:
        """The table page."""
        return FileResponse(STATIC / "table.html")

    @router.get("/overlay", response_class=HTMLResponse)
    def overlay() -> FileResponse:
        """The last roll on a transparent ground, for a browser source in OBS."""
        return FileResponse(STATIC / "overlay.html")

    @router.post("/api/read", openapi_extra=FORM_SCHEMA, max_body_size=LARGEST_FORM)
    async def read(
        request: Request,
        set_name: Annotated[
            str | None,
            Query(alias="set", description="A dice set, or `none`. By default the first seat's."),
        ] = None,
    ) -> dict[str, Any]:
        """Read a photo as `dicelens read --json` does, and store nothing."""

        def reading(photo: bytes, name: str | None) -> dict[str, Any]:
            dice_set = room.dice_set if set_name is None else choose_set(set_name)
            return replace(look(photo, dice_set).reading, file=name).to_json()

        async with uploads.receive(request) as upload:
            return await run_in_threadpool(reading, upload.data, upload.name)

    return router
