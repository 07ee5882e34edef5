"""Draws ordinary pips and numerals, to tell them from a logo.

One plain face is much like the next (a 4 is a 5 but for one pip), so they are left to the nets.
"""

from functools import cache
from itertools import product

import cv2
import numpy as np

from dicelens.calibration.faces.likeness import RADIUS, SIDE, Ink, ink_of, likeness
from dicelens.calibration.sets.model import values_of
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Marks

# From this likeness up, a mark could be that plain face.
PLAIN_FROM = {Marks.PIPS: 0.76, Marks.NUMERALS: 0.85}

# Faces are drawn four times too large, and reduced.
_UNIT, _MIDDLE, _WHITE = 4 * RADIUS, 2 * SIDE, (255, 255, 255)
_TWO, _FOUR = ((-1, -1), (1, 1)), ((-1, -1), (1, 1), (-1, 1), (1, -1))
_LAYOUTS = (((0, 0),), _TWO, (*_TWO, (0, 0)), _FOUR, (*_FOUR, (0, 0)), (*_FOUR, (-1, 0), (1, 0)))
# In radii of the face's inner circle.
_PIP_PITCHES, _PIP_RADII, _NUMERAL_HEIGHT, _STROKE = (0.45, 0.57), (0.15, 0.21), 1.0, 0.16


def plain_values(ink: Ink, sides: int, marks: Marks) -> set[int]:
    """The values whose plain face this mark could be, on such a die."""
    alike = {value: likeness(ink, _plain(value, marks)) for value in values_of(sides)}
    return {value for value in alike if alike[value] >= PLAIN_FROM[marks]}


@cache
def _plain(value: int, marks: Marks) -> list[Ink]:
    styles = product(_PIP_PITCHES, _PIP_RADII)
    faces = [_pips(value, *style) for style in styles] if marks is Marks.PIPS else [_numeral(value)]
    small = (cv2.resize(face, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for face in faces)
    return [ink_of(np.asarray(face, np.uint8), RADIUS) for face in small]


def _pips(value: int, pitch: float, radius: float) -> Pixels:
    face = _blank()
    for x, y in _LAYOUTS[value - 1]:
        centre = round(_MIDDLE + _UNIT * pitch * x), round(_MIDDLE + _UNIT * pitch * y)
        cv2.circle(face, centre, round(_UNIT * radius), _WHITE, cv2.FILLED)
    return face


def _numeral(value: int) -> Pixels:
    face, font, stroke = _blank(), cv2.FONT_HERSHEY_SIMPLEX, round(_UNIT * _STROKE)
    scale = cv2.getFontScaleFromHeight(font, round(_UNIT * _NUMERAL_HEIGHT), stroke)
    (wide, tall), _ = cv2.getTextSize(str(value), font, scale, stroke)
    corner = _MIDDLE - wide // 2, _MIDDLE + tall // 2
    cv2.putText(face, str(value), corner, font, scale, _WHITE, stroke)
    return face


def _blank() -> Pixels:
    return np.zeros((2 * _MIDDLE, 2 * _MIDDLE, 3), np.uint8)
