"""Dice with a logo or plain pips, painted at any turn and slant, as the detector gives them."""

import math
from dataclasses import replace

import cv2
import numpy as np

from dicelens.vision.detect.close_up import crop_of
from dicelens.vision.types import Die, DieDoubt, Marks, Reading
from tests.colours.painted import DICE, LAMPS, TABLES, unnamed

UNSURE = (DieDoubt.VALUE, DieDoubt.MAYBE_NOT_A_DIE)
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {1: [(0, 0)], 2: _CORNERS[:2], 4: _CORNERS, 6: [*_CORNERS, (-1, 0), (1, 0)]}
_PIPS |= {3: _PIPS[2] + _PIPS[1], 5: _PIPS[4] + _PIPS[1]}


def mark(shows):
    """The ink of a 200-pixel face: "anchor", "bolt", "blank", so many pips, or a numeral's text."""
    ink = np.zeros((200, 200), np.uint8)
    if shows == "anchor":
        cv2.line(ink, (100, 55), (100, 160), 255, 14)
        cv2.line(ink, (70, 78), (130, 78), 255, 12)
        cv2.circle(ink, (100, 45), 13, 255, 9)
        cv2.ellipse(ink, (100, 110), (55, 50), 0, 5, 175, 255, 14)
    elif shows == "bolt":
        corners = [(125, 30), (55, 110), (92, 112), (70, 172), (148, 85), (108, 84)]
        cv2.fillPoly(ink, [np.array(corners)], 255)
        cv2.circle(ink, (55, 60), 12, 255, -1)
    elif shows in _PIPS:
        for x, y in _PIPS[shows]:
            cv2.circle(ink, (100 + 50 * x, 100 + 50 * y), 17, 255, -1)
    elif shows != "blank":
        cv2.putText(ink, shows, (65, 140), cv2.FONT_HERSHEY_SIMPLEX, 4, 255, 12)
    return ink


def pasted(picture, shows, xy, edge, colour="blue", turn=0.0, slant=0.0):
    """The picture with a square face on it, turned and seen at a slant, both in degrees."""
    body, pips = np.array(DICE[colour], float)
    face = (body + (pips - body) * mark(shows)[..., None] / 255).astype(np.uint8)
    face = cv2.GaussianBlur(face, (0, 0), 60 / edge)
    linear = np.diag([1, math.cos(math.radians(slant))]) * edge / 200
    linear = linear @ cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2]
    to_picture = np.c_[linear, xy - linear @ (100, 100)]
    size = picture.shape[1::-1]
    return cv2.warpAffine(face, to_picture, size, picture.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def seen(shows, read_as=6, doubts=UNSURE, *, sides=6, marks=Marks.PIPS, lamp="white", **how):
    """One die with its crop and its appearance, which the nets read as `read_as`."""
    size = 48 if marks is Marks.PIPS else 78 if sides in (6, None) else 170
    table = np.full((220, 220, 3), TABLES[how.pop("table", "wood")], np.uint8)
    picture = pasted(table, shows, (112, 109), 50, **how) * np.array(LAMPS[lamp]) ** 0.45
    (painted,) = unnamed(how.get("colour", "blue")).dice
    die = Die(110, 110, size, read_as, None, 0.9, doubts, painted.appearance, (), sides, marks)
    return replace(die, crop=crop_of(picture.clip(0, 255).astype(np.uint8), die, marks))


def unread(shows, **how):
    return seen(shows, None, (), sides=None, marks=None, **how)


def throw(*dice):
    pipped = tuple(die for die in dice if die.marks is Marks.PIPS)
    return Reading(220, 220, pipped, tuple(die for die in dice if die.marks is not Marks.PIPS))
