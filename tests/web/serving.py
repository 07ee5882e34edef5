"""A real server on loopback, in a thread, and the ways that a page talks to it."""

import json
import os
import tempfile
import threading
import time
from contextlib import contextmanager
from unittest import mock

import httpx
from websockets.sync.client import connect

from dicelens.web.app import build_app
from dicelens.web.camera_routes import camera_routes
from dicelens.web.cameras import Cameras
from dicelens.web.following import following_routes
from dicelens.web.game_routes import game_routes
from dicelens.web.long_polls import LongPolls
from dicelens.web.page_routes import page_routes
from dicelens.web.room import Room
from dicelens.web.server import Options, Server
from dicelens.web.uploads import Uploads
from dicelens.web.views import Fittings, Views

PATIENCE_S = 30


class Served:
    """One seat at a running table."""

    def __init__(self, server, seat="first"):
        self.server = server
        self.seat = seat
        self.origin = f"http://127.0.0.1:{server.port}"

    def seated(self, seat):
        return Served(self.server, seat)

    def request(self, method, path, **options):
        options["params"] = {"seat": self.seat} | options.get("params", {})
        plain = {"timeout": PATIENCE_S, "trust_env": False, "verify": False}
        return httpx.request(method, self.origin + path, **plain, **options)

    def get(self, path, **params):
        return self.request("GET", path, params=params)

    @property
    def view(self):
        return self.get("/page/table").json()

    @property
    def history(self):
        return self.get("/page/history").json()

    def ask(self, action, **details):
        body, headers = {"action": action, **details}, {"Content-Type": "application/json"}
        return self.request("POST", "/page/actions", content=json.dumps(body), headers=headers)

    def act(self, action, **details):
        """The view after an action that must succeed."""
        answer = self.ask(action, **details)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def answer(self, action, **details):
        """The roll after an action on the roll on show."""
        return self.act(action, stamp=self.view["roll"]["stamp"], **details)["roll"]

    def roll(self, game, dice, **terms):
        self.act("set-up", game=game, terms=terms)
        return self.act("type-dice", dice=dice)["roll"]

    def upload(self, photo, path="/page/photos", **options):
        return self.request(
            "POST", path, files={"photo": (photo.name, photo.read_bytes())}, **options
        )

    def socket(self, path, query="", **options):
        url = f"ws://127.0.0.1:{self.server.port}{path}?seat={self.seat}&{query}"
        return connect(url, proxy=None, open_timeout=PATIENCE_S, **options)


@contextmanager
def serving(**options):
    with Server(Options(**options)) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield Served(server)
        finally:
            server.stop()
            thread.join()


def next_view(socket, wanted=bool):
    """The next view from the socket for which `wanted` holds."""
    deadline = time.monotonic() + PATIENCE_S
    while True:
        view = json.loads(socket.recv(deadline - time.monotonic()))
        if view and wanted(view):
            return view


def eventually(check):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def route_names(*, private=False):
    """The public routes, as `GET /` and so on. With `private`, the page's own as well."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DICELENS_HOME=home):
        room, cameras, polls = Room(), Cameras(None, print), LongPolls()
        app, views = build_app(room, Fittings(cameras)), Views(room, Fittings(cameras))
        routers = (
            page_routes(room, views, Uploads()),
            following_routes(room, views, cameras, polls),
            camera_routes(room, views, cameras, polls),
            game_routes(room),
        )
    paths = app.openapi()["paths"]
    public = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    own = [
        f"{method} {route.path}"
        for router in routers
        for route in router.routes
        for method in getattr(route, "methods", ["WEBSOCKET"])
    ]
    return [f"GET {app.openapi_url}", *public, *(own if private else ())]
