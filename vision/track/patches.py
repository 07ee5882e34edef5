"""The pixels at a die's place."""

import math
from collections.abc import Iterable
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from dicelens.vision.detect.crops import CROP_SIDE, crop_to_picture, cut
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.track.observations import Tint
from dicelens.vision.track.registration import Shift, undone
from dicelens.vision.types import Spot

Item = TypeVar("Item", bound=np.generic)
# Seen from 45 degrees, a die's sides reach about this many edges from the middle of its top.
DIE_REACH = 1.2
FAIR_PART = 0.06
SIDE = CROP_SIDE // 2
# Of a crop two edges wide, the middle 1.25 edges are compared, anywhere within 0.2 of an edge.
WHOLE = slice(6, SIDE - 6)
SEARCHED = slice(3, SIDE - 3)
# The middle of that is compared apart, or a bold outline would hide a change of face.
PIPS = slice(4, -4)
# Texture weaker than this share of the brightness is taken for noise.
GRAIN = 0.04
TINT_SAMPLES = 100


def around(picture: NDArray[Item], spot: Spot, edges: float) -> NDArray[Item]:
    """The square that reaches `edges` edge lengths from a spot's centre. It may be empty."""
    reach = edges * spot.size
    left, top = (max(math.floor(middle - reach), 0) for middle in (spot.x, spot.y))
    right, bottom = (max(math.ceil(middle + reach), 0) for middle in (spot.x, spot.y))
    return picture[top:bottom, left:right]


def reached_on(picture: NDArray[Item], spot: Spot) -> float:
    """The highest level that a fair part of a die's place reaches: a speck or two do not count."""
    levels = around(picture, spot, 0.6).ravel()
    if not levels.size:
        return -math.inf
    rank = -max(round(FAIR_PART * levels.size), 1)
    return float(np.partition(levels, rank)[rank])


def discs(like: Pixels, spots: Iterable[Spot]) -> Pixels:
    """A 0/1 mask, the size of `like`, of all that dice on these spots may hide."""
    mask = np.zeros(like.shape[:2], np.uint8)
    for spot in spots:
        cv2.circle(mask, (round(spot.x), round(spot.y)), round(DIE_REACH * spot.size), 1, -1)
    return mask


def likeness(now_bgr: Pixels, before_bgr: Pixels, shift: Shift, spot: Spot) -> float:
    """How far a spot looks as it did before the shift, under any light: 1 if it is the same."""
    to_now = crop_to_picture(spot)
    to_before = (undone(shift) @ np.vstack([to_now, (0, 0, 1)]))[:2].astype(np.float32)
    sharp = _patch(now_bgr, to_now)
    field = _patch(before_bgr, to_before)[SEARCHED, SEARCHED]
    scores = cv2.matchTemplate(field, sharp[WHOLE, WHOLE], cv2.TM_CCOEFF_NORMED)
    _, _, _, (x, y) = cv2.minMaxLoc(scores)
    side = WHOLE.stop - WHOLE.start
    old = field[y : y + side, x : x + side]
    # The camera may since have found its focus.
    soft = np.asarray(cv2.GaussianBlur(sharp, (0, 0), 1.5), np.float32)
    return max(
        min(_agreement(new, old), _agreement(new[PIPS, PIPS], old[PIPS, PIPS]))
        for new in (sharp[WHOLE, WHOLE], soft[WHOLE, WHOLE])
    )


def tint(image_bgr: Pixels, spot: Spot) -> Tint:
    """The middling colour of a die's top, from 0 to 1 in each channel."""
    pixels = around(image_bgr, spot, 0.45).reshape(-1, 3)
    if not len(pixels):
        return (0.0, 0.0, 0.0)
    some = np.sort(pixels[:: max(len(pixels) // TINT_SAMPLES, 1)], axis=0)
    return tuple((some[len(some) // 2] / 255).tolist())


def _agreement(one: Floats, other: Floats) -> float:
    new, old = _texture(one), _texture(other)
    power, grain = np.vdot(new, new) + np.vdot(old, old), new.size * GRAIN**2
    return float((2 * np.vdot(new, old) + grain) / (power + grain))


def _patch(image_bgr: Pixels, to_picture: Floats) -> Floats:
    crop = cv2.resize(cut(image_bgr, to_picture), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.GaussianBlur(crop.astype(np.float32), (3, 3), 0), np.float32)


def _texture(patch: Floats) -> Floats:
    means = cv2.mean(patch)[:3]
    return np.asarray((patch - np.array(means, np.float32)) / (sum(means) / 3 + 4), np.float32)
