"""Running the page: the ports, the cameras, the webhook and uvicorn."""

import asyncio
import errno
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import segno
import uvicorn
from starlette.types import ASGIApp

from dicelens.web.access_token import lan_token
from dicelens.web.app import build_app
from dicelens.web.cameras import Cameras
from dicelens.web.discord import Webhook
from dicelens.web.errors import PageError
from dicelens.web.lan import lan_addresses, own_names
from dicelens.web.room import Room
from dicelens.web.security import Guard
from dicelens.web.views import Fittings

# Not 1, since a second table is apt to be given the next port.
SECURE_PORT_ABOVE = 1000
_LAST_PORT = 65535
_EVERYWHERE = "0.0.0.0"
_LAST_ANSWERS_S = 0.05
_TLS_CLOSING_S = 1.0  # Browsers do not answer the closing of an idle connection.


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
    """Takes its ports when it is made, serves in `run`, and lets all go when its block is left.

    `tell` hears, in words, what goes wrong with the camera or with Discord.
    """

    def __init__(self, options: Options, tell: Callable[[str], None] = lambda _: None) -> None:
        self._tell = tell
        self.room = Room(
            options.campaign,
            set_name=options.set_name,
            spellbooks=options.spellbooks,
            tray=options.tray,
        )
        self.cameras = Cameras(
            options.source, self.room.take_throw, tray=options.tray, on_trouble=self._report
        )
        token = lan_token(renew=options.new_token) if options.lan or options.new_token else None
        self.token = token if options.lan else None
        addresses, names = (lan_addresses(), own_names()) if options.lan else ([], [])
        with ExitStack() as held:
            plain = held.enter_context(_listen(options))
            self.address, self.port = plain.getsockname()
            self.secure_port, secure = None, None
            if options.lan:
                secure = held.enter_context(_listen_beside(self.port)), _tls([*addresses, *names])
                self.secure_port = secure[0].getsockname()[1]
            self.lan_urls = [self.url(host=host) for host in addresses]
            self.secure_urls = [self.url(host=host, secure=True) for host in addresses]
            webhook = Webhook(options.discord, self._report) if options.discord else None
            if webhook is not None:
                held.callback(webhook.close)
            held.callback(self.cameras.close)
            app = build_app(self.room, Fittings(self.cameras, webhook, self._invitation()))
            self._uvicorn = _Uvicorn(Guard(app, self.token, names), plain, secure)
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def url(self, path: str = "/", host: str = "127.0.0.1", *, secure: bool = False) -> str:
        """A page's whole address, with the token if there is one. Only `lan` is ever `secure`."""
        origin = f"https://{host}:{self.secure_port}" if secure else f"http://{host}:{self.port}"
        return f"{origin}{path}{f'?token={self.token}' if self.token else ''}"

    def run(self) -> None:
        """Serve until `stop` or Ctrl-C. On macOS only the main thread can ask for a camera."""
        self.cameras.start()
        self._uvicorn.run([self._uvicorn.plain])

    def stop(self) -> None:
        """End `run`, from any thread."""
        self._uvicorn.should_exit = True

    def _invitation(self) -> dict[str, object] | None:
        if not self.lan_urls:
            return None
        rows = ["".join(map(str, row)) for row in segno.make_qr(self.lan_urls[0]).matrix]
        return {"url": self.lan_urls[0], "secure": self.secure_urls[0], "qr": rows}

    def _report(self, problem: str) -> None:
        if problem:
            self._tell(problem)
        self.room.touch()


class _Uvicorn(uvicorn.Server):
    """One server for both ports, so that they share the application's life and Ctrl-C."""

    def __init__(
        self,
        app: ASGIApp,
        plain: socket.socket,
        secure: tuple[socket.socket, ssl.SSLContext] | None,
    ) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,  # addresses hold the token
            proxy_headers=False,
            server_header=False,
            ws_max_size=2**10,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self.plain = plain
        self._secure = secure

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._secure is not None:
            protocol: Callable[..., asyncio.Protocol] = self.config.http_protocol_class
            connect = partial(protocol, self.config, self.server_state, self.lifespan.state)
            sock, tls = self._secure
            loop = asyncio.get_running_loop()
            self.servers.append(
                await loop.create_server(
                    connect, sock=sock, ssl=tls, ssl_shutdown_timeout=_TLS_CLOSING_S
                )
            )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        def hang_up() -> None:
            """Polls, listeners and sleeping phones would never close their connections."""
            for connection in list(self.server_state.connections):
                if not connection.transport.is_closing():
                    connection.transport.abort()

        asyncio.get_running_loop().call_later(_LAST_ANSWERS_S, hang_up)
        await super().shutdown(sockets)


def _listen(options: Options) -> socket.socket:
    try:
        return socket.create_server((_EVERYWHERE if options.lan else "127.0.0.1", options.port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = "another program has it, perhaps dicelens" if taken else error.strerror
        raise PageError(
            f"Cannot serve on port {options.port}: {cause}. Choose another with --port."
        ) from error


def _listen_beside(port: int) -> socket.socket:
    """For HTTPS. The same port each time lets phones come back, and keep their permissions."""
    if port + SECURE_PORT_ABOVE <= _LAST_PORT:
        with suppress(OSError):
            return socket.create_server((_EVERYWHERE, port + SECURE_PORT_ABOVE))
    return socket.create_server((_EVERYWHERE, 0))


def _tls(hosts: Sequence[str]) -> ssl.SSLContext:
    from dicelens.web.certificate import lan_certificate  # only --lan needs cryptography

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(lan_certificate([*hosts, "localhost", "127.0.0.1"]))
    return context
