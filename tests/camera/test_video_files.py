"""Video files as people have them: HDR, damaged, or on a machine whose OpenCV has no FFmpeg."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

import dicelens
from dicelens.table.camera import Camera
from dicelens.vision.sources.video import VideoFile
from tests.camera.film import Die, Film

CLIPS = Path(__file__).with_name("clips")


def play(path):
    """The frames, and what is said at the end."""
    statuses = []
    return list(VideoFile(path, statuses.append).frames()), statuses[-1].message


def hue_and_saturation(image_rgb, die):
    """Of the die's body: the pips are too few to move a median."""
    x, y, half = round(die.x), round(die.y), round(die.size / 2.5)
    body = np.median(image_rgb[y - half : y + half, x - half : x + half], axis=(0, 1))
    return cv2.cvtColor(np.float32([[body]]), cv2.COLOR_RGB2HSV)[0, 0, :2]


@pytest.mark.parametrize("clip", ["hlg.mov", "pq.mov"])
def test_hdr_video_gives_the_colours_of_the_picture_that_it_was_made_from(samples, clip):
    original = cv2.resize(cv2.imread(str(samples / "oracle.jpg")), (640, 400))[..., ::-1]
    image_rgb = play(CLIPS / clip)[0][0].rgb()
    dice = dicelens.read(image_rgb).dice
    colours = ["purple", "green", "yellow", "blue", "orange", "red"]
    assert [die.colour for die in dice] == colours
    assert not dice[-1].doubts
    got, true = (
        np.array([hue_and_saturation(image, die) for die in dice])
        for image in (image_rgb, original)
    )
    assert np.abs((got[:, 0] - true[:, 0] + 180) % 360 - 180).max() < 12
    assert np.abs(got[:, 1] - true[:, 1]).mean() < 0.08


def test_ordinary_video_is_left_as_it_is():
    assert not any(frame.to_sdr for frame in play(CLIPS / "throw.mp4")[0])


def test_colours_are_converted_only_for_the_frames_that_are_read():
    converted = []

    def red_to_blue(image_rgb):
        converted.append(True)
        return np.ascontiguousarray(image_rgb[..., ::-1])

    class Converted(VideoFile):
        def frames(self):
            return (replace(frame, to_sdr=red_to_blue) for frame in super().frames())

    with Camera(lambda on_status: Converted(CLIPS / "throw.mp4", on_status)) as camera:
        (throw,) = iter(camera.next_throw, None)
    die = throw.reading.dice[1]
    assert (die.value, die.colour) == (5, "blue")
    assert 200 < hue_and_saturation(throw.image_rgb, die)[0] < 260
    assert len(converted) < len(play(CLIPS / "throw.mp4")[0]) / 4


def test_a_damaged_frame_does_not_end_the_video(tmp_path):
    content = bytearray(Film(Die(3, 300, 200)).wait(1).save(tmp_path / "a.avi").read_bytes())
    starts = [at for at in range(len(content)) if content.startswith(b"\xff\xd8\xff", at)]
    content[starts[5] : starts[6] - 16] = bytes(starts[6] - 16 - starts[5])
    (tmp_path / "a.avi").write_bytes(content)
    frames, said = play(tmp_path / "a.avi")
    assert len(frames) == len(starts) - 1
    assert said == "a.avi has ended. It has damaged frames (1), so a throw may be missing."


def test_a_long_video_that_lacks_its_last_seconds_says_so(tmp_path):
    whole = Film(fps=1, zoom=0.1).wait(200).save(tmp_path / "a.avi").read_bytes()
    assert play(tmp_path / "a.avi")[1] == "a.avi has ended."
    (tmp_path / "a.avi").write_bytes(b"\xff\xd8\xff".join(whole.split(b"\xff\xd8\xff")[:-5]))
    assert play(tmp_path / "a.avi")[1] == "a.avi has ended early, and may be cut short."


def test_without_ffmpeg_other_decoders_play_and_nothing_is_called_damaged(cli, no_ffmpeg, tmp_path):
    assert len(play(Film().wait(0.5).save(tmp_path / "a.avi"))[0]) == 10
    for source in (CLIPS / "throw.mp4", "rtsp://127.0.0.1:1/live"):
        run = cli("watch", source)
        assert (run.status, "damaged" in run.err) == (1, False)
        assert "has no FFmpeg" in run.err


@pytest.mark.parametrize(("idle", "frames"), [(False, 20), (True, 10)])
def test_an_idle_reader_gets_fewer_frames_at_their_true_times(tmp_path, idle, frames):
    path, statuses = Film(fps=20).wait(1).save(tmp_path / "still.avi"), []
    played = VideoFile(path, statuses.append, is_idle=lambda: idle).frames()
    assert [frame.time_s for frame in played] == pytest.approx(np.arange(frames) / frames)
    assert statuses[-1].message == "still.avi has ended."
