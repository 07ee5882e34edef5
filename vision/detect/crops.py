"""Cuts the nets' crops. Training cuts its own with the same code."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicelens.vision.detect.pyramid import shrink
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

CROP_SIDE = 64
CROP_EDGES = 2.0
_COARSEST_STEP = 2.0  # Past this, bilinear sampling skips pixels.
_BATCH = 16


@dataclass(frozen=True, slots=True)
class View:
    """One way to crop a place: turned by so many radians, mirrored, or from further off."""

    turn: float = 0.0
    mirror: bool = False
    zoom: float = 1.0


UPRIGHT = View()


def cut_views(
    image_rgb: Pixels, asked: Sequence[tuple[Spot, View]]
) -> Iterator[tuple[list[Spot], Pixels, Floats]]:
    """In batches for a net: the places as zoomed, their crops, and their maps to the picture."""
    for start in range(0, len(asked), _BATCH):
        batch = [(Spot(s.x, s.y, s.size * v.zoom), v) for s, v in asked[start : start + _BATCH]]
        maps = np.stack([crop_to_picture(spot, view.turn, view.mirror) for spot, view in batch])
        crops = np.stack([cut(image_rgb, to_picture) for to_picture in maps])
        yield [spot for spot, _ in batch], crops, maps


def crop_to_picture(spot: Spot, turn: float = 0.0, mirror: bool = False) -> Floats:
    """The 2x3 map from a crop's pixels to the picture's, turned by `turn` radians."""
    step = CROP_EDGES * spot.size / CROP_SIDE
    cos, sin = step * math.cos(turn), step * math.sin(turn)
    flip = -1.0 if mirror else 1.0
    middle = (CROP_SIDE - 1) / 2
    return np.array(
        [
            [flip * cos, -sin, spot.x - middle * (flip * cos - sin)],
            [flip * sin, cos, spot.y - middle * (flip * sin + cos)],
        ],
        np.float32,
    )


def cut(image_rgb: Pixels, to_picture: Floats, side: int = CROP_SIDE) -> Pixels:
    """The (side, side, 3) crop under a map. Beyond the picture's edge it is black."""
    (across, skew, x), (rise, down, y) = to_picture.tolist()
    # Halving first keeps a large die's pips from aliasing, and is cheaper than sampling finely.
    halvings = max(0, math.floor(math.log2(math.hypot(across, rise) / _COARSEST_STEP)) + 1)
    if halvings:
        half, factor = side / 2, 2**halvings
        reach = (half + 2) * max(abs(across) + abs(skew), abs(rise) + abs(down))
        middle_x, middle_y = x + half * (across + skew), y + half * (rise + down)
        left, top = max(0, int(middle_x - reach)), max(0, int(middle_y - reach))
        patch = image_rgb[top : max(0, int(middle_y + reach)), left : max(0, int(middle_x + reach))]
        rows, columns = patch.shape[0] // factor * factor, patch.shape[1] // factor * factor
        if not rows or not columns:
            return np.zeros((side, side, 3), np.uint8)
        image_rgb = shrink(patch[:rows, :columns], 1 / factor)
        x, y = x - left - (factor - 1) / 2, y - top - (factor - 1) / 2
        to_picture = np.array([[across, skew, x], [rise, down, y]], np.float32) / np.float32(factor)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image_rgb, to_picture, (side, side), flags=flags)
    return np.asarray(crop, np.uint8)
