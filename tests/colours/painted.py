"""Flat dice painted with exact masks, so that colours are tested apart from the nets."""

from dataclasses import replace

import cv2
import numpy as np

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.colour.space import to_linear, to_srgb
from dicelens.calibration.sets import lessons
from dicelens.vision.detect.appearance import describe
from dicelens.vision.detect.face import Face
from dicelens.vision.types import Die, Marks, Reading, Spot

WHITE, BLACK, GOLD = (238, 238, 234), (24, 24, 26), (222, 178, 40)
DICE = {
    "red": ((200, 24, 30), WHITE),
    "orange": ((244, 122, 18), WHITE),
    "yellow": ((238, 212, 28), BLACK),
    "green": ((22, 140, 72), WHITE),
    "blue": ((26, 62, 176), WHITE),
    "purple": ((104, 38, 140), WHITE),
    "pink": ((244, 128, 184), WHITE),
    "brown": ((112, 68, 34), WHITE),
    "black": ((28, 28, 30), WHITE),
    "grey": ((122, 122, 124), WHITE),
    "white": (WHITE, BLACK),
    "dark purple": ((58, 26, 72), WHITE),
    "red, gold pips": ((200, 24, 30), GOLD),
}
TABLES = {
    "white": (220, 220, 218),
    "green": (26, 108, 56),
    "red": (140, 24, 32),
    "black": (34, 34, 36),
    "wood": (168, 124, 78),
}
LAMPS = {
    "white": (1, 1, 1),
    "warm": (1.1, 0.8, 0.45),
    "cool": (0.65, 0.85, 1.15),
    "dim": (0.2, 0.19, 0.17),
}


def paint(dice, table="white", lamp="white", seed=0):
    """A picture of dice in a row, each a name in `DICE` or (body, pips), and their faces."""
    top, pips = np.zeros((2, 64, 64), np.uint8)
    top[16:48, 16:48] = 1
    for centre in (23, 32, 41):
        cv2.circle(pips, (centre, centre), 3, 1, -1)
    picture = np.full((192, 64 * len(dice) + 128, 3), TABLES[table], float)
    for n, die in enumerate(dice):
        crop = picture[64:128, 64 * n + 64 : 64 * n + 128]
        crop[top > 0], crop[pips > 0] = DICE.get(die, die)
    noise = np.random.default_rng(seed).normal(0, 1.5, picture.shape)
    picture = np.clip(to_srgb(to_linear(picture) * LAMPS[lamp]) + noise, 0, 255).astype(np.uint8)
    masks = [m.reshape(32, 2, 32, 2).mean((1, 3), np.float32) for m in (top - pips, pips, top)]
    faces = [
        Face(Spot(64 * n + 96, 96, 32), picture[64:128, 64 * n + 64 : 64 * n + 128], *masks)
        for n in range(len(dice))
    ]
    return picture, faces


def measured(picture, faces):
    dice = tuple(
        Die(face.spot.x, face.spot.y, 32, 3, None, 0.99, (), appearance)
        for face, appearance in zip(faces, describe(picture, faces), strict=True)
    )
    return Reading(picture.shape[1], picture.shape[0], dice)


def unnamed(*dice, **setting):
    return measured(*paint(dice, **setting))


def in_grey(*dice):
    picture, faces = paint(dice)
    picture[:] = picture.mean(axis=2, keepdims=True)
    return measured(picture, faces)


def reading(*dice, dice_set=None, one_each=(), **setting):
    return name_dice(unnamed(*dice, **setting), dice_set, one_each=one_each)


def taught(*dice, name="mine", names=None, bindings=None):
    """A stored set with one example of each die, under its own name unless `names` are given."""
    return lessons.teach(name, reading(*dice, seed=99).dice, names or dice, bindings)


def numeral(die, sides, value=1):
    return replace(die, sides=sides, marks=Marks.NUMERALS, value=value)


def answers(named):
    """Each die's colour, with a question mark if it is doubted."""
    return [die.colour and die.colour + "?" * ("colour" in die.doubts) for die in named.all_dice]
