"""The table's cameras, and the frames that browsers post for them."""

import socket
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.table.errors import Overtaken
from dicelens.vision.sources.browser import STALL_S, BrowserSource
from dicelens.vision.sources.source import SourceState
from dicelens.vision.track.tray import Tray
from dicelens.web.camera_routes import LARGEST_FRAME
from dicelens.web.cameras import MOST_BROWSERS, RELEASE_AFTER_S, Cameras, Posted
from dicelens.web.errors import PageError
from tests.camera.film import Die, Film
from tests.camera.mjpeg_server import Phone, jpegs
from tests.table.throws import throw
from tests.web.serving import eventually, serving


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def flat(level=0, size=(32, 16)):
    return cv2.imencode(".jpg", np.full((*size[::-1], 3), level, np.uint8))[1].tobytes()


def posted(sender="tab", *, jpeg=None, stamp_s=0.0, stream=1, **more):
    return Posted(jpeg=jpeg or flat(), stamp_s=stamp_s, sender=sender, stream=stream, **more)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def cameras(clock):
    with closing(Cameras(None, print, clock=clock)) as made:
        yield made


def test_only_the_newest_frame_waits_and_it_keeps_the_browsers_timing(clock):
    source = BrowserSource(lambda _: None, clock)
    frames = source.frames()
    source.put(flat(10), 500.0, stream=1)
    first = next(frames)
    clock.now_s += 3
    for level, stamp_s in [(20, 500.1), (30, 500.25), (40, 500.2)]:
        source.put(flat(level), stamp_s, stream=1)
    second = next(frames)
    assert (second.image_bgr.max(), second.time_s - first.time_s) == (30, 0.25)
    assert second.connection == first.connection
    assert next(frames) is None


@given(st.lists(st.tuples(st.floats(0.01, 9), st.booleans()), min_size=1, max_size=8))
def test_time_runs_on_and_every_break_is_a_new_connection(steps):
    clock, jpeg = Clock(), flat()
    source, stamp_s, stream = BrowserSource(lambda _: None, clock), 100.0, 0
    frames = source.frames()
    source.put(jpeg, stamp_s, stream)
    last = next(frames)
    for step_s, reloaded in steps:
        clock.now_s += step_s
        before_s, stamp_s, stream = (
            stamp_s,
            0.0 if reloaded else stamp_s + step_s,
            stream + reloaded,
        )
        source.put(jpeg, stamp_s, stream)
        frame = next(frames)
        assert frame.time_s == pytest.approx(last.time_s + step_s)
        assert frame.connection - last.connection == (reloaded or stamp_s - before_s > STALL_S)
        last = frame


def test_a_silent_browser_is_shown_as_lost_and_is_released_after_a_minute(cameras, clock):
    camera = cameras.take(posted())
    eventually(lambda: camera.status.state is SourceState.LIVE and camera.newest)
    assert cameras.tend()
    assert not cameras.tend()
    clock.now_s += STALL_S + 1
    eventually(cameras.tend)
    assert "Unlock it" in cameras.view("anyone")["message"]
    assert cameras.view("anyone")["aim"]["verdict"] == "too-dark"
    clock.now_s += RELEASE_AFTER_S
    assert cameras.tend()
    assert cameras.view("anyone") is None
    eventually(lambda: camera.ended)


def test_a_camera_is_released_a_minute_after_the_last_page_and_comes_back(clock):
    with (
        Phone(Film().wait(0.1)) as stream,
        closing(Cameras(stream.url(), print, clock=clock)) as cameras,
    ):
        with cameras.followed():
            eventually(lambda: stream.viewers == 1)
            cameras.set_tray("", Tray(10, 10, 60, 60))
            clock.now_s += 2 * RELEASE_AFTER_S
            cameras.tend()
        clock.now_s += RELEASE_AFTER_S - 1
        cameras.tend()
        assert cameras.of("") is not None
        clock.now_s += 2
        cameras.tend()
        eventually(lambda: stream.viewers == 0)

        with cameras.followed(video=False):
            eventually(lambda: stream.viewers == 1)
        cameras.take(posted())
        eventually(lambda: stream.viewers == 0)
        assert cameras.view("")["tray"] is None
        cameras.hang_up("tab")
        with cameras.followed():
            eventually(lambda: stream.viewers == 1)
        assert cameras.view("")["tray"] == [10, 10, 60, 60]


def test_a_video_waits_for_a_page_and_is_never_played_twice(film):
    with closing(Cameras(film, print)) as cameras:
        with cameras.followed(video=False):
            assert cameras.view("")["state"] == "opening"
        with cameras.followed():
            eventually(lambda: cameras.view("")["state"] == "live")
        cameras.take(posted())
        cameras.hang_up("tab")
        with cameras.followed():
            assert cameras.view("") is None


