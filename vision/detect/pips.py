"""What the reader makes of one crop: whether it shows a die, and how many pips are on top."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicelens.models.config import labels
from dicelens.models.runtime import Net
from dicelens.vision.detect.crops import CROP_EDGES, CROP_SIDE, View, cut_views
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.scores import sigmoid, softmax
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

CLASSES = labels("reader")
NO_DIE, OTHER_DIE = CLASSES.index("no die"), CLASSES.index("other die")
VALUES = slice(CLASSES.index("1"), CLASSES.index("6") + 1)
_FAINTEST_PIP = 0.25
_AROUND = np.ones((3, 3), np.uint8)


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
    lean: complex


def glance(
    image_rgb: Pixels, reader: Net, asked: Sequence[tuple[Spot, View]], up: complex | None = None
) -> list[Glance]:
    """One glance for each place and view. `up` is the lean that a top face must have, if known."""
    glances = []
    for spots, crops, to_pictures in cut_views(image_rgb, asked):
        # The offset and the leans are in the crop's axes, which may be turned or mirrored.
        sizes = np.array([spot.size for spot in spots], np.float32)[:, None, None]
        axes = to_pictures[:, :, :2] * (CROP_SIDE / CROP_EDGES) / sizes
        told = np.zeros((len(spots), 3), np.float32)
        if up is not None:
            told[:, :2], told[:, 2] = (up.real, up.imag) @ axes, 1
        logits, poses, planes = reader(crops, up=told)
        chances, planes = softmax(logits).tolist(), sigmoid(planes)
        vectors = (poses[:, [[0, 1], [3, 4]]] @ axes.mT).tolist()
        for n, spot in enumerate(spots):
            (dx, dy), lean = vectors[n]
            top, pips, die, centres = planes[n]
            size = spot.size * math.exp(poses[n, 2])
            glances.append(
                Glance(
                    Face(spot, crops[n], top, pips, die),
                    tuple(chances[n]),
                    Spot(spot.x + dx * spot.size, spot.y + dy * spot.size, size),
                    _count_peaks(centres),
                    complex(*lean),
                )
            )
    return glances


def _count_peaks(centres: Floats) -> int:
    peaks = (centres >= cv2.dilate(centres, _AROUND)) & (centres > _FAINTEST_PIP)
    return int(np.count_nonzero(peaks))
