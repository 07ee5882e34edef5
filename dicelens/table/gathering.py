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
    shape,
)
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import dice_count
from dicelens.table.answers import Answers
from dicelens.table.matching import fits
from dicelens.table.question import Question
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
    numbers the seen dice that have no value and may belong, and `standing` holds the typed dice
    that stand for seen ones. The roll's stated dice have settled the shapes of the `shaped`.
    `notes` are for the working.
    """

    dice: tuple[RolledDie, ...]
    seen: Sequence[Die]
    settled: Mapping[int, set[DieDoubt]]
    unread: tuple[int, ...] = ()
    standing: tuple[RolledDie, ...] = ()
    shaped: frozenset[int] = frozenset()
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()

    def doubts(self, die: RolledDie) -> list[DieDoubt]:
        """What is still in doubt about a die. Its shape comes first, since the rest hangs on it."""
        if die.number is None:
            return []
        seen = self.seen[die.number - 1]
        doubts = [*seen.doubts, *[DieDoubt.VALUE] * _is_unsure_as(seen, die.sides)]
        settled = self.settled[die.number] | (
            {DieDoubt.SIDES} if die.number in self.shaped else set()
        )
        doubts = [doubt for doubt in dict.fromkeys(doubts) if doubt not in settled]
        return sorted(doubts, key=lambda doubt: doubt is not DieDoubt.SIDES)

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
    dice, settled, unread, questions, shapes = [], {}, [], [], setup.shapes
    for number, each in enumerate(seen, start=1):
        if number in answers.drops:
            continue
        said = _said(setup, [to for fixed, to in answers.fixes if fixed == number])
        die, settled[number] = _corrected(setup, number, each, said), said.settles
        if die:
            dice.append(die)
        elif said.sides is None:
            unread.append(number)
        elif shapes is None or said.sides in shapes:
            text = f"Die {number} is a {shape(said.sides)}. What does it show?"
            questions.append(Question(DieDoubt.VALUE.value, text, (number,), False, str(number)))
    typed = [setup.paint(die, die.colour) if die.colour else die for die in answers.dice]
    if len(dice) + len(typed) > MOST_DICE:
        remedy = "Type fewer." if typed else "Show fewer, or mark a tray around some."
        raise RuleError(f"A roll holds at most {MOST_DICE} dice. {remedy}")
    gathering = Gathering(tuple(dice), seen, settled, tuple(unread), questions=tuple(questions))
    # A typed die may stand for one whose shape is first to be settled.
    if typed and not any(die.missed for die in typed):
        gathering = _with_stated_shapes(setup, gathering)
    return _with_stated_shapes(setup, _with_typed(setup, gathering, typed))


def _with_typed(setup: Setup, gathering: Gathering, typed: list[RolledDie]) -> Gathering:
    """A typed die is one more, unless it stands for a numeral die in the picture."""
    doubts = {
        die.number: gathering.doubts(die)
        for die in gathering.dice
        if die.number and gathering.seen[die.number - 1].marks is not Marks.PIPS
    }
    found = stand_ins(setup, gathering.dice, doubts, typed, len(gathering.unread))
    dice, settled, notes = [], dict(gathering.settled), list(gathering.notes)
    for die in gathering.dice:
        if die.number and (instead := found.standing.get(die.number)):
            settled[die.number] = set(DieDoubt) - (set() if instead.colour else {DieDoubt.COLOUR})
            typed_as = replace(
                die,
                value=check_face(instead.value, die.sides),
                colour=instead.colour or die.colour,
                role=instead.role or die.role,
            )
            if typed_as.value != die.value:
                notes.append(
                    f"Die {die.number} was read as {die}. The typed {typed_as.face} counts."
                )
            read_as = die.read_as or (str(die) if str(typed_as) != str(die) else None)
            die = replace(typed_as, read_as=read_as)
        dice.append(die)
    return replace(
        gathering,
        dice=(*dice, *found.added),
        settled=settled,
        unread=gathering.unread[len(found.added) :],
        standing=tuple(found.standing.values()),
        notes=tuple(notes),
        questions=(*gathering.questions, *found.questions),
    )


def _with_stated_shapes(setup: Setup, gathering: Gathering) -> Gathering:
    """Where a roll states its dice, doubtful shapes are taken as those that make them up."""
    ways = [
        [die, *gathering.other_shapes(die)] if DieDoubt.SIDES in gathering.doubts(die) else [die]
        for die in gathering.dice
    ]
    if setup.plan.count is None or not 1 < math.prod(map(len, ways)) <= MOST_TRIED:
        return gathering
    if not (fitting := [dice for dice in product(*ways) if fits(setup, dice)]):
        return gathering
    shaped, notes = set(gathering.shaped), list(gathering.notes)
    for (was, *others), (die, *rivals) in zip(ways, zip(*fitting, strict=True), strict=True):
        if others and die.number and all(rival == die for rival in rivals):
            shaped.add(die.number)
            if die != was:
                notes.append(f"Die {die.number} is taken for the {shape(die.sides)} of this roll.")
    return replace(gathering, dice=fitting[0], shaped=frozenset(shaped), notes=tuple(notes))


def _is_unsure_as(seen: Die, sides: int) -> bool:
    """Whether a die's value comes into doubt if it has another shape than it was given."""
    if seen.sides in (None, sides):
        return False
    if rival := next((each for each in seen.other_shapes if each.sides == sides), None):
        return DieDoubt.VALUE in rival.doubts
    # On a die with no 9, a 9 is read as a 6.
    return seen.value == 6 and (seen.sides or 0) < 9 <= sides


