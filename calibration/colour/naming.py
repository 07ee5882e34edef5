"""Decides how a die's colour is named, and when the name is doubted.

The chances that it decides on come from `colour.taught_chances` where there is a taught set, and
from `colour.default_chances` where there is none.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelens.calibration.colour.default_chances import default_chances
from dicelens.calibration.colour.one_each import with_one_each
from dicelens.calibration.colour.space import Array
from dicelens.calibration.colour.taught_chances import taught_chances
from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.names import find
from dicelens.vision.detect.measures import is_greyscale, measure
from dicelens.vision.types import Die, DieDoubt, Reading

# A name is believed only if it is this probable, and so many times likelier than any other name.
# The second is the stricter: a stranger is rare, but the die's near twin is often on the table.
SURE, CLEAR_OF_OTHERS = 0.8, 10
# A name that is this much less probable than the best explanation is ruled out.
RULED_OUT = 0.002
# A top face is bleached when two of its channels fill the sensor and even its ink is washed out,
# in sRGB levels. It is white whatever the die, so this share of belief goes to all names alike.
_FULL, _WASHED_OUT, _LOST_TO_BLEACH = 252, 90, 0.25


def name_dice(
    reading: Reading, dice_set: DiceSet | None = None, *, one_each: Sequence[str] = ()
) -> Reading:
    """The reading with its colours named by a taught set, or else by the default names.

    The faces that the set was taught are read too. `one_each` are colours that should each be on
    one d6, perhaps among other dice. It settles close calls only: two plainly red dice stay red.
    Names that are not known are ignored.
    """
    if dice_set is not None and (faces := dice_set.faces):
        from dicelens.calibration.faces.recognition import read_faces  # slow to import

        reading = read_faces(reading, faces)
        dice_set = dice_set if dice_set.examples else None
    dice = list(reading.all_dice)
    places = [place for place, die in enumerate(dice) if die.appearance]
    if not places:
        return reading
    measured = [dice[place] for place in places]
    names: Sequence[str]
    if dice_set is None:
        names, chances = DEFAULT_COLOURS, default_chances([die.appearance for die in measured])
    else:
        names, chances = dice_set.colours, taught_chances(measured, dice_set)
    if bleached := [row for row, die in enumerate(measured) if _is_bleached(die)]:
        chances[bleached] += _LOST_TO_BLEACH * (1 / chances.shape[1] - chances[bleached])
    if wanted := {names.index(known) for typed in one_each if (known := find(typed, names))}:
        cubes = [die.sides == 6 for die in measured]
        chances[cubes] = with_one_each(chances[cubes], sorted(wanted))
    for place, die in zip(places, with_names(measured, names, chances), strict=True):
        dice[place] = die
    count = len(reading.dice)
    return replace(reading, dice=tuple(dice[:count]), others=tuple(dice[count:]))


def with_names(dice: Sequence[Die], names: Sequence[str], chances: Array) -> list[Die]:
    """Each die under its likeliest name. `chances` may run one past the names, for a stranger."""
    of_names = chances[:, : len(names)]
    order = np.argsort(-of_names, axis=1)
    ranked = np.take_along_axis(of_names, order, axis=1)
    rival = ranked[:, 1:].max(axis=1, initial=0)
    sure = ranked[:, 0] >= np.maximum(SURE, CLEAR_OF_OTHERS * rival)
    possible = (ranked >= RULED_OUT * chances.max(axis=1, keepdims=True)).sum(axis=1).clip(min=1)
    rows = zip(dice, order.tolist(), possible.tolist(), sure.tolist(), strict=True)
    return [_named(die, [names[n] for n in best[:count]], so) for die, best, count, so in rows]


def _is_bleached(die: Die) -> bool:
    middle_channel = sorted(measure(die.appearance, "body"))[1]
    return middle_channel >= _FULL and min(measure(die.appearance, "pips")) >= _WASHED_OUT


def _named(die: Die, possible: Sequence[str], sure: bool) -> Die:
    """A doubt that an earlier naming left on the die is not carried over."""
    doubts = tuple(doubt for doubt in die.doubts if doubt is not DieDoubt.COLOUR)
    greyscale = is_greyscale(die.appearance)
    if sure and not greyscale:
        return replace(die, colour=possible[0], doubts=doubts, could_be=())
    could_be = () if greyscale else tuple(possible)
    return replace(die, colour=possible[0], doubts=(*doubts, DieDoubt.COLOUR), could_be=could_be)
