"""The accuracy benchmark counts what its figures say that they count."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks import accuracy
from benchmarks.baseline import read_blobs
from benchmarks.scoring import colour_figures, figures, judge
from dicelens import Die, DieDoubt, PictureDoubt, Reading, Spot
from dicelens.vision.io.photo import encode_jpeg
from training.labels import TrueDie, Truth

TRUTH = Truth(Path("roll.jpg"), 400, 200, "ordinary", (TrueDie(Spot(100, 100, 60), 3, "red"),))


def die(value=3, *doubts, x=110, colour="red"):
    return Die(x, 100, 60, value, colour, 1, doubts)


def three_pips(ground, pips):
    image_rgb = np.full((200, 400, 3), ground, np.uint8)
    for offset in (-18, 0, 18):
        cv2.circle(image_rgb, (100 + offset, 100 + offset), 7, (pips,) * 3, -1, cv2.LINE_AA)
    return image_rgb


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        ({}, "silent"),
        ({"doubts": (PictureDoubt.NO_DICE,)}, ""),
        ({"doubts": (PictureDoubt.MAYBE_MISSED,)}, "asked"),
        ({"others": (Spot(100, 100, 60),)}, ""),
        ({"dice": (die(),)}, "exact"),
        ({"dice": (die(),), "others": (Spot(300, 100, 60),)}, "exact asked"),
        ({"dice": (die(),), "others": (replace(die(x=300), sides=8),)}, "silent"),
        ({"others": (replace(die(), sides=8),)}, "silent"),
        ({"dice": (die(x=161),)}, "silent"),
        ({"dice": (die(3, DieDoubt.COCKED),)}, "exact asked"),
        ({"dice": (die(4, DieDoubt.COLOUR),)}, "silent"),
        ({"dice": (die(4, DieDoubt.VALUE),)}, "asked"),
        ({"dice": (die(4),), "doubts": (PictureDoubt.MAYBE_MISSED,)}, "asked silent"),
        ({"dice": (die(4),), "doubts": (PictureDoubt.BLURRED,)}, "asked"),
        ({"dice": (die(x=130), die())}, "silent"),
        ({"dice": (die(3, DieDoubt.MAYBE_NOT_A_DIE, x=130), die())}, "asked"),
    ],
)
def test_verdicts(seen, expected):
    verdict = judge(TRUTH, Reading(400, 200, **seen))
    assert [name for name in ("exact", "asked", "silent") if getattr(verdict, name)] == (
        expected.split()
    )


def test_figures_add_up():
    throws = [(die(),), (die(colour="pink"), die(x=300)), (die(5, DieDoubt.VALUE),), ()]
    verdicts = [judge(TRUTH, Reading(400, 200, dice)) for dice in throws]
    assert list(figures(verdicts).values()) == ["4", "4", "50.0%", "1", "25.0%", "25.0%", "2", "-"]
    pairs = [pair for verdict in verdicts for pair in verdict.pairs]
    assert colour_figures(pairs) == {
        "dice": "3",
        "right": "66.7%",
        "doubted": "0.0%",
        "silent": "1",
    }


@pytest.mark.parametrize(("ground", "pips"), [(240, 10), (10, 240)])
def test_the_baseline_reads_dark_pips_and_light_ones(ground, pips):
    assert judge(TRUTH, read_blobs(three_pips(ground, pips))).exact


def test_the_degraded_copy_takes_its_labels_along():
    copy, truth = accuracy.degrade(cv2.resize(three_pips(240, 10), (2048, 1024)), TRUTH)
    assert copy.shape == (512, 1024, 3)
    assert truth.dice[0].spot.x == pytest.approx(768)
    assert judge(truth, read_blobs(copy)).exact


def test_a_folder_is_scored_by_both_readers_and_its_failures_drawn(tmp_path, capsys):
    (tmp_path / "bare.jpg").write_bytes(encode_jpeg(three_pips(128, 128)))
    claimed = {"x": 100, "y": 100, "size": 60, "value": 3}
    photo = {"file": "bare.jpg", "width": 400, "height": 200, "dice": [claimed]}
    (tmp_path / "labels.json").write_text(json.dumps({"photos": [photo]}))
    accuracy.main([str(tmp_path), "--failures", str(tmp_path / "failures")])
    printed = capsys.readouterr().out
    assert "bare.jpg: 0 misread, 1 missed, 0 ghosts" in printed
    assert printed.count("ordinary, all") == 2
    assert [path.name for path in tmp_path.glob("failures/*")] == ["ordinary-inexact-bare.jpg"]
