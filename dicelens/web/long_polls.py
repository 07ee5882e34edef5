"""Long polling, by which pages get all their news, since iOS refuses a self-signed WebSocket.

A page names the last news that it had in `If-None-Match`, and the answer waits for other news.
"""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus

import anyio
from fastapi import Request, Response

# A phone that slept cannot tell a quiet connection from a dead one, so none is quiet for long.
HOLD_S = 5.0
# A browser's tabs share six connections to one host. Two stay free for actions and frames.
MOST_HELD = 4


@dataclass(frozen=True, slots=True)
class News:
    """An answer, and the tag by which a page says that it has had it."""

    tag: str
    content: bytes
    media_type: str


class LongPolls:
    """Holds `MOST_HELD` of one browser's requests. Any more are answered at once, and ask again."""

    def __init__(self) -> None:
        self._held: Counter[tuple[object, ...]] = Counter()

    async def answer(
        self,
        request: Request,
        look: Callable[[str], Awaitable[News | None]],
        pause: Callable[[], Awaitable[None]],
    ) -> Response:
        """The news that `look` finds since a tag, with a `pause` between looks; or else 304."""
        seen = request.headers.get("if-none-match", "").strip('"')
        host = request.client and request.client.host
        browser = host, request.url.scheme, request.headers.get("user-agent")
        news = await look(seen)
        if news is None and self._held[browser] < MOST_HELD:
            self._held += Counter([browser])
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(_end_hold, request, tasks.cancel_scope)
                    while news is None:
                        await pause()
                        news = await look(seen)
                    tasks.cancel_scope.cancel()
            finally:
                self._held -= Counter([browser])
        if news is None:
            return Response(status_code=HTTPStatus.NOT_MODIFIED)
        headers = {"ETag": f'"{news.tag}"', "Cache-Control": "no-store"}
        return Response(news.content, headers=headers, media_type=news.media_type)


async def _end_hold(request: Request, hold: anyio.CancelScope) -> None:
    """When the page has left, or has waited for long enough."""
    with anyio.move_on_after(HOLD_S):
        while (await request.receive())["type"] != "http.disconnect":
            pass
    hold.cancel()
