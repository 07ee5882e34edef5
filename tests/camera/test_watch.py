"""`watch` and `--camera` from end to end, on video files and with the shipped nets."""

import os
import shutil
import struct
import sys

import cv2
import numpy as np
import pytest

import dicelens
from dicelens.cli import settling, throwing
from dicelens.table.camera import Camera
from dicelens.vision.sources.source import SourceState
from dicelens.vision.sources.video import VideoFile
from tests.camera.film import Die, Film
from tests.camera.mjpeg_server import Phone, eventually

WHITE, RED = Die(4, 200, 110), Die(3, 330, 200, "red", 55)
SIX, SPARE = Die(6, 130, 250, "blue", -10), Die(1, 560, 290, "blue")


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A spare die lies there. Two are thrown, and then one more."""
    film = Film(SPARE, fps=15).wait(0.4).throw(WHITE, RED).wait(0.6).throw(SIX).wait(0.6)
    return film.save(tmp_path_factory.mktemp("videos") / "Würfel 100%d.avi")


def dice(record):
    return sorted((die["colour"], die["value"], die["moved"]) for die in record["dice"])


def test_each_throw_is_a_line_of_json(cli, video):
    first, second = cli("watch", video, "--json").records
    assert dice(first) == [("blue", 1, False), ("red", 3, True), ("white", 4, True)]
    assert [die["value"] for die in second["dice"] if die["moved"]] == [6]
    assert (first["width"], first["height"], first["file"]) == (640, 360, str(video))
    assert 1.0 < first["time_s"] < 1.5 < 2.0 < second["time_s"]


def test_people_are_told_which_dice_were_thrown(cli, video):
    run = cli("watch", video)
    assert run.status == 0
    assert "Throw 2: 4 dice, total 14" in run.out
    assert "Only dice 1, 2 were thrown." in run.out


def test_a_die_that_was_only_set_down_is_not_called_thrown(cli, tmp_path):
    film = Film(SPARE).wait(0.4).set_down(RED).wait(0.6)
    out = cli("watch", film.save(tmp_path / "set-down.avi")).out
    assert "no throw was seen" in out
    assert "thrown" not in out


def test_python_gets_the_same_throws(video):
    first, second = dicelens.watch(video)
    assert isinstance(first, dicelens.Throw)
    assert (sum(first.moved), len(second.reading.dice)) == (2, 4)
    red = next(die for die in first.reading.dice if die.colour == "red")
    assert first.image_rgb[round(red.y), round(red.x) + 10].argmax() == 0


def test_a_tray_leaves_out_the_rest_of_the_table(cli, video):
    record = cli("watch", video, "--tray", "25,15,70,80", "--json").json
    assert dice(record) == [("red", 3, True), ("white", 4, True)]
    assert [die["x"] for die in record["dice"]] == pytest.approx([200, 330], abs=5)


@pytest.mark.parametrize("tray", ["", "1,2,3", "50,0,40,100", "0,0,640,480", "nan,0,9,9", "a"])
def test_a_tray_that_is_no_area_is_refused(cli, video, tray):
    run = cli("watch", video, "--tray", tray)
    assert run.status == 1
    assert "10,20,90,80" in run.err


def test_what_is_no_video_is_refused(cli, tmp_path, samples):
    (tmp_path / "empty.mp4").touch()
    for path, said in [
        (tmp_path / "gone.mp4", "There is no video file"),
        (tmp_path / "empty.mp4", "damaged"),
        (tmp_path, "is a folder"),
        (samples / "oracle.jpg", "dicelens read"),
    ]:
        run = cli("watch", path, "--json")
        assert (run.status, run.out) == (1, "")
        assert said in run.err


@pytest.mark.parametrize(
    ("stamps_ms", "times_s"),
    [([0, 40, 500, 530], [0, 0.04, 0.5, 0.53]), ([0, 0, 0, 0], [0, 0.1, 0.2, 0.3])],
)
def test_frames_have_the_files_own_times_if_it_has_any(video, monkeypatch, stamps_ms, times_s):
    real, stamps = cv2.VideoCapture, iter(stamps_ms)

    class Restamped:
        def __init__(self, *args):
            self._capture = real(*args)

        def __getattr__(self, name):
            return getattr(self._capture, name)

        def get(self, what):
            return next(stamps) if what == cv2.CAP_PROP_POS_MSEC else 10

    monkeypatch.setattr(cv2, "VideoCapture", Restamped)
    frames = VideoFile(video, print).frames()
    assert [next(frames).time_s for _ in times_s] == pytest.approx(times_s)


def test_a_video_that_is_cut_short_gives_its_throws_and_says_so(cli, video, tmp_path):
    whole = video.read_bytes()
    (tmp_path / "half.avi").write_bytes(whole[: len(whole) * 6 // 10])
    run = cli("watch", tmp_path / "half.avi", "--json")
    assert len(run.records) == 1
    assert "cut short" in run.err


def test_a_phones_upright_video_is_turned_upright(tmp_path):
    path = tmp_path / "upright.mp4"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 32))
    writer.write(np.zeros((32, 64, 3), np.uint8))
    writer.release()
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(data)
    assert next(VideoFile(path, print).frames()).image_bgr.shape == (64, 32, 3)


def test_a_camera_in_the_background_reports_a_missing_file_in_its_status(tmp_path):
    missing = Camera(tmp_path / "gone.mp4")
    missing.start(print)
    assert missing.status.state is SourceState.ENDED
    assert "There is no video file" in missing.status.message
    assert missing.newest_jpeg() is None


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere no file can have such a name")
def test_a_name_that_is_not_utf8_never_reaches_opencv(cli, video, tmp_path):
    run = cli("watch", shutil.copy(video, tmp_path / os.fsdecode(b"W\xfcrfel.avi")))
    assert run.status == 1
    assert "Rename the file" in run.err


def test_a_spell_is_cast_from_the_camera(cli, video):
    result = cli("cast", "Blast of flame", "--camera", video, "--json").json
    assert (result["outcome"], result["cost"], result["source"]) == ("tiltable", 1, "camera")


def test_a_roll_stays_open_until_its_pool_is_complete(cli, video):
    run = cli("roll", "dad6", "--pool", "3", "--camera", video, "--json")
    assert sorted(die["value"] for die in run.json["dice"]) == [3, 4, 6]
    assert run.json["outcome"] == "success"
    assert cli("roll", "dad6", "--pool", "4", "--camera", video, "--json").status == 3


def test_dice_that_only_lie_there_are_no_roll(cli, tmp_path):
    run = cli("roll", "glasspunk", "--camera", Film(RED).wait(0.4).save(tmp_path / "still.avi"))
    assert run.status == 1
    assert "No throw was seen" in run.err


def test_a_cut_off_die_is_a_question_that_a_rethrow_answers(cli, tmp_path):
    edge = Die(5, 636, 200, "red", 0)
    film = Film(fps=15).wait(0.3).throw(WHITE, edge).wait(0.6)
    held = cli("roll", "dcc", "--camera", film.save(tmp_path / "held.avi"), "--json")
    assert (held.status, held.json["outcome"]) == (3, None)
    film.pick_up(edge).throw(RED).wait(0.6)
    assert (
        cli("roll", "dcc", "--camera", film.save(tmp_path / "on.avi"), "--json").json["total"] == 7
    )


def test_enter_lets_the_player_type_what_the_camera_still_waits_for(cli, monkeypatch):
    monkeypatch.setattr(throwing, "enter_pressed", lambda: True)
    with Phone(Film().wait(1).throw(WHITE)) as phone:
        run = cli("roll", "dcc", "--camera", phone.url(), "--json", answers=["6"])
        eventually(lambda: phone.viewers == 0)
    assert "press Enter" in run.err
    assert run.json["total"] == 10


def test_watch_resolves_and_stores_each_roll_of_a_game(cli, video):
    cli("character", "add", "Ada")
    run = cli("watch", video, "--game", "glasspunk", "--as", "Ada", "--json")
    assert [result["outcome"] for result in run.records] == ["mixed", "good"]
    assert [entry["source"] for entry in cli("history", "--json").records].count("camera") == 2


def test_watch_takes_no_default_in_the_place_of_a_misspelt_choice(cli, video):
    cli("character", "add", "Ada")
    spell = ("--game", "cast", "--term", "spell=Blast of flame")
    run = cli("watch", video, *spell, "--as", "Ada", "--choose", "cancle", "--json")
    assert "Add --choose with one of" in run.err
    assert all(result["entry"] is None for result in run.records)


def test_watch_takes_a_standing_choice_whenever_it_is_offered(cli, video):
    cli("character", "add", "Ada")
    spell = ("--game", "cast", "--term", "spell=Blast of flame")
    run = cli("watch", video, *spell, "--as", "Ada", "--choose", "Tilt", "--json")
    assert run.status == 3, "the last die alone is not the spell's pool"
    assert cli("character", "show", "Ada", "--json").json["magic"] == 5


def test_a_die_turned_while_a_choice_is_pending_changes_nothing(cli, tmp_path, monkeypatch):
    film = Film(fps=15).wait(0.3).throw(WHITE, RED).wait(0.6)
    chosen_s = film.handle(RED, value=4, turn=10).time_s
    path = film.wait(0.6).save(tmp_path / "turned.avi")
    frames, choose = VideoFile(path, lambda _: None).frames(), settling.choose_option
    monkeypatch.setattr(VideoFile, "frames", lambda _: frames)

    def ponder(turn):
        """As under a real camera, the frames of the wait are never looked at."""
        next(frame for frame in frames if frame.time_s >= chosen_s)
        return choose(turn)

    monkeypatch.setattr(settling, "choose_option", ponder)
    cli("character", "add", "Ada")
    spell = ("--game", "cast", "--term", "spell=Blast of flame")
    run = cli("watch", path, *spell, "--as", "Ada", "--json", answers=["tilt"])
    assert sorted(die["value"] for die in run.json["dice"]) == [3, 4]


def test_a_mistake_in_the_game_is_found_before_the_camera_is_opened(cli):
    assert "dad6" in cli("watch", "missing.mp4", "--game", "dad7").err
    assert cli("watch", "missing.mp4", "--as", "Ada").status == 2
