"""A reading, its corrections and the typed dice, gathered into one list of dice."""

from dataclasses import dataclass, replace

from dicelens.names import find
from dicelens.rules.core.dice import MOST_DICE, RolledDie, check_face, parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count, new_name
from dicelens.table.answers import Answers
from dicelens.table.setup import Setup
from dicelens.vision.types import Die, DieDoubt, Reading

_OF_VALUE = {DieDoubt.VALUE, DieDoubt.COCKED, DieDoubt.CUT_OFF}


@dataclass(frozen=True, slots=True)
class Gathered:
    """A die, with the doubts that the player has not settled and what they have vouched for.

    `could_be` holds the names that a doubted colour may have; empty, it may have any.
    """

    die: RolledDie
    doubts: tuple[DieDoubt, ...] = ()
    value_given: bool = False
    colour_given: bool = False
    could_be: tuple[str, ...] = ()


def gather(setup: Setup, reading: Reading | None, answers: Answers) -> list[Gathered]:
    """The seen dice that were not dropped, in their order, and then the typed ones."""
    seen = reading.dice if reading else ()
    for number in (*answers.drops, *(number for number, _ in answers.fixes)):
        if reading is None:
            raise RuleError("Only a die in a picture has a number to fix or drop. Type it anew.")
        if not 1 <= number <= len(seen):
            raise RuleError(
                f"There is no die {number}: the picture shows {dice_count(len(seen))}. "
                "Check its number, or add a missed die by typing it."
            )
    gathered = [
        _corrected(setup, number, die, [to for n, to in answers.fixes if n == number])
        for number, die in enumerate(seen, start=1)
        if number not in answers.drops
    ]
    for die in parse_dice(",".join(answers.typed)):
        if setup.plan.match != "order":  # there, its place decides how many sides it has
            check_face(die.value)
        gathered.append(Gathered(setup.paint(die, die.colour) if die.colour else die, (), True))
    if len(gathered) > MOST_DICE:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice. Type fewer.")
    return gathered


def _corrected(setup: Setup, number: int, seen: Die, fixes: list[str]) -> Gathered:
    assert seen.value is not None and seen.colour is not None  # a named pip die has both
    die = RolledDie(seen.value, seen.colour, setup.role_of(seen.colour), number=number)
    settled: set[DieDoubt] = set()
    for fix in fixes:
        value, colour = _parse_fix(setup, fix)
        settled.add(DieDoubt.MAYBE_NOT_A_DIE)
        if value is not None:
            die = replace(die, value=check_face(value))
            settled |= _OF_VALUE
        if colour is not None:
            die = setup.paint(die, colour)
            settled.add(DieDoubt.COLOUR)
    if (die.value, die.colour) != (seen.value, seen.colour):
        die = replace(die, read_as=f"{seen.colour} {seen.value}")
    doubts = tuple(doubt for doubt in seen.doubts if doubt not in settled)
    given = (DieDoubt.VALUE in settled, DieDoubt.COLOUR in settled)
    return Gathered(die, doubts, *given, seen.could_be)


def _parse_fix(setup: Setup, fix: str) -> tuple[int | None, str | None]:
    """A value, a colour or both. A taught colour's name may itself end in a number."""
    if find(fix, setup.colours) and not fix.strip().isdigit():
        return None, fix
    if not any(letter.isdigit() for letter in fix):
        return None, new_name("colour", fix)
    dice = parse_dice(fix)
    if len(dice) != 1:
        raise RuleError(f'The fix "{fix}" is not understood. Give a value, a colour or "blue 5".')
    return dice[0].value, dice[0].colour