def test_only_a_tap_takes_the_camera_from_another_browser(cameras):
    cameras.take(posted("first"))
    with pytest.raises(Overtaken, match="Another device"):
        cameras.take(posted("second"))
    cameras.take(posted("second", claim=True, stream=5))
    with pytest.raises(Overtaken, match="Another device"):
        cameras.take(posted("first"))
    with pytest.raises(Overtaken, match="copy of this tab"):
        cameras.take(posted("second", stream=4))
    cameras.hang_up("first")
    assert cameras.view("")["sender"] == "second"


def test_a_tray_comes_back_with_its_browser_and_goes_when_the_phone_is_turned(cameras):
    assert cameras.take(posted(tray="10,20,90,80")).tray == Tray(10, 20, 90, 80)
    assert cameras.take(posted(jpeg=flat(size=(16, 32)), tray="10,20,90,80")).tray == Tray()


def test_cameras_are_limited_in_number(cameras):
    for number in range(MOST_BROWSERS):
        cameras.take(posted(f"tab{number}", owner=f"seat{number}"))
    with pytest.raises(PageError, match="Stop another"):
        cameras.take(posted("one-more"))


def test_each_throw_carries_the_owner_of_the_camera_that_saw_it(clock):
    throws = []
    films = {
        owner: jpegs(Film(fps=10).wait().throw(Die(value, 200, 110)).wait(1.5))
        for owner, value in [(None, 2), ("ada", 5)]
    }
    with closing(Cameras(None, throws.append, clock=clock)) as cameras:
        for at, pictures in enumerate(zip(*films.values(), strict=True)):
            for owner, jpeg in zip(films, pictures, strict=True):
                seen = cameras.of(owner) and cameras.of(owner).newest
                camera = cameras.take(posted(f"{owner}", jpeg=jpeg, stamp_s=at / 10, owner=owner))
                eventually(lambda: camera.newest not in (seen, None))  # noqa: B023
        assert [cameras.view(seat)["own"] for seat in ("ada", "bo")] == [True, False]
        assert eventually(lambda: cameras.view("ada")["aim"])["verdict"] == "good"
    dice = {each.owner: each.reading.dice for each in throws}
    assert (len(throws), dice[None][0].value, dice["ada"][0].value) == (2, 2, 5)
    assert dice[None][0].track_id != dice["ada"][0].track_id


def post(table, jpeg, **params):
    params = {"sender": "tab", "stream": 1, "time_s": 0} | params
    return table.request("POST", "/page/camera/frames", content=jpeg, params=params)


def test_a_seats_own_picture_is_shown_to_no_other(table):
    ada, bo = table.seated("ada"), table.seated("bo")
    post(ada, flat(200), own=True)
    post(bo, flat(100), sender="shared")
    for player, level in [(ada, 200), (bo, 100)]:
        jpeg = eventually(lambda: player.get("/page/camera/picture").content)  # noqa: B023
        assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR).max() == level


def test_a_seat_with_its_own_camera_leaves_the_shared_one_alone(table):
    ada, bo = table.seated("ada"), table.seated("bo")
    ada.act("set-up", game="glasspunk")
    post(ada, flat(), own=True)
    post(bo, flat(), sender="shared")
    ada.act("set-secret", secret=True)
    seen = throw(1, "a red 4")
    for owner in (None, "ada"):
        table.server.room.take_throw(replace(seen, owner=owner))
    assert (len(ada.history), bo.view["camera"]["covered"]) == (1, False)


def test_what_is_no_frame_is_refused_and_starts_no_camera(table):
    png = cv2.imencode(".png", np.zeros((8, 8), np.uint8))[1].tobytes()
    for bad in (b"", png, flat()[:-9], flat(size=(4000, 8))):
        answer = post(table, bad)
        assert (answer.status_code, "whole JPEG" in answer.json()["error"]) == (400, True)
    assert post(table, bytes(LARGEST_FRAME + 1)).status_code == 413
    assert post(table, flat(), time_s="nan").status_code == 422
    assert post(table.seated(""), flat(), own=True).status_code == 400
    assert "10,20,90,80" in post(table, flat(), tray="1,2").json()["error"]
    assert table.view["camera"] is None


@pytest.mark.parametrize("left_open", [False, True])
def test_an_upload_that_breaks_off_prints_nothing(capfd, left_open):
    paths = ["/api/read", "/page/photos", "/page/camera/frames?sender=a&stream=1&time_s=0"]
    with serving() as table:
        phones = [socket.create_connection(("127.0.0.1", table.server.port)) for _ in paths]
        for phone, path in zip(phones, paths, strict=True):
            phone.sendall(
                f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
                "Content-Type: multipart/form-data; boundary=b\r\n\r\n--b".encode()
            )
        assert table.view["camera"] is None
        for phone in () if left_open else phones:
            phone.close()
    for phone in phones:
        phone.close()
    assert capfd.readouterr().err == ""
