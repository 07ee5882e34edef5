"""Help with aiming a camera: the one thing that would most improve its picture of the dice."""

from enum import StrEnum
from statistics import median

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.types import PictureDoubt, Reading

# A picture is dark unless this share of it reaches that level, of 255. One small die is enough.
LIT_SHARE, DARK_BELOW = 0.0005, 60
# A die's size in pixels, under which its value is often in doubt.
FAR_BELOW = 28
BURNT_OUT = 252
# The share of the picture that a lamp's reflection burns out. Any more is a white table.
GLARE_SHARE = (0.01, 0.3)
_SAMPLES_ACROSS = 160


class Aim(StrEnum):
    """How well a camera is set up."""

    TOO_DARK = "too-dark"
    TOO_LOW = "too-low"
    TOO_FAR = "too-far"
    GLARE = "glare"
    NO_DICE = "no-dice"
    GOOD = "good"

    @property
    def advice(self) -> str:
        """The fault and its remedy, as whole sentences."""
        return _ADVICE[self]


_ADVICE = {
    Aim.TOO_DARK: "Too dark. Add light, or uncover the camera.",
    Aim.TOO_LOW: "Too low. Raise the camera, so that it looks down on the dice.",
    Aim.TOO_FAR: "Too far. Bring the camera closer, or zoom in.",
    Aim.GLARE: "Glare. Move the lamp or the camera, until the bright patch is gone.",
    Aim.NO_DICE: "Put a die in view to check the aim.",
    Aim.GOOD: "The aim is good.",
}


def judge_aim(image_rgb: Pixels, reading: Reading) -> Aim:
    """The worst fault of a picture in which the detector saw `reading`, in the same pixels."""
    if PictureDoubt.TOO_DARK in reading.doubts or is_dark(image_rgb):
        return Aim.TOO_DARK
    if PictureDoubt.LOW_CAMERA in reading.doubts:
        return Aim.TOO_LOW
    if reading.all_dice and median(die.size for die in reading.all_dice) < FAR_BELOW:
        return Aim.TOO_FAR
    if _has_glare(image_rgb, reading):
        return Aim.GLARE
    return Aim.GOOD if reading.all_dice else Aim.NO_DICE


def is_dark(image: Pixels) -> bool:
    """Whether even the brightest parts of a picture, in RGB or BGR, are dark."""
    step = _step(image)
    return bool((image[::step, ::step].max(axis=2) >= DARK_BELOW).mean() < LIT_SHARE)


def _has_glare(image_rgb: Pixels, reading: Reading) -> bool:
    """Whether a patch of the table is burnt out. White dice may be so under any good light."""
    step = _step(image_rgb)
    burnt = (image_rgb[::step, ::step].min(axis=2) >= BURNT_OUT).astype(np.uint8)
    for die in reading.all_dice:
        cv2.circle(burnt, (round(die.x / step), round(die.y / step)), round(die.size / step), 0, -1)
    least, most = GLARE_SHARE
    return bool(least <= burnt.mean() <= most)


def _step(image: Pixels) -> int:
    return max(max(image.shape) // _SAMPLES_ACROSS, 1)
