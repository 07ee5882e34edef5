"""Throws as a camera would report them, written down in words."""

from dataclasses import replace
from functools import cache

import numpy as np

from dicelens.calibration.naming import name_dice
from dicelens.table.throw import Throw
from dicelens.vision.track.landing import Landing
from dicelens.vision.types import DieDoubt, Motion, Reading
from tests.colours.painted import unnamed

PICTURE = np.full((90, 640, 3), 128, np.uint8)


@cache
def _painted(colour):
    return unnamed(colour).dice[0]


def throw(time_s, *dice, hand=True):
    """Each die is as `"a red 4"`: a letter that it keeps until it is thrown again, colour, value.

    It was thrown, unless another motion follows, as in `"a red 2 knocked"`. A doubt may follow too.
    """
    made = []
    for words in dice:
        letter, colour, value, *rest = words.split()
        motion = next((Motion(word) for word in rest if word in list(Motion)), Motion.THROWN)
        doubts = tuple(DieDoubt(word) for word in rest if word in list(DieDoubt))
        place = {"x": 24.0 * (ord(letter) - 96), "y": 45.0, "track_id": ord(letter)}
        die = replace(_painted(colour), value=int(value), motion=motion, doubts=doubts, **place)
        made.append(die)
    reading = Reading(640, 90, tuple(made))
    return Throw(name_dice(reading), PICTURE, Landing(reading, time_s, hand))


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
