"""The plain roll, which logs whatever was thrown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from dicelens.rules.core.dice import RolledDie, faces_of, shape
from dicelens.rules.core.game import Game, Plan, Situation
from dicelens.rules.core.odds import Odds, open_pool
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.games.custom.own_game import ROLLED


@dataclass(frozen=True, slots=True)
class PlainRoll(Game):
    """Add up whatever was thrown, in all and by colour."""

    key: ClassVar[str] = "plain"
    title: ClassVar[str] = "Plain roll"
    example: ClassVar[str] = "--dice red=4,red=2,d20=15"

    def plan(self, at: Situation) -> Plan:
        return Plan("Pick up any dice.", match="any")

    def odds(self, at: Situation) -> Odds:
        raise open_pool("Name them: dicelens odds dice 2d6")

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        mean = sum(Fraction(sum(faces_of(die.sides)), len(faces_of(die.sides))) for die in dice)
        return Odds({ROLLED: Fraction(1)}, {"mean": mean})

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        groups: dict[str | None, list[RolledDie]] = defaultdict(list)
        for die in dice:
            groups[die.colour].append(die)
        sums = {colour: sum(die.value for die in group) for colour, group in groups.items()}
        steps = tuple(
            f"{colour or 'Rolled'} {', '.join(map(_shown, group))}: {sums[colour]}."
            for colour, group in groups.items()
        )
        total = sum(sums.values())
        by_colour = {colour: number for colour, number in sums.items() if colour}
        details = {"total": total, "by_colour": by_colour}
        return Outcome(ROLLED, f"{total} in all", steps, at.state, details)


def _shown(die: RolledDie) -> str:
    return str(die.value) if die.sides == 6 else f"{die.value} on a {shape(die.sides)}"
