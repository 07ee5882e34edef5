"""A reading, its corrections and the typed dice, gathered into one list of dice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from dicelens.names import find
from dicelens.rules.core.dice import (
    MOST_DICE,
    RolledDie,
    check_face,
    faces_of,
    parse_dice,
    parse_name,
)
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count
from dicelens.table.answers import Answers
from dicelens.table.matching import fits
from dicelens.table.readable import SHAPES_SEEN
from dicelens.table.setup import Setup
from dicelens.table.stand_ins import stand_ins
from dicelens.vision.types import Die, DieDoubt, Marks, Reading

# Past this many ways for several doubts to fall together, asking is quicker than trying them.
MOST_TRIED = 400
_OF_VALUE = {DieDoubt.VALUE, DieDoubt.COCKED, DieDoubt.CUT_OFF}


@dataclass(frozen=True, slots=True)
class Gathering:
    """The dice of one throw: those seen and not dropped, in their order, and then the typed ones.

    `settled` holds, by a die's number, the kinds of doubt that the player has spoken to. `unread`
    counts the seen dice that have no value and may belong. `notes` are for the working.
    """

    dice: tuple[RolledDie, ...]
    seen: Sequence[Die]
    settled: Mapping[int, set[DieDoubt]]
    unread: int = 0
    notes: tuple[str, ...] = ()

    def doubts(self, die: RolledDie) -> list[DieDoubt]:
        """What is still in doubt about a die."""
        if die.number is None:
            return []
        return [d for d in self.seen[die.number - 1].doubts if d not in self.settled[die.number]]

    def is_given(self, die: RolledDie, what: DieDoubt) -> bool:
        """Whether the player, and not the picture, says its value or its colour."""
        return die.number is None or what in self.settled[die.number]

    def other_shapes(self, die: RolledDie) -> list[RolledDie]:
        """How a die reads as each other shape that it may have."""
        seen = self.seen[(die.number or 0) - 1]
        shapes = [(each.sides, each.value) for each in (seen, *seen.other_shapes)]
        if not seen.other_shapes or self.is_given(die, DieDoubt.VALUE):
            possible = [sides for sides, _ in shapes] if seen.other_shapes else SHAPES_SEEN
            shapes = [(sides, die.value) for sides in possible]
        return [
            replace(die, sides=sides, value=value)
            for sides, value in shapes
            if sides and sides != die.sides and value is not None and value in faces_of(sides)
        ]


def gather(setup: Setup, reading: Reading | None, answers: Answers) -> Gathering:
    """The dice as the picture and the player's answers give them."""
    seen = reading.all_dice if reading else ()
    for number in (*answers.drops, *(number for number, _ in answers.fixes)):
        if reading is None:
            raise RuleError("Only a die in a picture has a number to fix or drop. Type it anew.")
        if not 1 <= number <= len(seen):
            raise RuleError(
                f"There is no die {number}: the picture shows {dice_count(len(seen))}. "
                "Check its number, or add a missed die by typing it."
            )
    dice, settled, unread, shapes = [], {}, 0, setup.shapes
    for number, each in enumerate(seen, start=1):
        if number not in answers.drops:
            fixes = [to for fixed, to in answers.fixes if fixed == number]
            die, settled[number] = _corrected(setup, number, each, fixes)
            dice += [die] if die else []
            unsure = each.sides is None or DieDoubt.SIDES in each.doubts or bool(fixes)
            unread += die is None and (unsure or shapes is None or each.sides in shapes)
    typed = [setup.paint(die, die.colour) if die.colour else die for die in answers.dice]
    if len(dice) + len(typed) > MOST_DICE:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice. Type fewer.")
    gathering = Gathering(tuple(dice), seen, settled, unread)
    return _with_stated_shapes(setup, _with_typed(setup, gathering, typed))


def _with_typed(setup: Setup, gathering: Gathering, typed: list[RolledDie]) -> Gathering:
    """A typed die is one more, unless it stands for a numeral die in the picture."""
    doubts = {
        die.number: gathering.doubts(die)
        for die in gathering.dice
        if die.number and gathering.seen[die.number - 1].marks is not Marks.PIPS
    }
    standing, added = stand_ins(setup, gathering.dice, doubts, typed, gathering.unread)
    dice, settled, notes = [], dict(gathering.settled), []
    for die in gathering.dice:
        if die.number and (instead := standing.get(die.number)):
            settled[die.number] = set(DieDoubt) - (set() if instead.colour else {DieDoubt.COLOUR})
            if instead.value != die.value:
                notes.append(
                    f"Die {die.number} was read as {die}. The typed {instead.value} counts."
                )
                die = replace(die, value=instead.value, read_as=die.read_as or str(die))
            die = replace(die, colour=instead.colour or die.colour, role=instead.role or die.role)
        dice.append(die)
    unread = max(gathering.unread - len(added), 0)
    return Gathering((*dice, *added), gathering.seen, settled, unread, tuple(notes))


def _with_stated_shapes(setup: Setup, gathering: Gathering) -> Gathering:
    """Where a roll states its dice, doubtful shapes are taken as those that make them up."""
    ways = [
        [die, *gathering.other_shapes(die)] if DieDoubt.SIDES in gathering.doubts(die) else [die]
        for die in gathering.dice
    ]
    if setup.plan.count is None or not 1 < math.prod(map(len, ways)) <= MOST_TRIED:
        return gathering
    dice = next((each for each in product(*ways) if fits(setup, each)), gathering.dice)
    return replace(gathering, dice=dice)


def _corrected(
    setup: Setup, number: int, seen: Die, fixes: list[str]
) -> tuple[RolledDie | None, set[DieDoubt]]:
    """A die as the player says that it is, or None if it has no value; and what they spoke to."""
    value, colour, sides = None, None, None
    for fix in fixes:
        said = _parse_fix(setup, fix)
        value, colour, sides = (
            value if said[0] is None else said[0],
            said[1] or colour,
            said[2] or sides,
        )
    settled = {DieDoubt.MAYBE_NOT_A_DIE} if fixes else set()
    settled |= {DieDoubt.SIDES} if sides else set()
    settled |= {DieDoubt.COLOUR} if colour else set()
    sides = sides or seen.sides
    if value is None:
        value = next((each for each in seen.other_shapes if each.sides == sides), seen).value
        if value is None or sides is None or value not in faces_of(sides):
            return None, settled
    else:
        settled |= _OF_VALUE
        value = check_face(value, sides) if sides else value
    role = seen.colour and setup.role_of(seen.colour)
    die = RolledDie(value, seen.colour, role, sides or 6, number, any_shape=sides is None)
    die = setup.paint(die, colour) if colour else die
    if seen.value is not None and (die.value, die.colour, sides) != (
        seen.value,
        seen.colour,
        seen.sides,
    ):
        die = replace(die, read_as=str(RolledDie(seen.value, seen.colour, sides=seen.sides or 6)))
    return die, settled


def _parse_fix(setup: Setup, fix: str) -> tuple[int | None, str | None, int | None]:
    """A value, a colour and sides, or some of them. A taught colour's name may end in a number."""
    if find(fix, setup.colours) and not fix.strip().isdigit():
        return None, fix, None
    colour, sides = parse_name(fix)
    if not any(letter.isdigit() for letter in colour or ""):
        return None, colour, sides
    dice = parse_dice(fix)
    if len(dice) != 1:
        raise RuleError(
            f'The fix "{fix}" is not understood. Give a value, a colour, a shape or "blue d8 5".'
        )
    return dice[0].value, dice[0].colour, None if dice[0].any_shape else dice[0].sides
