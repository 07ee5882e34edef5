"""Running the page: the port, the camera, the webhook and uvicorn."""

import errno
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import segno
import uvicorn

from dicelens.calibration.sets.store import NO_SET
from dicelens.table.camera import Camera
from dicelens.vision.sources.source import SourceState, SourceStatus
from dicelens.web.access_token import lan_token
from dicelens.web.app import build_app
from dicelens.web.discord import Webhook
from dicelens.web.errors import PageError
from dicelens.web.lan import lan_addresses, own_names
from dicelens.web.room import Room
from dicelens.web.security import Guard
from dicelens.web.views import Fittings


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """How to serve. `source` None is no camera, and `port` 0 any free port."""

    port: int = 0
    source: str | None = None
    tray: str | None = None
    lan: bool = False
    new_token: bool = False
    campaign: str | None = None
    set_name: str | None = None
    spellbooks: Sequence[Path] = ()
    discord: str | None = field(default=None, repr=False)


class Server:
    """Takes its port when it is made, serves in `run`, and lets all go when its block is left.

    `tell` hears, in words, what goes wrong with the camera or with Discord.
    """

    def __init__(self, options: Options, tell: Callable[[str], None] = lambda _: None) -> None:
        self._tell = tell
        self.room = Room(options.campaign, set_name=options.set_name, spellbooks=options.spellbooks)
        token = lan_token(renew=options.new_token) if options.lan or options.new_token else None
        self.token = token if options.lan else None
        with ExitStack() as held:
            self._socket = held.enter_context(_listen(options))
            self.port: int = self._socket.getsockname()[1]
            self.lan_urls = [self.url(host=host) for host in lan_addresses()] if options.lan else []
            webhook = Webhook(options.discord, self._report) if options.discord else None
            if webhook is not None:
                held.callback(webhook.close)
            self._unstarted = watcher = self._watcher(options)
            if watcher is not None:
                held.callback(watcher.stop)
            # A video plays only once, so it waits for someone to see it.
            self._waits_for_a_page = bool(options.source) and _is_file(options.source or "")
            fittings = Fittings(watcher, webhook, _invitation(self.lan_urls))
            app = build_app(self.room, fittings, self._start_watching)
            config = uvicorn.Config(
                Guard(app, self.token, own_names() if options.lan else ()),
                log_level="warning",
                access_log=False,  # addresses hold the token
                proxy_headers=False,
                server_header=False,
                ws_max_size=2**10,
                ws_per_message_deflate=False,
                timeout_graceful_shutdown=2,
            )
            self._uvicorn = uvicorn.Server(config)
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def url(self, path: str = "/", host: str = "127.0.0.1") -> str:
        """A page's whole address, with the token if there is one."""
        return f"http://{host}:{self.port}{path}{f'?token={self.token}' if self.token else ''}"

    def run(self) -> None:
        """Serve until `stop` or Ctrl-C. On macOS only the main thread can ask for a camera."""
        if not self._waits_for_a_page:
            self._start_watching()
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        """End `run`, from any thread."""
        self._uvicorn.should_exit = True

    def _watcher(self, options: Options) -> Camera | None:
        if options.source is None:
            return None
        return Camera(
            options.source,
            dice_set=NO_SET,  # a roll names its own dice, by the set in use at the time
            tray=options.tray,
            on_status=self._report_camera,
            unattended=True,
        )

    def _start_watching(self) -> None:
        watcher, self._unstarted = self._unstarted, None
        if watcher is not None:
            watcher.start(self.room.take_throw)

    def _report_camera(self, status: SourceStatus) -> None:
        self._report(
            "" if status.state in (SourceState.OPENING, SourceState.LIVE) else status.message
        )

    def _report(self, problem: str) -> None:
        if problem:
            self._tell(problem)
        self.room.touch()


def _listen(options: Options) -> socket.socket:
    try:
        return socket.create_server(("0.0.0.0" if options.lan else "127.0.0.1", options.port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = "another program has it, perhaps dicelens" if taken else error.strerror
        raise PageError(
            f"Cannot serve on port {options.port}: {cause}. Choose another with --port."
        ) from error


def _is_file(source: str) -> bool:
    try:
        return not source.isdigit() and Path(source).is_file()
    except OSError:  # a stream's URL need not be a possible path
        return False


def _invitation(urls: Sequence[str]) -> dict[str, object] | None:
    if not urls:
        return None
    rows = ["".join(map(str, row)) for row in segno.make_qr(urls[0]).matrix]
    return {"url": urls[0], "qr": rows}
