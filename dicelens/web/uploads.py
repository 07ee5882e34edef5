"""Taking in photos, within limits of size and number."""

import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.util import find_spec

import anyio
from starlette.datastructures import UploadFile
from starlette.requests import Request

from dicelens.web.errors import PageError

LARGEST_UPLOAD = 40 * 2**20
LARGEST_FORM = LARGEST_UPLOAD + 2**12
MOST_AT_ONCE = 12
MOST_A_MINUTE = 300
READS_HEIC = find_spec("pillow_heif") is not None
_PATIENCE_S = 120

FORM_SCHEMA = {
    "requestBody": {
        "required": True,
        "content": {
            "multipart/form-data": {
                "schema": {
                    "type": "object",
                    "required": ["photo"],
                    "properties": {"photo": {"type": "string", "format": "binary"}},
                }
            }
        },
    }
}


@dataclass(frozen=True, slots=True)
class Upload:
    """A photo's bytes, and the name that its sender gave it, which is never used as a path."""

    name: str | None
    data: bytes = field(repr=False)


def check_length(stated: str) -> None:
    """Refuse an upload by its Content-Length. One that states none is cut off as it arrives."""
    if stated.isascii() and stated.isdigit() and int(stated[:20]) > LARGEST_FORM:
        raise PageError(
            f"That is over {LARGEST_UPLOAD // 2**20} MB. Send a smaller copy of the photo.",
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        )


class Uploads:
    """Admits a few uploads at a time, and hands them over singly: decoded photos are large."""

    def __init__(self) -> None:
        self._under_way = 0
        self._begun_s: deque[float] = deque(maxlen=MOST_A_MINUTE)
        self._one_at_a_time = anyio.Lock()

    @asynccontextmanager
    async def receive(self, request: Request) -> AsyncIterator[Upload]:
        """The form file `photo`. The next upload waits until this block is left."""
        self._admit()
        self._under_way += 1
        try:
            with anyio.move_on_after(_PATIENCE_S) as waiting:
                form = await request.form(max_files=1, max_fields=4)
            if waiting.cancelled_caught:
                raise PageError(
                    "The photo took too long to arrive. Send it again.", HTTPStatus.REQUEST_TIMEOUT
                )
            try:
                if not isinstance(photo := form.get("photo"), UploadFile):
                    raise PageError("No photo came. Send it as the form file `photo`.")
                async with self._one_at_a_time:
                    yield Upload(photo.filename, await photo.read())
            finally:
                await form.close()
        finally:
            self._under_way -= 1

    def _admit(self) -> None:
        now_s = time.monotonic()
        flooded = len(self._begun_s) == MOST_A_MINUTE and now_s - self._begun_s[0] < 60
        if flooded or self._under_way >= MOST_AT_ONCE:
            raise PageError(
                f"Too many photos: the table takes {MOST_AT_ONCE} at once and {MOST_A_MINUTE} a "
                "minute. Wait a moment, and send it again.",
                HTTPStatus.TOO_MANY_REQUESTS,
            )
        self._begun_s.append(now_s)
