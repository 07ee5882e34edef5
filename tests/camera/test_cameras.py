"""Cameras by number, on stand-ins for Linux, Windows, macOS and a Raspberry Pi."""

import os
import sys
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from dicelens.vision.sources.cameras import BACKENDS, camera_names
from dicelens.vision.sources.choosing import choose_source
from dicelens.vision.sources.live import Timeouts
from dicelens.vision.sources.source import SourceError, SourceState
from tests.camera.mjpeg_server import eventually

QUICK = Timeouts(retry_s=0.01)
PI_4 = {0: "unicam-image", 1: "unicam-embedded", 14: "bcm2835-isp-capture0"}
PI_5 = {0: "rp1-cfe-csi2_ch0", 2: "rp1-cfe-csi2_ch2", 4: "rp1-cfe-fe_image0", 20: "pispbe-output0"}


class Viewer:
    def __init__(self, machine, timeouts=QUICK, **options):
        self.statuses = []
        self.source = choose_source(
            "0", self.statuses.append, machine=machine, timeouts=timeouts, **options
        )
        self.source.open()
        self.frames = self.source.frames()

    def close(self):
        self.source.close()

    def frame(self):
        return eventually(lambda: next(self.frames))

    def reaches(self, state, saying=""):
        def reached():
            next(self.frames)
            return self.statuses[-1].state is state and saying in self.statuses[-1].message

        eventually(reached)
        return self.statuses[-1].message


def test_cameras_are_listed_by_name(cli, desk):
    camera = {"number": 0, "name": "Desk [red]Cam", "width": 8, "height": 6, "problem": None}
    assert cli("cameras", "--json").records == [camera]
    assert cli("cameras").out == "0  Desk [red]Cam: 8x6\n"
    assert desk.held == 0
    desk.names = {}
    run = cli("cameras", "--json")
    assert (run.status, run.out) == (0, "")
    assert "No camera was found" in run.err


@pytest.mark.parametrize("system", BACKENDS)
def test_every_system_names_all_its_cameras_busy_ones_too(desk, system):
    desk.names = {number: f"Cam {number}" for number in reversed(range(12))}
    desk.locked = {1, 2, 3}
    found = list(desk.machine(system).survey())
    assert [webcam.name for webcam in found] == [f"Cam {number}" for number in range(12)]
    assert [webcam.number for webcam in found if webcam.problem] == [1, 2, 3]


def test_the_names_come_from_the_library_where_it_loads(monkeypatch):
    import cv2_enumerate_cameras as library

    def one_camera(backend):
        return [library.CameraInfo(2, "C920", "/dev/video2", None, None, backend)]

    monkeypatch.setattr(library, "enumerate_cameras", one_camera)
    assert camera_names(cv2.CAP_V4L2) == {2: "C920"}
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", None)
    assert camera_names(cv2.CAP_DSHOW) is None


def test_without_names_cameras_are_found_by_trying_past_a_busy_one(desk):
    desk.names = {1: "A", 2: "B"}
    machine = desk.machine("win32", named=False)
    assert [(webcam.number, webcam.name) for webcam in machine.survey()] == [(1, None), (2, None)]
    with pytest.raises(SourceError, match=r"missing, busy or not allowed.*desktop apps"):
        machine.open(0)


@pytest.mark.parametrize(
    ("number", "said"),
    [("7", "There is no camera 7"), ("1", "helper device"), ("700", "There is no camera 700")],
)
def test_a_camera_that_is_not_there(cli, desk, number, said):
    run = cli("watch", number)
    assert run.status == 1
    assert said in run.err
    assert "dicelens cameras" in run.err


def test_a_busy_camera(cli, desk):
    desk.busy = True
    run = cli("watch")
    assert (run.status, desk.held) == (1, 0)
    assert "camera 0 (Desk [red]Cam), which may be busy" in run.err
    assert "busy" in cli("cameras", "--json").json["problem"]


def test_a_camera_that_is_denied(cli, desk, monkeypatch):
    desk.locked = {0}
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert "usermod -aG video" in cli("roll", "glasspunk", "--camera").err


def test_a_slow_reader_gets_the_newest_frame(desk):
    with closing(Viewer(desk.machine())) as viewer:
        viewer.frame()
        eventually(lambda: desk.count > 30)
        high, low, _ = viewer.frame().image_bgr[0, 0].tolist()
        assert 256 * high + low >= 30
    eventually(lambda: desk.held == 0)


