"""A real MJPEG server on loopback, and the cutting of its bytes into pictures."""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from functools import partial
from unittest import mock

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.table.camera import Camera
from dicelens.vision.sources import mjpeg
from dicelens.vision.sources.capture import silence_opencv
from dicelens.vision.sources.choosing import choose_source
from dicelens.vision.sources.live import Timeouts
from dicelens.vision.sources.source import SourceError, SourceState
from dicelens.vision.sources.streams import open_stream, stream_name
from tests.camera.film import Die, Film
from tests.camera.mjpeg_server import Phone, eventually

A, B, C = Die(2, 200, 110), Die(5, 330, 200, "red", 55), Die(6, 470, 100, "blue", -10)


def still(*dice):
    return Film(*dice).wait(0.1)


def thrown_values(throw):
    return [die.value for die, moved in zip(throw.reading.dice, throw.moved, strict=True) if moved]


def test_a_stream_that_stalls_drops_and_returns_gives_each_throw_once():
    throws, statuses = [], []

    def reaches(state):
        eventually(lambda: camera.status.state is state)

    def rests(seconds=0.6):
        start_s = eventually(lambda: camera.newest).time_s
        eventually(lambda: camera.newest.time_s > start_s + seconds)

    with Phone(still()) as phone, ExitStack() as held:
        source = partial(choose_source, phone.url(), timeouts=Timeouts(stall_s=1.0, retry_s=0.05))
        camera = Camera(source, on_status=statuses.append)
        held.callback(camera.stop)
        camera.start(throws.append)
        rests()
        phone.show(Film().throw(A))
        eventually(lambda: throws)

        phone.stalled = True
        reaches(SourceState.FROZEN)
        phone.stalled = False
        reaches(SourceState.LIVE)

        phone.stop()
        reaches(SourceState.LOST)
        phone.show(still(A, B), at_once=True)
        phone.start()
        reaches(SourceState.LIVE)
        rests()
        phone.show(Film(A, B).throw(C))
        eventually(lambda: len(throws) > 1)
        picture = cv2.imdecode(np.frombuffer(camera.newest_jpeg(320), np.uint8), cv2.IMREAD_COLOR)
        camera.stop()
        eventually(lambda: phone.viewers == 0)

    assert [thrown_values(throw) for throw in throws] == [[2], [6]]
    assert len(throws[1].reading.dice) == 3
    assert picture.shape == (180, 320, 3)
    said = {status.state: status.message for status in statuses}
    assert "seems frozen" in said[SourceState.FROZEN]
    assert "webcam app" in said[SourceState.LOST]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process a Ctrl-C.")
def test_ctrl_c_releases_the_stream_and_loses_no_throw():
    with Phone(still(), login="ada:p@ss") as phone:
        command = [sys.executable, "-m", "dicelens", "watch", "--json"]
        with subprocess.Popen(
            [*command, phone.url(login="ada:p%40ss")],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ,
            # A shell has its background jobs, such as this test run, ignore Ctrl-C.
            preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(60)),
        ) as process:
            ready = process.stderr.readline()
            phone.show(Film().wait(1).throw(A, B))
            record = json.loads(process.stdout.readline())
            process.send_signal(signal.SIGINT)
            out, err = process.communicate()
        eventually(lambda: phone.viewers == 0)
    assert ready == f"Watching the stream at {phone.url('')}.\n"
    assert [die["value"] for die in record["dice"]] == [2, 5]
    assert record["file"] is None
    assert (process.returncode, out) == (0, "")
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("path", "login", "said"),
    [
        ("/video?token=hunter2", "ada:hunter2", "denied"),
        ("/hunter2", "ada:right", "404"),
        ("/", "ada:right", "web page"),
        ("/busy", "ada:right", "is in use: DroidCam"),
        ("/broken", "ada:right", "are damaged"),
        ("/silent", "ada:right", "the video's own address"),
        ("/shot.jpg", "ada:right", "one photo"),
        ("/film.mp4", "ada:right", "not MJPEG"),
    ],
)
def test_a_wrong_address_is_explained_and_its_secrets_are_kept(cli, path, login, said):
    with Phone(still(), login="ada:right") as phone:
        run = cli("watch", phone.url(path, login), "--json")
    assert (run.status, run.out) == (1, "")
    assert said in run.err
    assert not any(secret in run.err for secret in ("hunter2", "ada:"))


