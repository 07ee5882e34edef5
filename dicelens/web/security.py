"""The one gate that every request and socket passes: host name, origin, token and size."""

import hmac
from collections.abc import Iterable
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dicelens.web.errors import PageError
from dicelens.web.uploads import check_length

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PAGES = ("/", "/overlay")
_COOKIE_S = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware. With a `token`, nothing at all is served without it.

    A request may name loopback, the address that it arrived at, or one of `names`. Any other name
    could be a stranger's, pointed at this computer to make its page count as our origin.
    """

    def __init__(self, app: ASGIApp, token: str | None = None, names: Iterable[str] = ()) -> None:
        self._app = app
        self._token = token
        self._names = {*_LOOPBACK, *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        caller = HTTPConnection(scope)
        try:
            self._check_host(caller)
            _check_origin(caller)
            self._check_token(caller)
            check_length(caller.headers.get("content-length", ""))
        except PageError as error:
            return await _refusal(scope, error)(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(caller, MutableHeaders(scope=message))
            await send(message)

        return await self._app(scope, receive, send_guarded)

    def _check_host(self, caller: HTTPConnection) -> None:
        host = caller.headers.get("host", "")
        try:
            parts = urlsplit(f"//{host}")
            name = parts.hostname if parts.netloc == host and "@" not in host else None
            _ = parts.port  # raises unless it is a number
        except ValueError:
            name = None
        if name not in (*self._names, _arrived_at(caller)[0]):
            raise PageError(
                "This table does not answer to that host name. "
                "Open the address that `dicelens serve` printed.",
                HTTPStatus.FORBIDDEN,
            )

    def _check_token(self, caller: HTTPConnection) -> None:
        scheme, _, bearer = caller.headers.get("authorization", "").partition(" ")
        offered = (
            caller.query_params.get("token"),
            caller.cookies.get(_cookie_name(caller)),
            bearer if scheme.lower() == "bearer" else None,
        )
        if self._token is not None and not any(map(self._is_token, offered)):
            raise PageError(
                "This table needs its token. "
                "Scan the QR code, or open the whole address that `dicelens serve --lan` printed.",
                HTTPStatus.UNAUTHORIZED,
            )

    def _is_token(self, offered: str | None) -> bool:
        if offered is None or self._token is None:
            return False
        return hmac.compare_digest(offered.encode(errors="replace"), self._token.encode())

    def _add_headers(self, caller: HTTPConnection, headers: MutableHeaders) -> None:
        headers.update(_HEADERS)
        headers.setdefault("Cache-Control", "private, no-cache")
        if self._is_token(caller.query_params.get("token")):
            # Lax, since a phone comes from its camera app; the origin's check does the rest.
            cookie = f"{_cookie_name(caller)}={self._token}; Max-Age={_COOKIE_S}"
            secure = "; Secure" if _is_secure(caller) else ""
            headers.append("Set-Cookie", f"{cookie}; Path=/; HttpOnly; SameSite=Lax{secure}")


def _check_origin(caller: HTTPConnection) -> None:
    """Browsers name the origin of whatever could act; only some say who embeds a picture."""
    headers = caller.headers
    own = f"{'https' if _is_secure(caller) else 'http'}://{headers['host']}".lower()
    follows_link = (
        headers.get("sec-fetch-dest") == "document"
        and caller.scope.get("method") == "GET"
        and caller.scope["path"] in _PAGES
    )
    from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if headers.get("origin", own).lower() != own or (from_elsewhere and not follows_link):
        raise PageError(
            "Requests from other sites are refused. Use the table's own page.",
            HTTPStatus.FORBIDDEN,
        )


def _is_secure(caller: HTTPConnection) -> bool:
    return caller.scope["scheme"] in ("https", "wss")


def _arrived_at(caller: HTTPConnection) -> tuple[str, int]:
    address, port = caller.scope["server"]
    return address, port


def _cookie_name(caller: HTTPConnection) -> str:
    """Cookies know no ports, and two tables on one computer must not overwrite each other's."""
    return f"dicelens-{_arrived_at(caller)[1]}"


def _refusal(scope: Scope, error: PageError) -> ASGIApp:
    if scope["type"] == "websocket":
        return WebSocketClose()  # before it is accepted, this is answered as 403
    headers = {"WWW-Authenticate": "Bearer"} if error.status is HTTPStatus.UNAUTHORIZED else None
    if scope["path"] in _PAGES:
        return PlainTextResponse(str(error), error.status, headers)
    return JSONResponse({"error": str(error)}, error.status, headers)
