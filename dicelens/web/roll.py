"""The roll on show: its dice, and all that the players have said about them."""

import math
import secrets
from dataclasses import dataclass, field, replace
from typing import Self

from dicelens.rules.core.dice import RolledDie, parse_dice
from dicelens.table.answers import Answers
from dicelens.table.table import Table
from dicelens.table.turn import Turn
from dicelens.web.errors import PageError
from dicelens.web.intent import Intent
from dicelens.web.pictures import Shot


def new_stamp() -> str:
    """Names one state of one roll, so that a tap on an outdated page is not taken for a new one."""
    return secrets.token_hex(6)


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll is open until the log has it as `entry`.

    Its dice are numbered from 1: those in the picture, and then the typed ones.
    """

    intent: Intent
    shot: Shot | None = None
    answers: Answers = field(default_factory=Answers)
    entry: int | None = None
    stamp: str = field(default_factory=new_stamp)

    @property
    def typed(self) -> tuple[RolledDie, ...]:
        """The dice that are not in the picture."""
        return parse_dice(",".join(self.answers.typed))

    @property
    def next_game(self) -> str | None:
        """The game that must follow: a die thrown for a bane is no new challenge."""
        if self.intent.game == "dad6" and self.answers.choices[-1:] == ("roll",):
            return "bane"
        return "dad6" if self.intent.game == "bane" else None

    def play(self, table: Table) -> Turn:
        """What the roll comes to."""
        setup, shot = self.intent.prepare(table), self.shot
        if shot is None:
            return table.play(setup, None, self.answers)
        return table.play(setup, shot.reading, self.answers, seen_by=shot.by, digest=shot.digest)

    def add(self, dice: str) -> Self:
        """With typed dice."""
        return self._with_typed([*self.typed, *parse_dice(dice)])

    def fix(self, number: int, value: int | None, colour: str | None) -> Self:
        """With one die's value or colour as the player gives it. A removed die comes back."""
        if (index := self._typed_index(number)) is not None:
            typed = list(self.typed)
            typed[index] = RolledDie(value or typed[index].value, colour or typed[index].colour)
            return self._with_typed(typed)
        answers = replace(self.answers, drops=tuple(n for n in self.answers.drops if n != number))
        for said in (value, colour):
            if said:
                answers = answers.fix(number, said)
        return self._with_dice(answers)

    def drop(self, number: int) -> Self:
        """Without one die."""
        if (index := self._typed_index(number)) is not None:
            return self._with_typed([die for at, die in enumerate(self.typed) if at != index])
        return self._with_dice(self.answers.drop(number))

    def rethrown(self, shot: Shot) -> Self:
        """After a further handful. What was said holds only of dice that lie where they lay."""
        before = self.shot.reading.dice if self.shot else ()
        lying = {
            number
            for number, (then, now) in enumerate(zip(before, shot.reading.dice, strict=False), 1)
            if math.dist((then.x, then.y), (now.x, now.y)) < then.size / 4
            and then.value == now.value
        }
        fixes = tuple(fix for fix in self.answers.fixes if fix[0] in lying)
        drops = tuple(number for number in self.answers.drops if number in lying)
        return replace(self, shot=shot, answers=Answers(fixes, drops, self.answers.typed))

    def carried_over(self, table: Table) -> Self:
        """With its sure dice as typed ones, if more are wanted.

        A camera that has started again takes them for spare dice, so they must count without it.
        """
        turn = self.play(table)
        if not turn.short:
            return self
        sure = [die for die in turn.dice if not die.doubted]
        return replace(self, shot=None, answers=Answers())._with_typed(sure)

    def _typed_index(self, number: int) -> int | None:
        index = number - 1 - (len(self.shot.reading.dice) if self.shot else 0)
        if number < 1 or index >= len(self.typed):
            raise PageError(f"This roll has no die {number}. Check its number.")
        return index if index >= 0 else None

    def _with_typed(self, dice: list[RolledDie]) -> Self:
        typed = (f"{die.colour}={die.value}" if die.colour else str(die.value) for die in dice)
        return self._with_dice(replace(self.answers, typed=tuple(typed)))

    def _with_dice(self, answers: Answers) -> Self:
        """Other dice offer other choices, so those made so far are void."""
        return replace(self, answers=replace(answers, choices=()))