def test_a_stream_without_end_markers_plays_the_same_pictures_in_silence(capfd):
    pictures = []
    for end_markers in (True, False):
        with (
            Phone(still(A, B), end_markers=end_markers) as phone,
            closing(open_stream(phone.url())) as feed,
        ):
            pictures.append(feed.read())
    assert np.array_equal(*pictures)
    assert cv2.absdiff(pictures[0], next(still(A, B).frames())[0].image_bgr).mean() < 3
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("level", [None, "32"])
def test_on_windows_the_log_level_reaches_the_runtime_that_ffmpeg_reads(monkeypatch, level):
    monkeypatch.setattr(ctypes, "cdll", libraries := mock.Mock())
    with mock.patch.dict(
        os.environ, {"OPENCV_FFMPEG_LOGLEVEL": level} if level else {}, clear=True
    ):
        silence_opencv("win32")
    told = [call.args[0].decode() for call in libraries.msvcrt._putenv.mock_calls]
    assert told == [f"OPENCV_FFMPEG_LOGLEVEL={level or -8}", "OPENCV_LOG_LEVEL=SILENT"]


def test_a_server_that_speaks_no_rtsp_is_explained_without_ffmpegs_words(capfd):
    from dicelens import watch

    with Phone(still()) as phone, pytest.raises(SourceError) as caught:
        next(watch(phone.url("/live", "ada:hunter2").replace("http", "rtsp")))
    assert f"Cannot open the stream at rtsp://127.0.0.1:{phone.port}." in str(caught.value)
    assert "hunter2" not in str(caught.value) + "".join(capfd.readouterr())


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("http://ada:pw@phone.test:8080/video?key=pw", "the stream at http://phone.test:8080"),
        ("RTSP://ada:p@w@[::1]/user=ada&password=pw", "the stream at rtsp://[::1]"),
        ("rtsp://ada:p@w/x@phone.test/live", "the stream"),
    ],
)
def test_a_streams_name_holds_only_its_host(url, name):
    assert stream_name(url) == name


@pytest.mark.parametrize(
    "url",
    ["rtsp://ada:12/hunter2@phone.test/", "http://ada:hunter2", "ftp://ada:hunter2@x", "http://"],
)
def test_a_malformed_url_is_refused_unquoted(url):
    with pytest.raises(SourceError, match="HOST:PORT") as caught:
        stream_name(url)
    assert "hunter2" not in str(caught.value)


def small_jpeg(level):
    return cv2.imencode(".jpg", np.full((8, 8, 3), level, np.uint8))[1].tobytes()


def with_thumbnail(jpeg):
    exif = b"Exif\0\0" + small_jpeg(0)
    return jpeg[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + jpeg[2:]


@given(st.integers(1, 3000))
def test_pictures_come_whole_however_the_bytes_arrive(piece):
    whole = [small_jpeg(10), with_thumbnail(small_jpeg(90)), small_jpeg(200)]
    stream = b"\r\n--x\r\n".join([b"", whole[0], whole[0][:-4], *whole[1:], b""])
    splitter = mjpeg.JpegSplitter()
    pieces = (stream[at : at + piece] for at in range(0, len(stream), piece))
    assert [jpeg for each in pieces for jpeg in splitter.feed(each)] == whole


def test_a_picture_that_never_ends_is_given_up():
    splitter = mjpeg.JpegSplitter(largest_bytes=5000)
    assert splitter.feed(small_jpeg(0)[:-2] + bytes(6000)) == []
    assert splitter.feed(b"\xff\xd9" + small_jpeg(9)) == [small_jpeg(9)]
