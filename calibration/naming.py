"""Gives each die that was seen a colour's name, and a doubt where that is not sure."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelens.calibration.colour.features import features_of
from dicelens.calibration.colour.fit_cache import classifier_for
from dicelens.calibration.colour.one_each import with_one_each
from dicelens.calibration.colour.palette import default_chances
from dicelens.calibration.colour.space import Array
from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.names import find
from dicelens.vision.detect.measures import is_greyscale
from dicelens.vision.types import Die, DieDoubt, Reading

# A name is believed only if it is this probable, and so many times likelier than any other name.
# The second is the stricter: a stranger is rare, but the die's near twin is often on the table.
_SURE, _CLEAR_OF_OTHERS = 0.8, 10
# A name that is this much less probable than the best explanation is ruled out.
_RULED_OUT = 0.002


def name_dice(
    sight: Reading, dice_set: DiceSet | None = None, *, one_each: Sequence[str] = ()
) -> Reading:
    """The sight with its colours named by a taught set, or else by the default names.

    `one_each` are colours that should each be there once, perhaps among other dice. It settles
    close calls only: two plainly red dice stay red. Names that are not known are ignored.
    """
    names = DEFAULT_COLOURS if dice_set is None else dice_set.colours
    dice: tuple[Die, ...] = ()
    if appearances := [seen.appearance for seen in sight.dice]:
        if dice_set is None:
            chances = default_chances(appearances)
        else:
            chances = classifier_for(dice_set).chances(features_of(appearances))
        wanted = {names.index(known) for typed in one_each if (known := find(typed, names))}
        rows = with_one_each(chances, sorted(wanted))
        dice = tuple(_named(seen, names, row) for seen, row in zip(sight.dice, rows, strict=True))
    return replace(sight, dice=dice)


def _named(seen: Die, names: Sequence[str], chances: Array) -> Die:
    """`chances` may run one past the names, for a stranger."""
    best, *others = np.argsort(-chances[: len(names)])
    die = replace(seen, colour=names[best])
    greyscale = is_greyscale(seen.appearance)
    rival = chances[others[0]] if others else 0
    if chances[best] >= max(_SURE, _CLEAR_OF_OTHERS * rival) and not greyscale:
        return die
    possible = [best, *(n for n in others if chances[n] >= _RULED_OUT * chances.max())]
    return replace(
        die,
        doubts=tuple(dict.fromkeys((*die.doubts, DieDoubt.COLOUR))),
        could_be=() if greyscale else tuple(names[n] for n in possible),
    )
