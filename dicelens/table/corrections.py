"""Colours that a player corrects become examples in the dice set, and can be taken back."""

from collections.abc import Iterable
from contextlib import suppress

from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.errors import DicelensError
from dicelens.table.gathering import gather
from dicelens.table.turn import Turn
from dicelens.vision.types import DieDoubt


def learn(dice_set: DiceSet | None, turn: Turn) -> tuple[tuple[str, str], ...]:
    """Teach the set each colour that was corrected, or confirmed against a doubt.

    Returns a (set, lesson) pair for each. A set that cannot be written never holds up the roll.
    """
    if dice_set is None or turn.reading is None:
        return ()
    lessons, names = [], (*dice_set.colours, *DEFAULT_COLOURS)
    for each in gather(turn.setup, turn.reading, turn.answers):
        number, colour = each.die.number, each.die.colour
        if not (each.colour_given and number and colour and colour in names):
            continue
        if turn.setup.beside and turn.setup.is_anothers(each.die):
            continue  # its owner's roll teaches it
        seen = turn.reading.dice[number - 1]
        if colour != seen.colour or DieDoubt.COLOUR in seen.doubts:
            from dicelens.calibration.sets.lessons import correct  # loads NumPy

            with suppress(DicelensError):
                if lesson := correct(dice_set.name, seen, colour):
                    lessons.append((dice_set.name, lesson))
    return tuple(lessons)


def forget(lessons: Iterable[tuple[str, str]]) -> None:
    """Take lessons back. One that is already gone, or whose set is, is passed over."""
    for set_name, lesson in lessons:
        from dicelens.calibration.sets.lessons import take_back  # loads NumPy

        with suppress(DicelensError):
            take_back(set_name, lesson)
