"""`GET /api/events`: the table's throws, rolls and undos, for scripts and bots."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Annotated

from fastapi import APIRouter, Header
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool

from dicelens.campaign.log import CampaignLog
from dicelens.table.events import Event
from dicelens.web.cameras import Cameras
from dicelens.web.room import Room

# A listener that is further behind is hung up on, and `Last-Event-ID` brings it the rest.
MOST_WAITING = 1000


def event_routes(room: Room, cameras: Cameras) -> APIRouter:
    """A listener counts as an open page, so it starts the camera or the video."""
    router, campaign = APIRouter(), room.table.campaign

    def join(hear: Callable[[Event], None]) -> tuple[int, Callable[[], None]]:
        """The last entry that `hear` will not be told of, and the way to leave."""
        with room.lock:
            room.notice_other_writers()
            return room.told_up_to, room.subscribe(hear)

    @router.get("/api/events", response_class=EventSourceResponse)
    async def events(
        last_event_id: Annotated[
            int | None, Header(ge=0, description="First replay the rolls and undos after this one.")
        ] = None,
    ) -> AsyncIterator[ServerSentEvent]:
        """Server-sent events: `throw`, `roll` and `undo`. Nothing secret is sent."""
        loop = asyncio.get_running_loop()
        waiting: asyncio.Queue[ServerSentEvent] = asyncio.Queue()
        is_behind = False

        def hear(event: Event) -> None:
            nonlocal is_behind
            is_behind |= waiting.qsize() >= MOST_WAITING
            if not is_behind and (sent := _as_sent(event)):
                with suppress(RuntimeError):  # the loop has just closed
                    loop.call_soon_threadsafe(waiting.put_nowait, sent)

        newest, leave = await run_in_threadpool(join, hear)
        try:
            with cameras.followed():
                yield ServerSentEvent(comment="listening")
                if last_event_id is not None:
                    missed = _between(campaign, last_event_id, newest)
                    async for sent in iterate_in_threadpool(missed):
                        yield sent
                while not (is_behind and waiting.empty()):
                    yield await waiting.get()
        finally:
            leave()

    return router


def _between(campaign: CampaignLog, after: int, newest: int) -> Iterator[ServerSentEvent]:
    for entry in takewhile(lambda each: each.id <= newest, campaign.since(after)):
        if campaign.is_of_a_roll(entry) and (sent := _as_sent(Event.of(entry))):
            yield sent


def _as_sent(event: Event) -> ServerSentEvent | None:
    if not event.is_for(None):
        return None
    if event.throw is not None:
        return ServerSentEvent(event="throw", raw_data=json.dumps(event.throw.to_json()))
    if (entry := event.entry) is None:
        return None
    kind, data = "roll", {**entry.result, "entry": entry.id}
    if entry.undoes is not None:
        kind, data = "undo", {"entry": entry.undoes}
    return ServerSentEvent(event=kind, raw_data=json.dumps(data), id=str(entry.id))