@dataclass(frozen=True, slots=True)
class _Said:
    """What a player has said of one die."""

    value: int | None = None
    colour: str | None = None
    sides: int | None = None

    @property
    def settles(self) -> set[DieDoubt]:
        settled = set() if self == _Said() else {DieDoubt.MAYBE_NOT_A_DIE}
        settled |= {DieDoubt.SIDES} if self.sides else set()
        settled |= {DieDoubt.COLOUR} if self.colour else set()
        return settled if self.value is None else settled | _OF_VALUE


def _said(setup: Setup, fixes: Sequence[str]) -> _Said:
    """A later fix holds over an earlier one, and a new shape voids a value that it cannot show."""
    said = _Said()
    for fix in fixes:
        value, colour, sides = _parse_fix(setup, fix)
        if value is None and not (sides and said.value and said.value not in faces_of(sides)):
            value = said.value
        said = _Said(value, colour or said.colour, sides or said.sides)
    return said


def _corrected(setup: Setup, number: int, seen: Die, said: _Said) -> RolledDie | None:
    """A die as the player says that it is, or None if it has no value."""
    value, sides = said.value, said.sides or seen.sides
    if value is None:
        readings = (seen, *seen.other_shapes)
        value = next((each for each in readings if each.sides == sides), seen).value
        if value is None or sides is None or value not in faces_of(sides):
            return None
    elif sides is not None:
        if said.sides is None:
            shapes = (sides, *(each.sides for each in seen.other_shapes))
            sides = next((each for each in shapes if each and value in faces_of(each)), sides)
        remedy = (
            f'If die {number} is no {shape(sides)}, give its shape too, as in "{number}=d20 17".'
        )
        value = check_face(value, sides, "" if seen.marks is Marks.PIPS else remedy)
    role = seen.colour and setup.role_of(seen.colour)
    marks = seen.marks.value if seen.marks else None
    die = RolledDie(
        value, seen.colour, role, sides or 6, number, any_shape=sides is None, marks=marks
    )
    die = setup.paint(die, said.colour) if said.colour else die
    if seen.value is None:
        return replace(die, read_as="not read")
    as_read = RolledDie(seen.value, seen.colour, sides=seen.sides or 6)
    return die if str(die) == str(as_read) else replace(die, read_as=str(as_read))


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
