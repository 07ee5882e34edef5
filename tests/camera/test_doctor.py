"""`dicelens doctor` finds each fault, names its remedy, and goes on to the next check."""

import sys
from dataclasses import replace

import cv2
import pytest

from dicelens.table import photos


def findings(run):
    return {record["check"]: record for record in run.records}


@pytest.fixture
def photo(samples):
    return cv2.imread(str(samples / "six-elements.jpg"))


def test_a_sound_machine(cli, desk, home, photo):
    desk.picture = photo
    run = cli("doctor", "--json")
    found = findings(run)
    assert (run.status, run.err, desk.held, list(home.iterdir())) == (0, "", 0, [])
    assert [record["health"] for record in run.records[:4]] == ["ok"] * 4
    assert found["versions"]["details"]["OpenCV"] == cv2.__version__
    assert found["data"]["details"]["folder"] == str(home)
    assert found["camera"]["details"]["aim"] == "good"
    assert found["video"]["details"] == {"H.264": True, "HEVC": True, "FFmpeg": True}
    assert found["reading"]["details"]["right"]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda photo: photo // 20, "Too dark. Add light"),
        (lambda photo: cv2.resize(photo, (240, 150), interpolation=cv2.INTER_AREA), "Too far."),
    ],
)
def test_a_badly_aimed_camera_is_a_warning(cli, desk, photo, spoil, said):
    desk.picture = spoil(photo)
    run = cli("doctor")
    (line,) = (line for line in run.out.splitlines() if "Camera 0 (Desk [red]Cam)" in line)
    assert (run.status, line.split()[0]) == (0, "warning")
    assert said in line


def test_every_fault_at_once(cli, desk, no_ffmpeg, monkeypatch, tmp_path):
    read = photos.read
    desk.busy = True
    (tmp_path / "file").touch()
    monkeypatch.setenv("DICELENS_HOME", str(tmp_path / "file" / "home"))
    monkeypatch.setitem(sys.modules, "fastapi", None)
    monkeypatch.setattr(photos, "read", lambda *a, **k: replace(read(*a, **k), dice=()))
    run = cli("doctor", "--json")
    assert run.status == 1
    expected = [
        ("fault", "FastAPI does not load", "afresh"),
        ("fault", "a file stands where", "DICELENS_HOME"),
        ("warning", "cannot be used", "busy"),
        ("warning", "H.264 does not play", "x64 Python"),
        ("fault", "read wrongly", "afresh"),
    ]
    ailing = [record for record in run.records if record["health"] != "ok"]
    for record, (health, summary, remedy) in zip(ailing, expected, strict=True):
        assert record["health"] == health
        assert summary in record["summary"]
        assert remedy in record["remedy"]


def test_a_check_that_breaks_is_a_finding(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "dicelens.vision.sources.cameras", None)
    found = findings(cli("doctor", "--json"))
    assert (found["camera"]["health"], found["video"]["health"]) == ("fault", "ok")
