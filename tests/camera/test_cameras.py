"""Cameras by number, with a stand-in for OpenCV's capture: no real camera is needed."""

import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from dicelens.vision.sources import cameras, live
from dicelens.vision.sources.choosing import choose_source
from dicelens.vision.sources.source import SourceState
from tests.camera.mjpeg_server import eventually


class Webcam:
    """Counts its frames into their pixels."""

    def __init__(self):
        self.numbers, self.busy, self.frozen = {0}, False, False
        self.count, self.held, self.opened, self.settings = 0, 0, [], []

    def capture(self, number, backend, _):
        webcam = self
        self.opened.append((backend, threading.current_thread()))
        self.frozen = False
        self.held += number in self.numbers

        class Capture:
            def isOpened(self):
                return number in webcam.numbers

            def set(self, setting, value):
                webcam.settings.append((setting, value))

            def read(self):
                time.sleep(0.002)
                if webcam.busy or number not in webcam.numbers:
                    return False, None
                webcam.count += not webcam.frozen
                image = np.zeros((6, 8, 3), np.uint8)
                image[0, 0, :2] = divmod(webcam.count, 256)
                return True, image

            def release(self):
                webcam.held -= 1

        return Capture()


@pytest.fixture
def webcam(monkeypatch, tmp_path):
    """A Linux machine with one webcam, which has a second device for its metadata."""
    for number in (0, 1):
        (tmp_path / f"video{number}").touch()
        (described := tmp_path / "sys" / f"video{number}").mkdir(parents=True)
        (described / "name").write_text("Desk [red]Cam\n")
        (described / "index").write_text(f"{number}\n")
    monkeypatch.setattr(cameras, "SYSTEM", "linux")
    monkeypatch.setattr(cameras, "LINUX_DEVICES", tmp_path)
    monkeypatch.setattr(cameras, "LINUX_DESCRIPTIONS", tmp_path / "sys")
    monkeypatch.setattr(live, "RETRY_S", 0.01)
    made = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", made.capture)
    return made


class Viewer:
    def __init__(self, **options):
        self.statuses = []
        self.source = choose_source("0", self.statuses.append, **options)
        self.source.open()
        self.frames = self.source.frames()

    def close(self):
        self.source.close()

    def frame(self):
        return eventually(lambda: next(self.frames))

    def reaches(self, state):
        eventually(lambda: (next(self.frames), self.statuses[-1].state)[1] is state)
        return self.statuses[-1].message


def test_cameras_are_listed_by_name_without_their_metadata_devices(cli, webcam):
    camera = {"number": 0, "name": "Desk [red]Cam", "width": 8, "height": 6, "problem": None}
    assert cli("cameras", "--json").records == [camera]
    assert cli("cameras").out == "0  Desk [red]Cam: 8x6\n"
    assert webcam.held == 0


@pytest.mark.parametrize(("system", "hint"), [("win32", "desktop apps"), ("darwin", "terminal")])
def test_other_systems_list_past_a_busy_camera_and_point_to_privacy(
    cli, webcam, monkeypatch, system, hint
):
    monkeypatch.setattr(cameras, "SYSTEM", system)
    webcam.numbers = {1, 2}
    assert [camera["number"] for camera in cli("cameras", "--json").records] == [1, 2]
    webcam.numbers = set()
    run = cli("cameras", "--json")
    assert (run.status, run.out) == (0, "")
    assert hint in run.err


@pytest.mark.parametrize(
    ("number", "said"),
    [("7", "There is no camera 7"), ("1", "not pictures"), ("700", "There is no camera 700")],
)
def test_a_camera_that_is_not_there(cli, webcam, number, said):
    run = cli("watch", number)
    assert run.status == 1
    assert said in run.err
    assert "dicelens cameras" in run.err


def test_a_busy_camera(cli, webcam):
    webcam.busy = True
    run = cli("watch")
    assert (run.status, webcam.held) == (1, 0)
    assert "Camera 0 is busy" in run.err
    assert "busy" in cli("cameras", "--json").json["problem"]


def test_a_camera_that_is_denied(cli, webcam, monkeypatch):
    webcam.numbers = set()
    monkeypatch.setattr(cameras.os, "access", lambda *_: False)
    assert "usermod -aG video" in cli("roll", "glasspunk", "--camera").err


def test_a_slow_reader_gets_the_newest_frame(webcam):
    with closing(Viewer()) as viewer:
        viewer.frame()
        eventually(lambda: webcam.count > 30)
        high, low, _ = viewer.frame().image_bgr[0, 0].tolist()
        assert 256 * high + low >= 30
    eventually(lambda: webcam.held == 0)


def test_an_unplugged_camera_is_picked_up_again(webcam):
    with closing(Viewer()) as viewer:
        before = viewer.frame()
        webcam.numbers = set()
        assert "Trying again" in viewer.reaches(SourceState.LOST)
        webcam.numbers = {0}
        viewer.reaches(SourceState.LIVE)
        assert viewer.frame().connection > before.connection


def test_a_camera_that_repeats_its_last_frame_is_opened_anew(webcam, monkeypatch):
    monkeypatch.setattr(live, "FROZEN_S", 0.1)
    monkeypatch.setattr(live, "RETRY_S", 0.4)
    with closing(Viewer()) as viewer:
        viewer.frame()
        webcam.frozen = True
        assert "Camera 0 seems frozen" in viewer.reaches(SourceState.FROZEN)
        viewer.reaches(SourceState.LIVE)
    assert len(webcam.opened) >= 2


def test_an_unattended_source_waits_for_its_camera(webcam):
    webcam.numbers = set()
    with closing(Viewer(unattended=True)) as viewer:
        viewer.reaches(SourceState.LOST)
        webcam.numbers = {0}
        assert viewer.reaches(SourceState.LIVE) == "Watching camera 0."


@pytest.mark.parametrize(
    ("system", "backend", "mjpg_at"), [("linux", cv2.CAP_V4L2, 0), ("win32", cv2.CAP_DSHOW, -1)]
)
def test_each_system_gets_720p_mjpg_in_the_order_it_needs(
    webcam, monkeypatch, system, backend, mjpg_at
):
    monkeypatch.setattr(cameras, "SYSTEM", system)
    cameras.open_camera(0).close()
    assert webcam.opened[0][0] == backend
    assert webcam.settings[mjpg_at] == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert (cv2.CAP_PROP_FRAME_HEIGHT, 720) in webcam.settings


def test_macos_is_asked_for_permission_on_the_main_thread(webcam, monkeypatch):
    monkeypatch.setattr(cameras, "SYSTEM", "darwin")
    with closing(Viewer()) as viewer:
        viewer.frame()
    assert webcam.opened[0] == (cv2.CAP_AVFOUNDATION, threading.main_thread())
