"""Throws as a camera would report them, written down in words."""

from dataclasses import replace
from functools import cache

import numpy as np

from dicelens.calibration.colour.naming import name_dice
from dicelens.table.throw import Throw
from dicelens.vision.track.landing import Landing
from dicelens.vision.types import DieDoubt, Marks, Motion, Reading
from tests.colours.painted import unnamed

PICTURE = np.full((90, 640, 3), 128, np.uint8)


@cache
def _painted(colour):
    return unnamed(colour).dice[0]


def throw(time_s, *dice, hand=True):
    """Each die is as `"a red 4"`: a letter that it keeps until it is thrown again, colour, value.

    It was thrown, unless another motion follows, as in `"a red 2 knocked"`. A doubt may follow too.
    `"a red d8=7"` has numerals, and `"a red ?"` cannot be read.
    """
    made = []
    for words in dice:
        letter, colour, value, *rest = words.split()
        motion = next((Motion(word) for word in rest if word in list(Motion)), Motion.THROWN)
        doubts = tuple(DieDoubt(word) for word in rest if word in list(DieDoubt))
        place = {"x": 24.0 * (ord(letter) - 96), "y": 45.0, "track_id": ord(letter)}
        made.append(
            replace(_painted(colour), motion=motion, doubts=doubts, **place, **_face(value))
        )
    pipped = tuple(die for die in made if die.marks is Marks.PIPS)
    reading = Reading(640, 90, pipped, tuple(die for die in made if die.marks is not Marks.PIPS))
    return Throw(name_dice(reading), PICTURE, Landing(reading, time_s, hand))


def _face(words):
    if words == "?":
        return {"value": None, "sides": None, "marks": None}
    shape, _, value = words.rpartition("=")
    return {"value": int(value)} | (
        {"sides": int(shape[1:]), "marks": Marks.NUMERALS} if shape else {}
    )


class Replay:
    """Stands in for a `Camera` on a video that shows these throws."""

    is_live, ended, dice_set, newest = False, False, None, None

    def __init__(self, throws):
        self.throws = list(throws)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def next_throw(self, until=None):
        self.ended = not self.throws
        return self.throws.pop(0) if self.throws else None

    def start_afresh(self):
        pass
