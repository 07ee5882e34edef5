"""Which typed dice stand for numeral dice in the picture, so that no die counts twice."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from dicelens.rules.core.dice import RolledDie, faces_of
from dicelens.rules.core.errors import RuleError
from dicelens.table.matching import fits, listed, match
from dicelens.table.readable import unreadable
from dicelens.table.setup import Setup
from dicelens.vision.types import DieDoubt


def stand_ins(
    setup: Setup,
    seen: Sequence[RolledDie],
    numerals: Mapping[int, Sequence[DieDoubt]],
    typed: Sequence[RolledDie],
    unread: int,
) -> tuple[dict[int, RolledDie], list[RolledDie]]:
    """The typed dice that stand for seen ones, by those dice's numbers; and the rest.

    `numerals` holds the doubts about each numeral die. A typed die stands for one that it fits and
    that shows its value. If none does, it is an `unread` die or one that the roll lacks; failing
    that, it corrects one.
    """
    if not numerals or not typed:
        return {}, list(typed)
    if all(die.any_shape for die in typed) and len(typed) <= unreadable([setup]):
        return {}, list(typed)
    pips = [die for die in seen if die.number not in numerals]
    if setup.plan.count is not None and fits(setup, [*pips, *typed]):
        # Every numeral die was typed, so each takes the shape and the role of its place.
        hand = match(setup, [*pips, *typed])
        typed = [die for die in (*hand.used, *hand.aside) if die.number is None]
    free = {die.number or 0: die for die in match(setup, seen).used if die.number in numerals}

    def fitted(die: RolledDie) -> list[int]:
        return [n for n, numeral in free.items() if _may_be(die, numeral, numerals[n])]

    added: list[RolledDie] = []
    standing, differing = {}, []
    for die in typed:
        if number := next((n for n in fitted(die) if free[n].value == die.value), None):
            standing[number] = die
            del free[number]
        else:
            differing.append(die)
    for place, die in enumerate(differing):
        candidates = fitted(die)
        is_missed = setup.plan.count is not None or len(added) < unread
        if not candidates or (is_missed and _has_room(setup, [*seen, *added, die])):
            added.append(die)
            continue
        if len(candidates) > len(differing) - place:
            candidates = [n for n in candidates if DieDoubt.VALUE in numerals[n]] or candidates
        if len(candidates) > len(differing) - place:
            raise RuleError(
                f"The typed {die} could stand for any of {listed([free[n] for n in candidates])}. "
                f"Correct the one that was misread ({candidates[0]}={die.value}), or to add a "
                "missed die, state the pool or type all the numeral dice."
            )
        standing[candidates[0]] = die
        del free[candidates[0]]
    return standing, added


def _may_be(typed: RolledDie, numeral: RolledDie, doubts: Sequence[DieDoubt]) -> bool:
    if typed.value not in faces_of(numeral.sides):
        return False
    if not typed.any_shape and typed.sides != numeral.sides:
        return False
    if numeral.colour in (None, typed.colour) or DieDoubt.COLOUR in doubts:
        return True
    return typed.role == numeral.role if typed.role and numeral.role else typed.colour is None


def _has_room(setup: Setup, dice: Sequence[RolledDie]) -> bool:
    with suppress(RuleError):
        return all(q.kind not in ("too-many", "doubled") for q in match(setup, dice).questions)
    return False
