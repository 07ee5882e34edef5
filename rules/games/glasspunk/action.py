"""Glasspunk's action roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, ClassVar

from dicelens.rules.core.dice import RolledDie, faces
from dicelens.rules.core.game import Game, Need, Plan, Situation, pool_plan
from dicelens.rules.core.odds import Odds, band, highest_die, open_pool
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.terms import About

_MOST = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionRoll(Game):
    """Glasspunk's action roll: one to six dice, one for each advantage, and read the highest."""

    key: ClassVar[str] = "glasspunk"
    title: ClassVar[str] = "Glasspunk action"
    example: ClassVar[str] = "--pool 3 --dice 6,2,4"
    uses: ClassVar[tuple[str, ...]] = ("magic", "max_magic", "inventory", "scene")

    pool: Annotated[
        int | None, About("Dice to roll, one for each advantage.", 1, _MOST, lasts="roller")
    ] = None

    def plan(self, at: Situation) -> Plan:
        if self.pool is None:
            return Plan("Pick up one to six dice, one for each advantage.", most=_MOST)
        return replace(pool_plan([Need(None, self.pool)]), most=_MOST)

    def odds(self, at: Situation) -> Odds:
        if self.pool is None:
            raise open_pool("Give the pool: --pool 3.")
        six, mixed, bad = highest_die(self.pool)
        good = self.pool * Fraction(1, 6) * Fraction(5, 6) ** (self.pool - 1)
        chances = {"critical": six - good, "good": good, "mixed": mixed, "bad": bad}
        return Odds(chances, {"pool": self.pool})

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        return replace(self, pool=len(dice)).odds(at)

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        values = [die.value for die in dice]
        if (sixes := values.count(6)) > 1:
            name, why = "critical", f"There are {sixes} sixes"
        else:
            name, why = ("good", "mixed", "bad")[band(max(values))], f"The highest is {max(values)}"
        steps = (f"Rolled {faces(dice)}.", f"{why}: {name}.")
        return Outcome(name, f"A {name} result", steps, at.state)
