"""Colours that a player corrects in a stored roll become examples in the dice set.

The log is written before the set learns, and the set forgets before the log is undone. So a kill
between the two may lose an example, but never leaves one that no roll can take back.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.table.gathering import gather
from dicelens.table.turn import Turn
from dicelens.vision.types import Die, DieDoubt

# A die and its true colour, by the set that is to learn it and the id that the lesson will have.
Corrections = Mapping[tuple[str, str], tuple[Die, str]]


def corrections_of(turn: Turn, dice_set: DiceSet | None) -> Corrections:
    """Each colour that was corrected, or confirmed against a doubt."""
    if dice_set is None or turn.reading is None:
        return {}
    corrections, names = {}, (*dice_set.colours, *DEFAULT_COLOURS)
    gathering = gather(turn.setup, turn.reading, turn.answers)
    for die in gathering.dice:
        number, colour = die.number, die.colour
        if not (number and colour in names and gathering.is_given(die, DieDoubt.COLOUR) and colour):
            continue
        if turn.setup.beside and turn.setup.is_anothers(die):
            continue  # its owner's roll teaches it
        seen = turn.reading.all_dice[number - 1]
        if colour != seen.colour or DieDoubt.COLOUR in seen.doubts:
            corrections[dice_set.name, os.urandom(4).hex()] = seen, colour
    return corrections


def learn(corrections: Corrections) -> tuple[tuple[str, str], ...]:
    """Teach them, and give those that were learnt. A set that cannot be written learns nothing."""
    learnt = []
    for (set_name, lesson), (die, colour) in corrections.items():
        from dicelens.calibration.sets.lessons import correct  # loads NumPy

        with suppress(DicelensError):
            if correct(set_name, die, colour, lesson):
                learnt.append((set_name, lesson))
    return tuple(learnt)


def forget(entry: Entry) -> None:
    """Take a roll's lessons back. One that is already gone, or whose set is, is passed over."""
    for set_name, lesson in entry.lessons:
        from dicelens.calibration.sets.lessons import take_back  # loads NumPy

        with suppress(DicelensError):
            take_back(set_name, lesson)
