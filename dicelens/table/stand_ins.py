"""Which typed dice stand for numeral dice in the picture, so that no die counts twice."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from dicelens.rules.core.dice import RolledDie, faces_of
from dicelens.rules.core.errors import RuleError
from dicelens.table.matching import fits, listed, match, numbers
from dicelens.table.question import Question
from dicelens.table.readable import unreadable
from dicelens.table.setup import Setup
from dicelens.vision.types import DieDoubt


@dataclass(frozen=True, slots=True)
class StandIns:
    """The typed dice that are `standing` for seen ones, by those dice's numbers, and the rest.

    One of which that cannot be told is among the `added`, with a question.
    """

    standing: Mapping[int, RolledDie]
    added: Sequence[RolledDie]
    questions: tuple[Question, ...] = ()


def stand_ins(
    setup: Setup,
    seen: Sequence[RolledDie],
    numerals: Mapping[int, Sequence[DieDoubt]],
    typed: Sequence[RolledDie],
    unread: int,
) -> StandIns:
    """Pair typed dice with seen ones. `numerals` holds the doubts about each numeral die.

    A typed die stands for one that it fits and that shows its value. If none does, it is one of
    the `unread` dice; failing that, it corrects the one that it fits.
    """
    if not numerals or not typed:
        return StandIns({}, typed)
    if all(die.any_shape for die in typed) and len(typed) <= unreadable([setup]):
        return StandIns({}, typed)
    free = {die.number or 0: die for die in match(setup, seen).used if die.number in numerals}
    standing, rest = _agreeing(typed, free, numerals)
    pips = [die for die in seen if die.number not in numerals]
    if rest and setup.plan.count is not None and fits(setup, [*pips, *typed]):
        # Every numeral die was typed, so each takes the shape and the role of its place.
        hand = match(setup, [*pips, *typed])
        placed = [die for die in (*hand.used, *hand.aside) if die.number is None]
        standing, rest = _agreeing(placed, free, numerals)
    added: list[RolledDie] = []
    questions = []
    for place, die in enumerate(rest):
        left = [each for number, each in free.items() if number not in standing and not die.missed]
        fitted = [each for each in left if _is_like(die, each) and _has_colour(die, each)]
        if len(added) < unread and _has_room(setup, [*seen, *added, die]):
            added.append(die)
            continue
        if len(fitted) > (to_come := len(rest) - place):
            doubted = [each for each in fitted if DieDoubt.VALUE in numerals[each.number or 0]]
            fitted = doubted or fitted
        if 0 < len(fitted) <= to_come:
            standing[fitted[0].number or 0] = die
            continue
        added.append(die)
        # Where colours mean nothing, the player's name for one may well not be ours.
        twins = [each for each in left if _is_like(die, each) and each.value == die.value]
        if maybe := fitted or [each for each in twins if not (die.role or each.role)]:
            questions.append(_which(die, maybe, place))
    return StandIns(standing, added, tuple(questions))


def _agreeing(
    typed: Sequence[RolledDie],
    free: Mapping[int, RolledDie],
    numerals: Mapping[int, Sequence[DieDoubt]],
) -> tuple[dict[int, RolledDie], list[RolledDie]]:
    """The typed dice that repeat a seen one, by its number, and the rest in their order.

    Those that say most choose first, so that a bare 4 does not take the die of a `red=4`.
    """
    chosen: dict[int, int] = {}
    order = sorted(range(len(typed)), key=lambda n: (not typed[n].colour, typed[n].any_shape))
    for misnamed in (False, True):
        for index in order:
            die = typed[index]
            alike = (
                number
                for number, each in free.items()
                if number not in chosen and _is_like(die, each) and _face(die, each) == each.value
                if (DieDoubt.COLOUR in numerals[number] if misnamed else _has_colour(die, each))
            )
            if not die.missed and index not in chosen.values() and (number := next(alike, None)):
                chosen[number] = index
    standing = {n: replace(typed[index], value=free[n].value) for n, index in chosen.items()}
    return standing, [die for index, die in enumerate(typed) if index not in chosen.values()]


def _face(typed: RolledDie, numeral: RolledDie) -> int:
    return 10 if (typed.value, numeral.sides) == (0, 10) else typed.value


def _is_like(typed: RolledDie, numeral: RolledDie) -> bool:
    has_shape = typed.any_shape or typed.sides == numeral.sides
    return has_shape and _face(typed, numeral) in faces_of(numeral.sides)


def _has_colour(typed: RolledDie, numeral: RolledDie) -> bool:
    if numeral.colour in (None, typed.colour):
        return True
    return typed.role == numeral.role if typed.role and numeral.role else typed.colour is None


def _has_room(setup: Setup, dice: Sequence[RolledDie]) -> bool:
    with suppress(RuleError):
        return all(q.kind not in ("too-many", "doubled") for q in match(setup, dice).questions)
    return False


def _which(typed: RolledDie, maybe: Sequence[RolledDie], place: int) -> Question:
    text = (
        f"The typed {typed} may be {'one of ' * (len(maybe) > 1)}{listed(maybe)}. "
        f"If so, correct that die. If it is one more, {as_missed(typed)}."
    )
    return Question("typed", text, numbers(maybe), about=f"{place}:{typed.typed}")


def as_missed(typed: RolledDie) -> str:
    """How to say that a typed die stands for none in the picture."""
    return f'type it as "{replace(typed, missed=True).typed}"'
