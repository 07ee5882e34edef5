"""Doubts about a whole picture."""

from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from dicelens.models.config import Thresholds
from dicelens.vision.detect.face import Face
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, PictureDoubt

_SAMPLES_ACROSS = 160
_MOST_JUDGED = 5  # So many dice speak for the picture.


def picture_doubts(
    image_rgb: Pixels,
    dice: Sequence[Die],
    faces: Sequence[Face],
    ups: Sequence[complex],
    maybe_missed: bool,
    limits: Thresholds,
) -> tuple[PictureDoubt, ...]:
    """Darkness, blur and a low camera count when severe, or when the reading suffered as well."""
    maybe_missed |= any(face.spot.size < limits.smallest_px for face in faces)
    troubled = maybe_missed or not dice or any(die.doubts for die in dice)
    step, faces = max(1, max(image_rgb.shape) // _SAMPLES_ACROSS), faces[:_MOST_JUDGED]
    parts = [face.crop_rgb[16:48, 16:48] for face in faces] or [image_rgb[::step, ::step]]
    brightest = max(map(_nearly_highest, parts))
    # Of a black die on a black ground only the ink shows, and it can pass for no die at all.
    unlit = not dice and _nearly_highest(parts[0], 0.75) < limits.dark
    sharp = median(map(sharpness, faces)) if faces else 1.0
    lean = median(map(abs, ups)) if ups else 0.0
    raised = {
        PictureDoubt.NO_DICE: all(die.value is None for die in dice),
        PictureDoubt.TOO_DARK: unlit or brightest < (limits.dim if troubled else limits.dark),
        PictureDoubt.BLURRED: sharp < (limits.soft if troubled else limits.blurred),
        PictureDoubt.MAYBE_MISSED: maybe_missed,
        PictureDoubt.LOW_CAMERA: lean > (limits.low_camera if troubled else limits.lowest_camera),
    }
    return tuple(doubt for doubt, holds in raised.items() if holds)


def sharpness(face: Face) -> float:
    """The steepest steps between neighbouring pixels, as a share of the die's contrast."""
    middle = face.crop_rgb[12:52, 12:52]
    steps = cv2.morphologyEx(middle, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    ranges = (cv2.minMaxLoc(channel)[:2] for channel in cv2.split(middle))
    return _nearly_highest(np.asarray(steps)) / max(1.0, *(high - low for low, high in ranges))


def _nearly_highest(image_rgb: Pixels, share: float = 0.98) -> float:
    """A percentile of each pixel's strongest channel. NumPy's own is slow to import."""
    strongest = np.maximum(np.maximum(image_rgb[..., 0], image_rgb[..., 1]), image_rgb[..., 2])
    rank = int(share * strongest.size)
    return float(np.partition(strongest, rank, axis=None)[rank])
