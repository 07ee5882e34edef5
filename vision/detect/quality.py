"""Doubts about a whole picture."""

from statistics import median

import cv2
import numpy as np

from dicelens.vision.detect.decide import Verdicts
from dicelens.vision.detect.face import Face
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import PictureDoubt

_DARK = 28  # Of 255, for the brightest parts.
_DIM = 60
_BLURRED = 0.17
_SOFT = 0.25


def picture_doubts(image_rgb: Pixels, verdicts: Verdicts) -> tuple[PictureDoubt, ...]:
    """Darkness and blur count when they are severe, or when the reading suffered as well."""
    faces = [die.candidate.glances[0].face for die in verdicts.dice]
    troubled = verdicts.maybe_missed or not faces or any(die.doubts for die in verdicts.dice)
    step = max(1, max(image_rgb.shape) // 160)
    parts = [face.crop_rgb[16:48, 16:48] for face in faces] or [image_rgb[::step, ::step]]
    brightest = max(_nearly_highest(part) for part in parts[:4])
    sharp = median(sharpness(face) for face in faces[:5]) if faces else 1.0
    raised = {
        PictureDoubt.NO_DICE: not faces,
        PictureDoubt.TOO_DARK: brightest < (_DIM if troubled else _DARK),
        PictureDoubt.BLURRED: sharp < (_SOFT if troubled else _BLURRED),
        PictureDoubt.MAYBE_MISSED: verdicts.maybe_missed,
    }
    return tuple(doubt for doubt, holds in raised.items() if holds)


def sharpness(face: Face) -> float:
    """The steepest steps between neighbouring pixels, as a share of the die's contrast."""
    middle = face.crop_rgb[12:52, 12:52]
    steps = cv2.morphologyEx(middle, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    ranges = (cv2.minMaxLoc(channel)[:2] for channel in cv2.split(middle))
    return _nearly_highest(np.asarray(steps)) / max(1.0, *(high - low for low, high in ranges))


def _nearly_highest(image_rgb: Pixels) -> float:
    """The 98th percentile of each pixel's strongest channel. NumPy's own is slow to import."""
    strongest = np.maximum(np.maximum(image_rgb[..., 0], image_rgb[..., 1]), image_rgb[..., 2])
    rank = int(0.98 * strongest.size)
    return float(np.partition(strongest, rank, axis=None)[rank])
