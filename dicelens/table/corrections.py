"""Dice that a player corrects in a stored roll: the log keeps their crops, and the set learns.

The log is written before the set learns, and the set forgets before the log is undone. So a kill
between the two may lose an example, but never leaves one that no roll can take back.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet, TaughtFace
from dicelens.campaign.corrected_dice import CorrectedDie
from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.rules.core.dice import RolledDie
from dicelens.table.gathering import gather
from dicelens.table.rethrows import for_latest_throw
from dicelens.table.turn import Turn
from dicelens.vision.types import Die, DieDoubt

_CORRECTABLE = {DieDoubt.VALUE: "value", DieDoubt.COLOUR: "colour", DieDoubt.SIDES: "sides"}

# A taught face, or a die and its true colour; by the set that is to learn it and the lesson's id.
Lessons = Mapping[tuple[str, str], TaughtFace | tuple[Die, str]]


@dataclass(frozen=True, slots=True)
class Correction:
    """A die as it was `seen` and as it `counted`.

    `said` is what the player changed, or confirmed against a doubt; `unsure` is still in doubt.
    """

    number: int
    seen: Die
    counted: RolledDie
    said: frozenset[DieDoubt]
    unsure: frozenset[DieDoubt]


def corrections_of(turn: Turn) -> list[Correction]:
    """The corrected dice of a roll's latest picture."""
    if turn.reading is None:
        return []
    gathering = gather(
        for_latest_throw(turn.setup, turn.answers.rethrows), turn.reading, turn.answers
    )
    corrections = []
    for die in (*turn.dice, *turn.set_aside):
        # Where several players threw, a die is left to its owner's roll.
        if die.number is None or (turn.setup.beside and turn.setup.is_anothers(die)):
            continue
        seen = turn.reading.all_dice[die.number - 1]
        said = frozenset(
            what
            for what, name in _CORRECTABLE.items()
            if gathering.is_given(die, what)
            and (what in seen.doubts or getattr(die, name) != getattr(seen, name))
        )
        if said:
            unsure = frozenset(gathering.doubts(die))
            corrections.append(Correction(die.number, seen, die, said, unsure))
    return corrections


def close_ups(corrections: Sequence[Correction]) -> Iterator[CorrectedDie]:
    """What the log keeps of them."""
    for each in corrections:
        from dicelens.vision.detect.close_up import to_png  # loads NumPy

        if each.seen.crop:
            die, unsure = each.counted, each.unsure
            value = None if DieDoubt.VALUE in unsure else die.value
            colour = None if DieDoubt.COLOUR in unsure else die.colour
            yield CorrectedDie(each.number, die.sides, value, colour, to_png(each.seen.crop))


def lessons_of(corrections: Sequence[Correction], dice_set: DiceSet | None) -> Lessons:
    """What they would teach a set."""
    if dice_set is None:
        return {}
    taught: list[TaughtFace | tuple[Die, str]] = []
    for each in corrections:
        from dicelens.calibration.faces.learning import corrected_face  # loads NumPy

        die, names = each.counted, (*dice_set.colours, *DEFAULT_COLOURS)
        if DieDoubt.COLOUR in each.said and die.colour and die.colour in names:
            taught.append((each.seen, die.colour))
        if DieDoubt.VALUE in each.said and (
            face := corrected_face(each.seen, die.value, die.sides)
        ):
            taught.append(face)
    return {(dice_set.name, os.urandom(4).hex()): lesson for lesson in taught}


def learn(lessons: Lessons) -> tuple[tuple[str, str], ...]:
    """Teach them, and give those that were learnt. A set that cannot be written learns nothing."""
    learnt = []
    for (set_name, lesson_id), lesson in lessons.items():
        from dicelens.calibration.sets.lessons import correct, correct_face  # loads NumPy

        with suppress(DicelensError):
            if (
                correct_face(set_name, lesson, lesson_id)
                if isinstance(lesson, TaughtFace)
                else correct(set_name, *lesson, lesson_id)
            ):
                learnt.append((set_name, lesson_id))
    return tuple(learnt)


def forget(entry: Entry) -> None:
    """Take a roll's lessons back. One that is already gone, or whose set is, is passed over."""
    for set_name, lesson in entry.lessons:
        from dicelens.calibration.sets.lessons import take_back  # loads NumPy

        with suppress(DicelensError):
            take_back(set_name, lesson)
