from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicelens.vision.detect.appearance import describe
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.measures import MEASURES, is_greyscale, measure
from dicelens.vision.types import Spot
from tests.colours.painted import DICE, TABLES, in_grey, paint, unnamed


def near(colour):
    return pytest.approx(colour, abs=4)


def test_no_dice_have_no_appearances():
    assert describe(np.zeros((5, 5, 3), np.uint8), []) == []


def test_body_pips_and_table_are_measured_apart():
    red, white = describe(*paint(["red, gold pips", "white"], table="wood"))
    assert measure(red, "body") == near(DICE["red"][0])
    assert measure(red, "pips") == near(DICE["red, gold pips"][1])
    assert measure(red, "table") == near(TABLES["wood"])
    assert measure(red, "picture_middle") == near(TABLES["wood"])
    assert measure(white, "pips") == near(DICE["white"][1])
    assert measure(red, "dice_white") == near(DICE["white"][0])


def test_glare_shadow_and_a_neighbour_stay_out_of_the_colours():
    picture, (face,) = paint(["blue"])
    face.crop_rgb[16:25, 26:48] = 255  # glare on a fifth of the face
    face.crop_rgb[42:48, 16:34] //= 4  # a shadow on its corner
    face.crop_rgb[48:, :48] //= 3  # its own shadow on the table
    face.crop_rgb[16:48, :16] = DICE["red"][0]
    (blue,) = describe(picture, [face])
    assert measure(blue, "body") == near(DICE["blue"][0])
    assert measure(blue, "table") == near(TABLES["white"])


def test_a_large_shaded_side_is_not_taken_for_the_top():
    picture, (face,) = paint(["white"])
    face.crop_rgb[:] = TABLES["white"]
    face.crop_rgb[22:36, 12:52], face.crop_rgb[36:, 12:52] = (250, 220, 110), (125, 85, 20)
    face.crop_rgb[26:32, 28:36] = (240, 190, 130)
    top, pips, die = np.zeros((3, 32, 32), np.float32)
    die[11:, 6:26] = top[11:18, 6:26] = pips[13:16, 14:18] = 1
    (yellow,) = describe(picture, [Face(face.spot, face.crop_rgb, top - pips, pips, die)])
    assert measure(yellow, "body") == near((250, 220, 110))


def test_a_two_tone_die_shows_both_tones():
    picture, (face,) = paint(["blue"])
    face.crop_rgb[33:48, 16:28] = (10, 10, 14)
    face.crop_rgb[16:28, 36:48] = (10, 10, 14)
    (mixed,) = describe(picture, [face])
    assert measure(mixed, "body_dark") == near((10, 10, 14))
    assert measure(mixed, "body_light") == near(DICE["blue"][0])


def test_the_black_beyond_a_pictures_edge_is_not_the_table():
    picture, (face,) = paint(["red"])
    crop = face.crop_rgb.copy()
    crop[:, :16] = crop[:16] = crop[48:] = 0
    (red,) = describe(picture, [replace(face, crop_rgb=crop)])
    assert measure(red, "table") == near(TABLES["white"])


def test_greyscale_is_told_from_black_and_white_dice_in_colour():
    assert is_greyscale(in_grey("red").dice[0].appearance)
    assert not is_greyscale(unnamed("white", "black").dice[0].appearance)


@given(st.integers(1, 90), st.integers(1, 3000), st.sampled_from([0, 1e-9, 1]), st.integers(0, 256))
def test_any_picture_and_masks_give_colours_in_range(height, width, mask, level):
    rng = np.random.default_rng(width)
    picture = rng.integers(max(level - 2, 0), level + 1, (height, width, 3)).clip(0, 255)
    crop = np.full((64, 64, 3), min(level, 255), np.uint8)
    face = Face(Spot(0, 0, 9), crop, *(mask * rng.random((3, 32, 32), np.float32)))
    (appearance,) = describe(picture.astype(np.uint8), [face])
    assert len(appearance) == 3 * len(MEASURES)
    assert all(0 <= value <= 255 for value in appearance)
