"""RTSP against a real server, MediaMTX, which loops a clip on loopback."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from dicelens.table.camera import Camera
from dicelens.vision.sources.choosing import choose_source
from dicelens.vision.sources.source import SourceState
from tests.camera.mjpeg_server import eventually

CLIP = Path(__file__).with_name("clips") / "throw.mp4"
WAIT_S = 60


class Server:
    def __init__(self, program, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        settings = {
            **dict.fromkeys(["hls", "rtmp", "srt", "webrtc"], False),
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspTransports": ["tcp"],
            "authInternalUsers": [
                {"user": "ada", "pass": "hunter@2", "permissions": [{"action": "read"}]}
            ],
            "paths": {"live": {"alwaysAvailable": True, "alwaysAvailableFile": str(CLIP)}},
        }
        (folder / "mediamtx.yml").write_text(json.dumps(settings))
        self._program, self._folder = program, folder

    def url(self, password="hunter%402"):
        return f"rtsp://ada:{password}@127.0.0.1:{self.port}/live"

    def start(self):
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen([self._program], cwd=self._folder, stdout=log)
        eventually(lambda: self._listens() or self._process.poll() is not None)
        assert self._listens(), (self._folder / "log").read_text()

    def close(self):
        self._process.kill()
        self._process.wait()

    def _listens(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def server(tmp_path):
    if (program := shutil.which("mediamtx")) is None:
        stop = pytest.fail if os.environ.get("DICELENS_REQUIRE_RTSP") == "1" else pytest.skip
        stop("there is no mediamtx on the PATH")
    with closing(Server(program, tmp_path)) as made:
        made.start()
        yield made


def test_a_throw_is_read_from_an_rtsp_stream(server):
    with Camera(server.url()) as camera:
        throw = camera.next_throw(until=lambda: camera.newest and camera.newest.time_s > WAIT_S)
    assert [(die.value, die.colour) for die in throw.reading.dice] == [(2, "white"), (5, "red")]


def test_a_server_that_restarts_is_picked_up_again_and_no_password_is_shown(server, capfd):
    statuses = []

    def reaches(state):
        eventually(lambda: (next(frames), statuses[-1].state)[1] is state, WAIT_S)

    with closing(choose_source(server.url(), statuses.append)) as source:
        source.open()
        frames = source.frames()
        reaches(SourceState.LIVE)
        server.close()
        reaches(SourceState.LOST)
        server.start()
        reaches(SourceState.LIVE)
    assert statuses[-1].message == f"Watching the stream at rtsp://127.0.0.1:{server.port}."
    assert "hunter" not in str(statuses)
    assert capfd.readouterr() == ("", "")


def test_a_wrong_password_is_explained_and_not_shown(cli, server):
    run = cli("watch", server.url("hunter3"))
    assert run.status == 1
    assert "path and password" in run.err
    assert "hunter" not in run.out + run.err
