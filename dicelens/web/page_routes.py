"""The routes that only the page's own scripts call. They ship together, and may change together."""

from dataclasses import replace
from http import HTTPStatus
from itertools import islice
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from dicelens.campaign.changes import LAST_SURGE
from dicelens.campaign.entry import Entry
from dicelens.campaign.export import csv_chunks
from dicelens.campaign.stats import FaceCounts
from dicelens.web.actions import Action
from dicelens.web.errors import PageError
from dicelens.web.players import NO_SEAT
from dicelens.web.roll_view import title
from dicelens.web.room import Room
from dicelens.web.samples import captions, sample
from dicelens.web.set_view import examples_view
from dicelens.web.undoing import may_undo
from dicelens.web.uploads import LARGEST_FORM, Uploads
from dicelens.web.views import Views

PREFIX = "/page"
SeatName = Annotated[str, Query(pattern=r"^[\w-]{0,64}$")]


def page_routes(room: Room, views: Views, uploads: Uploads) -> APIRouter:
    """Everything under `PREFIX` but the sockets."""
    router = APIRouter(prefix=PREFIX)
    campaign = room.table.campaign
    counts = {typed: FaceCounts(campaign, secrets=False, typed=typed) for typed in (True, False)}

    @router.get("/table")
    def table(seat: SeatName = NO_SEAT) -> dict[str, Any]:
        """All that the page shows. The socket `/page/events` sends the same at each change."""
        room.notice_other_writers()
        return views.page(seat)

    @router.post("/actions")
    def act(action: Action, seat: SeatName = NO_SEAT) -> dict[str, Any]:
        """Do one thing at the table, and get the table as it then stands."""
        action.perform(room, seat)
        return views.page(seat)

    @router.post("/photos", max_body_size=LARGEST_FORM)
    async def play_photo(request: Request, seat: SeatName = NO_SEAT) -> dict[str, Any]:
        """Play a photo as the next roll, or teach it to the set that is being calibrated."""
        sent = await run_in_threadpool(room.as_sent, seat)
        async with uploads.receive(request) as upload:
            await run_in_threadpool(room.take_photo, seat, upload.data, sent)
        return await run_in_threadpool(views.page, seat)

    @router.get("/history", response_model=None)
    def history(
        seat: SeatName = NO_SEAT,
        limit: Annotated[int | None, Query(ge=1, le=10**9)] = None,
        form: Annotated[Literal["json", "csv"], Query(alias="format")] = "json",
    ) -> list[dict[str, Any]] | Response:
        """The log that this page may see, newest first. As CSV: oldest first, with no secrets."""
        if form == "json":
            return [_shown(room, seat, entry) for entry in islice(room.log(seat), limit)]
        campaign.last_id()  # a file that cannot be read is an error now, not half a download
        visible = (_without_surges(entry) for entry in campaign.entries() if not entry.secret)
        download = {"Content-Disposition": 'attachment; filename="dicelens-history.csv"'}
        return StreamingResponse(csv_chunks(visible), media_type="text/csv", headers=download)

    @router.get("/history/{number}")
    def one_entry(number: int, seat: SeatName = NO_SEAT) -> dict[str, Any]:
        """One entry of the log."""
        if not room.may_see(seat, entry := campaign.entry(number)):
            raise PageError("That is another player's secret.", HTTPStatus.FORBIDDEN)
        return _shown(room, seat, entry)

    @router.get("/spells")
    def spells(seat: SeatName = NO_SEAT, search: str = "") -> dict[str, Any]:
        """The spellbook, with each spell's chance under this seat's terms."""
        return views.spells(seat, search)

    @router.get("/stats")
    def stats(typed: bool = True) -> list[dict[str, Any]]:
        """Faces by colour and shape, with a test of fairness. Secret rolls are left out."""
        return [tally.to_json() for tally in counts[typed].fairness()]

    @router.get("/luck")
    def luck(typed: bool = True) -> list[dict[str, Any]]:
        """Each character's results against their odds. Secret rolls are left out."""
        return [each.to_json() | {"title": title(each.game)} for each in counts[typed].luck()]

    @router.get("/examples")
    def examples(seat: SeatName = NO_SEAT) -> list[dict[str, Any]]:
        """The examples of this seat's dice set."""
        with room.lock:
            dice_set = room.seat(seat).table.dice_set
        return examples_view(dice_set)

    @router.get("/pictures/{name}", response_class=Response)
    def picture(name: str, seat: SeatName = NO_SEAT) -> Response:
        """A sample, the picture on show, or as `ID.jpg` the picture of an entry in the log."""
        jpeg = sample(name) if name in captions() else _picture(room, seat, name)
        if jpeg is None:
            raise PageError("There is no such picture.", HTTPStatus.NOT_FOUND)
        return Response(jpeg, media_type="image/jpeg")

    return router


def _shown(room: Room, seat: str, entry: Entry) -> dict[str, Any]:
    with room.lock:
        is_its_own = may_undo(room.players, room.sit(seat), entry)
    return _without_surges(entry).to_json() | {"title": title(entry.game), "may_undo": is_its_own}


def _without_surges(entry: Entry) -> Entry:
    """The surge that an entry replaced, or that its undoing brought back, may be a secret."""
    return replace(entry, changes=tuple(c for c in entry.changes if c.path != LAST_SURGE))


def _picture(room: Room, seat: str, name: str) -> bytes | None:
    with room.lock:
        player = room.sit(seat)
        on_show = (player.on_stage.seat.roll, player.calibration)
        for shot in (each.shot for each in on_show if each):
            if shot and shot.name == name:
                return shot.jpeg
    campaign, stem = room.table.campaign, name.removesuffix(".jpg")
    if not (stem.isascii() and stem.isdigit() and len(stem) < 16):
        return None
    jpeg = campaign.picture(int(stem))
    return jpeg if jpeg and room.may_see(seat, campaign.entry(int(stem))) else None
