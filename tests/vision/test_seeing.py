"""The shipped nets on our own renders."""

import json
import math
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicelens.models.config import SHIPPED
from dicelens.models.runtime import ModelError, Net, Nets
from dicelens.vision.advice import advice
from dicelens.vision.detect.decide import decide
from dicelens.vision.detect.detector import candidates_of, read_dice, see
from dicelens.vision.detect.finder import find
from dicelens.vision.io.photo import open_photo

SAMPLES = Path(__file__).parents[2] / "sample_images"
TRUTH = {
    Path(photo["file"]).stem: photo
    for photo in json.loads((SAMPLES / "labels.json").read_text(encoding="utf-8"))["photos"]
}


def picture(name):
    return open_photo(SAMPLES / f"{name}.jpg")


def values(sight):
    return sorted(die.value for die in sight.dice)


def true_values(name):
    return sorted(die["value"] for die in TRUTH[name]["dice"])


def resized(image, scale):
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("name", TRUTH)
def test_every_sample_is_read_exactly_and_without_doubt(name, fast):
    sight, truth = see(picture(name), fast=fast), TRUTH[name]
    assert (len(sight.dice), len(sight.others)) == (len(truth["dice"]), len(truth["others"]))
    assert sight.doubts == (() if truth["dice"] or truth["others"] else ("no-dice",))
    for true in truth["others"]:
        die = min(sight.others, key=lambda die: math.hypot(die.x - true["x"], die.y - true["y"]))
        assert (die.sides, die.value, die.doubts) == (true["sides"], true["value"], ())
        assert die.size == pytest.approx(true["size"], rel=0.15)
    for true in truth["dice"]:
        die = min(sight.dice, key=lambda die: math.hypot(die.x - true["x"], die.y - true["y"]))
        assert (die.value, die.doubts) == (true["value"], ())
        assert math.hypot(die.x - true["x"], die.y - true["y"]) < 0.15 * true["size"]
        assert die.size == pytest.approx(true["size"], rel=0.15)


def test_dice_are_numbered_left_to_right_along_a_crooked_row():
    assert [die.value for die in see(picture("ability-check")).dice] == [5, 3]


def test_dice_of_twenty_pixels_are_found_in_a_large_photo():
    small = resized(picture("oracle"), 20 / 125)
    large = cv2.copyMakeBorder(small, 900, 500, 1900, 600, cv2.BORDER_REPLICATE)
    assert values(see(large)) == true_values("oracle")


@pytest.mark.parametrize("fast", [False, True])
def test_a_die_half_the_frame_wide_is_one_die_and_its_pips_are_none(fast):
    die = TRUTH["blast-of-flame"]["dice"][1]
    x, y, size = die["x"], die["y"], die["size"]
    close = resized(picture("blast-of-flame")[y - size : y + size, x - size : x + size], 3)
    sight = see(close, fast=fast)
    assert (values(sight), sight.others, sight.doubts) == ([4], (), ())


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_photo_from_overhead_reads_the_same_any_way_up(turns):
    assert values(see(np.rot90(picture("set-to-teach"), turns))) == true_values("set-to-teach")


def test_a_die_over_the_edge_is_cut_off():
    die = TRUTH["blast-of-flame"]["dice"][1]
    sight = see(picture("blast-of-flame")[:, : die["x"] + die["size"] // 5])
    assert ["cut-off" in die.doubts for die in sight.dice] == [False, True]
    assert "Get every die wholly into the picture." in advice(sight.doubts, sight.dice)


def test_a_side_face_that_is_led_to_its_top_is_no_second_die():
    image, nets = picture("oracle"), Nets(SHIPPED)
    finds = find(image, nets, fast=False)
    decision = decide(candidates_of(image, finds, nets, fast=False), nets.thresholds)
    top = decision.pipped[0]
    beside = replace(top.spot, y=top.spot.y + 0.5 * top.spot.size)
    side = replace(top, spot=beside, glances=(replace(top.glances[0], lean=top.lean + 0.9j),))
    reading = read_dice(image, replace(decision, pipped=(side, *decision.pipped)), nets, fast=False)
    assert values(reading) == true_values("oracle")


def test_a_dim_picture_is_read_and_a_black_one_asks_for_light():
    dim = see(picture("oracle") // 3)
    assert (values(dim), dim.doubts) == (true_values("oracle"), ())
    dark = see(picture("oracle") // 14)
    assert "too-dark" in dark.doubts
    assert "Add more light." in advice(dark.doubts, dark.dice)


def test_a_blurred_picture_says_so():
    sight = see(cv2.GaussianBlur(picture("oracle"), (0, 0), 11))
    assert "blurred" in sight.doubts
    assert any("still" in remedy for remedy in advice(sight.doubts, sight.dice))


@settings(max_examples=25)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(0, 99), st.booleans())
def test_noise_of_any_size_holds_no_dice(width, height, seed, fast):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    sight = see(noise, fast=fast)
    assert (sight.width, sight.height, sight.dice) == (width, height, ())
    assert "no-dice" in sight.doubts


def test_a_damaged_net_is_our_error(tmp_path):
    (tmp_path / "reader.onnx").write_bytes(b"half a download")
    with pytest.raises(ModelError, match="Reinstall"):
        Net(tmp_path / "reader.onnx")


def test_pip_dice_alone_never_wake_the_numeral_nets(tmp_path):
    shutil.copytree(
        SHIPPED,
        tmp_path,
        ignore=shutil.ignore_patterns("shapes.*", "numerals.*"),
        dirs_exist_ok=True,
    )
    nets = Nets(tmp_path, live=True)
    assert values(see(picture("oracle"), fast=True, nets=nets)) == true_values("oracle")
    with pytest.raises(ModelError, match="shapes"):
        see(picture("set-of-seven"), fast=True, nets=nets)


def grid_of_dice(columns, rows):
    die = TRUTH["blast-of-flame"]["dice"][1]
    x, y, size = die["x"], die["y"], die["size"]
    tile = picture("blast-of-flame")[y - size : y + size, x - size : x + size]
    return np.tile(cv2.resize(tile, (48, 48), interpolation=cv2.INTER_AREA), (rows, columns, 1))


def test_two_hundred_dice_are_all_counted():
    assert values(see(grid_of_dice(20, 10))) == [4] * 200


def test_more_dice_than_the_limit_are_doubted(monkeypatch):
    monkeypatch.setattr("dicelens.vision.detect.detector.MOST_DICE", 20)
    assert see(grid_of_dice(5, 4)).doubts == ()
    assert see(grid_of_dice(7, 3)).doubts == ("maybe-missed",)


def test_dice_too_small_to_read_are_never_believed():
    tiny = see(resized(picture("oracle"), 12 / 125))
    assert "maybe-missed" in tiny.doubts
    assert all("value" in die.doubts for die in tiny.dice)


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_loads():
    check = (
        "import os, sys, dicelens.models\n"
        "assert 'onnxruntime' not in sys.modules and os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    env = {name: text for name, text in os.environ.items() if not name.startswith("ORT_")}
    subprocess.run([sys.executable, "-c", check], env=env, check=True)
