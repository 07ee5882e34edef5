"""One roll: what was asked for, its dice, and all that the player has said about them."""

import math
import os
from dataclasses import dataclass, field, replace
from typing import Self

from dicelens.rules.core.dice import RolledDie, parse_dice, shape
from dicelens.rules.core.errors import RuleError
from dicelens.table.answers import Answers
from dicelens.table.handfuls import Handfuls
from dicelens.table.request import Request
from dicelens.table.shot import Shot
from dicelens.table.turn import Turn
from dicelens.vision.types import Die

# A die is the one that an answer was about if it lies within this many edges of where that did.
_SAME_PLACE = 0.25


def new_stamp() -> str:
    """Names one state of one roll, so that a tap on an outdated page is not taken for a new one."""
    return os.urandom(6).hex()


@dataclass(frozen=True, slots=True)
class Roll:
    """Its dice are numbered from 1: those in the picture, and then the typed ones.

    `handfuls` are the throws behind a camera's shot. `entry` is the roll in the log. A correction
    `replaces` the entry of the roll as it was, which stands until the correction is stored.
    A `refused` roll was finished, but the log could not be written.
    """

    request: Request
    shot: Shot | None = None
    answers: Answers = field(default_factory=Answers)
    handfuls: Handfuls | None = None
    entry: int | None = None
    replaces: int | None = None
    refused: bool = False
    stamp: str = field(default_factory=new_stamp)

    @property
    def latest_shot(self) -> Shot | None:
        """Its picture, unless dice were thrown again since that was taken."""
        return self.shot if self.shot and self.shot.throw == len(self.answers.rethrows) else None

    @property
    def seen(self) -> tuple[Die, ...]:
        """The dice in the picture."""
        return shot.reading.all_dice if (shot := self.latest_shot) else ()

    @property
    def typed(self) -> tuple[RolledDie, ...]:
        """The dice that are not in the picture."""
        return self.answers.dice

    @property
    def has_dice(self) -> bool:
        """Whether it has a picture, typed dice, or those of an earlier throw."""
        return bool(self.shot or self.typed or self.answers.rethrows)

    @property
    def is_photo(self) -> bool:
        """Whether its picture is a still one, to which no throw can add."""
        return (shot := self.latest_shot) is not None and shot.by == "photo"

    def is_replaced_by(self, later: "Roll") -> bool:
        """Whether a handful took the place of all its dice. Only a first throw can be replaced."""
        if self.answers.rethrows or self.handfuls is None or later.handfuls is None:
            return False
        return self.handfuls.is_replaced_by(later.handfuls)

    def answered(self, answers: Answers) -> Self:
        """With these answers in the place of all that was said."""
        return replace(self, answers=answers)

    def pictured(self, shot: Shot) -> Self:
        """With a picture of its latest throw."""
        return replace(self, shot=replace(shot, throw=len(self.answers.rethrows)))

    def add(self, dice: str) -> Self:
        """With typed dice. One who adds to dice that are on show means further ones."""
        return self._with_typed([*self.typed, *parse_dice(dice, missed=bool(self.seen))])

    def fix(
        self, number: int, value: int | None, colour: str | None, sides: int | None = None
    ) -> Self:
        """With a die's value, colour or sides as the player gives it. A removed die comes back."""
        if (index := self._typed_index(number)) is not None:
            typed = list(self.typed)
            die = replace(typed[index], colour=colour or typed[index].colour)
            die = die if value is None else replace(die, value=value)
            typed[index] = replace(die, sides=sides, any_shape=False) if sides else die
            return self._with_typed(typed)
        answers = replace(self.answers, drops=tuple(n for n in self.answers.drops if n != number))
        for said in (sides and shape(sides), value, colour):
            if said not in (None, ""):
                answers = answers.fix(number, str(said))
        return self._with_dice(answers)

    def drop(self, number: int) -> Self:
        """Without one die."""
        if (index := self._typed_index(number)) is not None:
            return self._with_typed([die for at, die in enumerate(self.typed) if at != index])
        return self._with_dice(self.answers.drop(number))

    def with_handful(self, handfuls: Handfuls, shot: Shot) -> Self:
        """After a further throw. What was said holds only of dice that lie where they lay."""
        dice = shot.reading.all_dice
        lying = {
            number
            for number, (then, now) in enumerate(zip(self.seen, dice, strict=False), 1)
            if math.dist((then.x, then.y), (now.x, now.y)) < _SAME_PLACE * then.size
            and (then.sides, then.value) == (now.sides, now.value)
        }
        fixes = tuple(fix for fix in self.answers.fixes if fix[0] in lying)
        drops = tuple(number for number in self.answers.drops if number in lying)
        # What was accepted of a throw that is closed stays so.
        accepted = self.answers.accepted if self.answers.rethrows and not self.seen else ()
        answers = replace(self.answers, fixes=fixes, drops=drops, accepted=accepted, choices=())
        return replace(self, handfuls=handfuls, answers=answers).pictured(shot)

    def carried_over(self, turn: Turn) -> Self:
        """With its sure dice as typed ones, if more are wanted.

        A camera that has started again takes them for spare dice, so they must count without it.
        """
        if not turn.short or self.answers.rethrows:
            return self
        sure = [replace(die, missed=True) for die in turn.dice if not die.doubted]
        return replace(self, shot=None, answers=Answers())._with_typed(sure)

    def _typed_index(self, number: int) -> int | None:
        index = number - 1 - len(self.seen)
        if number < 1 or index >= len(self.typed):
            raise RuleError(f"This roll has no die {number}. Check its number.")
        return index if index >= 0 else None

    def _with_typed(self, dice: list[RolledDie]) -> Self:
        return self._with_dice(replace(self.answers, typed=tuple(die.typed for die in dice)))

    def _with_dice(self, answers: Answers) -> Self:
        """Other dice offer other choices, so those made so far are void."""
        return replace(self, answers=replace(answers, choices=()))
