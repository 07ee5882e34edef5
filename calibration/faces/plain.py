"""Draws ordinary pips and numerals, to tell them from a logo.

One plain face is much like the next (a 4 is a 5 but for one pip), so they are left to the nets.
"""

from functools import cache

import cv2
import numpy as np

from dicelens.calibration.faces.likeness import RADIUS, SIDE, Ink, ink_of, likeness
from dicelens.calibration.sets.model import values_of
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Marks

# From this likeness up, a mark could be that plain face. Any compact logo is somewhat like one
# large pip or a numeral, so those need more than a pattern of pips does.
PIPS_FROM, SINGLE_MARK_FROM = 0.73, 0.86
# A face is blank with less contrast than this, in sRGB levels, or this likeness to a bare facet.
LEAST_CONTRAST, BARE_FROM = 14, 0.8

# Faces are drawn four times too large, and reduced.
_UNIT, _MIDDLE, _WHITE = 4 * RADIUS, 2 * SIDE, (255, 255, 255)
_TWO, _FOUR = ((-1, -1), (1, 1)), ((-1, -1), (1, 1), (-1, 1), (1, -1))
_LAYOUTS = (((0, 0),), _TWO, (*_TWO, (0, 0)), _FOUR, (*_FOUR, (0, 0)), (*_FOUR, (-1, 0), (1, 0)))
# In radii of the face's inner circle: the pips' spacing across and down, and their radius.
_STYLES = [(pitch, pitch, radius) for pitch in (0.45, 0.57) for radius in (0.15, 0.21)]
_FURTHER_STYLES = {
    1: [(0.0, 0.0, 0.3), (0.0, 0.0, 0.38)],
    6: [(0.35, 0.45, 0.16), (0.4, 0.55, 0.21)],
}
_NUMERAL_HEIGHT, _STROKE, _FACET_RADII = 1.0, 0.16, (0.9, 1.2)


def plain_values(ink: Ink, sides: int, marks: Marks) -> set[int]:
    """The values whose plain face this mark could be, on such a die."""
    return {
        value
        for value in values_of(sides)
        if likeness(ink, _plain(value, marks))
        >= (PIPS_FROM if marks is Marks.PIPS and value > 1 else SINGLE_MARK_FROM)
    }


def is_blank(ink: Ink, sides: int) -> bool:
    """Whether nothing can be made out on a face, as when glare fills one of a d20's facets."""
    return ink.contrast < LEAST_CONTRAST or (sides != 6 and likeness(ink, _facets()) >= BARE_FROM)


@cache
def _plain(value: int, marks: Marks) -> list[Ink]:
    if marks is Marks.NUMERALS:
        return [_ink(_numeral(value))]
    return [_ink(_pips(value, *style)) for style in _STYLES + _FURTHER_STYLES.get(value, [])]


@cache
def _facets() -> list[Ink]:
    corners = np.array([(0, -1), (0.866, 0.5), (-0.866, 0.5)])
    triangles = (np.rint(_MIDDLE + _UNIT * r * corners).astype(np.int32) for r in _FACET_RADII)
    return [_ink(cv2.fillConvexPoly(_blank(), triangle, _WHITE)) for triangle in triangles]


def _ink(face: np.ndarray) -> Ink:
    small = cv2.resize(face, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return ink_of(np.asarray(small, np.uint8), RADIUS)


def _pips(value: int, across: float, down: float, radius: float) -> Pixels:
    face = _blank()
    for x, y in _LAYOUTS[value - 1]:
        centre = round(_MIDDLE + _UNIT * across * x), round(_MIDDLE + _UNIT * down * y)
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
