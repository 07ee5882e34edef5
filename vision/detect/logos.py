"""Tells a pip die that shows its maker's logo from a numeral or novelty die."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.face import Face

_SAME_COLOUR = 40  # A distance in RGB.
_LEAST_BARE = 0.25  # The share of a face that even a large logo leaves bare.


def bears_a_picture(candidate: Candidate) -> bool:
    """Whether the face shows neither pips that can be counted nor a plain numeral."""
    return candidate.counted < 0.5 and 0.03 < candidate.pipped < 0.9


def is_of_their_set(candidate: Candidate, dice: Sequence[Candidate]) -> bool:
    """Whether pip dice of its size and colour are several, and outnumber the numeral dice."""
    middle = candidate.glances[0].face.crop_rgb[19:45, 19:45]
    twins = [
        die
        for die in dice
        if die.pipped > 0.9
        and abs(math.log(die.spot.size / candidate.spot.size)) < 0.25
        and np.mean(np.linalg.norm(middle - _body(die.glances[0].face), axis=2) < _SAME_COLOUR)
        > _LEAST_BARE
    ]
    return len(twins) > max(1, sum(die.pipped < 0.03 for die in dice))


def _body(face: Face) -> np.ndarray:
    cells = cv2.resize(face.crop_rgb, face.top.shape, interpolation=cv2.INTER_AREA)
    return np.asarray(np.average(cells, axis=(0, 1), weights=face.top**2 + 1e-6))
