"""The second stage: what the reader makes of one crop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicelens.models.runtime import Net
from dicelens.vision.detect.crops import CROP_EDGES, CROP_SIDE, crop_to_picture, cut
from dicelens.vision.detect.face import Face
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

NO_DIE, OTHER_DIE = 0, 7  # The reader's classes on either side of the six values.
_BATCH = 16
_AROUND = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True)
class View:
    """One way to crop a place: turned by so many radians, mirrored, or from further off."""

    turn: float = 0.0
    mirror: bool = False
    zoom: float = 1.0


UPRIGHT = View()


@dataclass(frozen=True, slots=True)
class Glance:
    """The reader's answer for one crop.

    `chances` are the eight classes' probabilities. `spot` is where it would centre the next
    crop. `pips` is a second opinion on the value: the peaks of its map of the top face's pips.
    `lean` is the top face's normal across the line of sight, in the picture's axes.
    """

    face: Face
    chances: tuple[float, ...]
    spot: Spot
    pips: int
    lean: tuple[float, float]


def glance(image_rgb: Pixels, reader: Net, asked: Sequence[tuple[Spot, View]]) -> list[Glance]:
    """One glance for each place and view."""
    glances = []
    for start in range(0, len(asked), _BATCH):
        batch = [(Spot(s.x, s.y, s.size * v.zoom), v) for s, v in asked[start : start + _BATCH]]
        maps = [crop_to_picture(spot, view.turn, view.mirror) for spot, view in batch]
        crops = np.stack([cut(image_rgb, to_picture) for to_picture in maps])
        logits, poses, planes = reader(crops)
        chances = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).tolist()
        planes = (0.5 + 0.5 * np.tanh(planes / 2)).astype(np.float32, copy=False)
        # The offset and the lean are in the crop's axes, which may be turned or mirrored.
        axes = np.stack(maps)[:, :, :2].mT * (CROP_SIDE / CROP_EDGES)
        vectors = (poses[:, [[0, 1], [3, 4]]] @ axes).tolist()
        for n, (spot, _) in enumerate(batch):
            (dx, dy), (across, down) = vectors[n]
            top, pips, die, centres = planes[n]
            glances.append(
                Glance(
                    Face(spot, crops[n], top, pips, die),
                    tuple(chances[n]),
                    Spot(spot.x + dx, spot.y + dy, spot.size * math.exp(poses[n, 2])),
                    _count_peaks(centres),
                    (across / spot.size, down / spot.size),
                )
            )
    return glances


def _count_peaks(centres: Floats) -> int:
    peaks = (centres >= cv2.dilate(centres, _AROUND)) & (centres > 0.25)
    return int(np.count_nonzero(peaks))