def test_an_unplugged_camera_is_picked_up_again_and_no_other_in_its_place(desk):
    desk.names = {0: "Desk", 1: "Built-in"}
    with closing(Viewer(desk.machine("darwin"))) as viewer:
        before = viewer.frame()
        desk.names = {0: "Built-in"}
        viewer.reaches(SourceState.LOST, "Desk is unplugged. Check its cable. Trying again.")
        desk.names = {0: "Built-in", 1: "Desk"}
        viewer.reaches(SourceState.LIVE)
        assert viewer.frame().connection > before.connection
    assert [number for number, _, _ in desk.opened] == [0, 1]


def test_a_camera_that_repeats_its_last_frame_is_opened_anew(desk):
    with closing(Viewer(desk.machine(), Timeouts(frozen_s=0.1, retry_s=0.4))) as viewer:
        viewer.frame()
        desk.frozen = True
        viewer.reaches(SourceState.FROZEN, "Camera 0 (Desk [red]Cam) seems frozen")
        viewer.reaches(SourceState.LIVE)
    assert len(desk.opened) >= 2


def test_an_unattended_source_waits_for_its_camera(desk):
    desk.names = {}
    with closing(Viewer(desk.machine(), unattended=True)) as viewer:
        viewer.reaches(SourceState.LOST)
        desk.names = {0: "Desk"}
        assert viewer.reaches(SourceState.LIVE) == "Watching camera 0."


@pytest.mark.parametrize(
    ("system", "mishaps", "lost"),
    [
        ("win32", ["retrieve"], False),
        ("win32", ["retrieve"] * 3, True),
        ("win32", ["grab"], True),
        ("darwin", ["grab", "retrieve"], False),
    ],
)
def test_a_failed_read_never_passes_for_a_picture(desk, system, mishaps, lost):
    with closing(desk.machine(system).open(0)) as feed:
        feed.read()
        desk.mishaps.extend(mishaps)
        if lost:
            with pytest.raises(SourceError, match="No more pictures"):
                feed.read()
        else:
            assert feed.read()[0, 0].tolist() == [0, 2, 0]


@pytest.mark.parametrize(
    ("system", "backend", "mjpg_at"), [("linux", cv2.CAP_V4L2, 0), ("win32", cv2.CAP_DSHOW, -1)]
)
def test_each_system_gets_720p_mjpg_in_the_order_it_needs(desk, system, backend, mjpg_at):
    desk.machine(system).open(0).close()
    assert desk.opened[0][1] == backend
    assert desk.settings[mjpg_at] == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert (cv2.CAP_PROP_FRAME_HEIGHT, 720) in desk.settings


def test_macos_is_asked_once_on_the_main_thread_and_opencv_is_not_retried_aloud(desk):
    desk.allowed, desk.names = False, {}
    with closing(Viewer(desk.machine("darwin"), unattended=True)) as viewer:
        viewer.reaches(SourceState.LOST, "Privacy & Security")
        desk.allowed = True
        viewer.reaches(SourceState.LOST, "There is no camera 0")
        assert desk.opened == [(0, cv2.CAP_AVFOUNDATION, threading.main_thread())]
        desk.names = {0: "FaceTime HD Camera"}
        viewer.reaches(SourceState.LIVE)


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script.")
@pytest.mark.parametrize("devices", [PI_4, PI_5])
def test_a_ribbon_camera_is_read_through_the_pis_own_program(desk, monkeypatch, tmp_path, devices):
    monkeypatch.setenv("PATH", str(tmp_path))
    desk.names = {**devices, 8: "USB"}
    ribbon, usb = desk.machine().survey()
    assert "sudo apt install rpicam-apps" in ribbon.problem
    assert (usb.name, usb.problem) == ("USB", None)

    (program := tmp_path / "rpicam-vid").write_text("#!/bin/sh\nexit 255\n")
    program.chmod(0o755)
    assert "ribbon camera. Run `rpicam-hello`" in next(desk.machine().survey()).problem

    cv2.imwrite(str(tmp_path / "red.jpg"), np.full((8, 8, 3), (0, 0, 254), np.uint8))
    program.write_text(f'#!/bin/sh\ncd "{tmp_path}"; echo "$@" >asked; exec /bin/cat red.jpg\n')
    assert next(desk.machine().survey()).image_bgr[0, 0].tolist() == [0, 0, 254]
    assert (tmp_path / "asked").read_text().startswith("--camera 0 ")
    assert {number for number, _, _ in desk.opened} == {8}


def test_pictures_that_come_too_soon_are_never_decoded(desk):
    with closing(desk.machine().open(0)) as feed:
        feed.read(not_before_s := time.monotonic() + 0.05)
    assert time.monotonic() >= not_before_s
    assert desk.count == 1
