"""The 2d6 Ability Check, a house rule for Dungeon Crawl Classics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar

from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import MOST_MODIFIER, Chain
from dicelens.rules.core.table_edits import CHAIN, NET
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import counted, pick

_CHAINS = {
    "standard": (2, 4, 6, 8, 10, 12, 20),
    "extended": (3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30),
}
_HEADLINES = {
    "full": "Full success",
    "partial": "Success with a complication",
    "failure": "Failure",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class AbilityCheck(Game):
    """The 2d6 Ability Check for Dungeon Crawl Classics: two dice and a modifier, for 7 or 10."""

    key: ClassVar[str] = "dcc"
    title: ClassVar[str] = "DCC Ability Check"
    example: ClassVar[str] = "--modifier 1 --raises 1 --dice 3,7"
    uses: ClassVar[tuple[str, ...]] = ("abilities",)

    modifier: Annotated[
        int,
        About("Added to the total.", -MOST_MODIFIER, MOST_MODIFIER, lasts="roller", everyday=True),
    ] = 0
    ability: Annotated[
        str | None,
        About(
            "An ability on the sheet, whose modifier is added.",
            suggest="abilities",
            lasts="roller",
            everyday=True,
        ),
    ] = None
    unskilled: Annotated[
        bool,
        About("The character is not proficient: one more Lower.", lasts="roller", everyday=True),
    ] = False
    raises: Annotated[
        int, About("Steps up the chain, for one die.", 0, 99, lasts="roller", everyday=True)
    ] = 0
    lowers: Annotated[
        int, About("Steps down the chain, for the other.", 0, 99, lasts="roller", everyday=True)
    ] = 0
    chain: Annotated[Chain | None, CHAIN] = None
    net: Annotated[bool | None, NET] = None

    def plan(self, at: Situation) -> Plan:
        name = self.chain or at.state.settings.chain
        chain, raises, lowers = _CHAINS[name], self.raises, self.lowers + self.unskilled
        steps = ["Not being proficient takes one Lower."] if self.unskilled else []
        nets = at.state.settings.net if self.net is None else self.net
        if nets and (cancelled := min(raises, lowers)):
            raises, lowers = raises - cancelled, lowers - cancelled
            steps.append(f"Raises and Lowers are netted: {cancelled} of each drop out.")
        low = chain[max(chain.index(6) - lowers, 0)]
        high = chain[min(chain.index(6) + raises, len(chain) - 1)]
        if raises or lowers:
            moves = f"{counted(lowers, 'Lower')} and {counted(raises, 'Raise')}"
            steps.append(f"{moves} on the {name} chain give d{low}+d{high}.")
        if self.ability:
            steps.append(f"{at.actor}'s modifier for {self.ability} is {self._from_sheet(at):+}.")
        pick_up = "Pick up two d6." if low == high else f"Pick up a d{low} and a d{high}."
        needs = (Need(None, sides=low), Need(None, sides=high))
        return Plan(pick_up, needs, tuple(steps), match="order")

    def odds(self, at: Situation) -> Odds:
        low, high = (need.sides for need in self.plan(at).needs)
        modifier = self.modifier + self._from_sheet(at)
        ways = Counter(
            _name(first + second + modifier)
            for first in range(1, low + 1)
            for second in range(1, high + 1)
        )
        chances = {name: Fraction(ways[name], low * high) for name in _HEADLINES}
        return Odds(chances, {"sides": [low, high]})

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        modifier = self.modifier + self._from_sheet(at)
        total = sum(die.value for die in dice) + modifier
        name = _name(total)
        shown = " and ".join(f"{die.value} on the d{die.sides}" for die in dice)
        steps = (
            *self.plan(at).steps,
            f"Rolled {shown}{f', with {modifier:+}' if modifier else ''}: {total} in all.",
            f"10 or more is full and 7 to 9 partial, so {total} is {name}.",
        )
        details = {"total": total, "sides": [die.sides for die in dice]}
        return Outcome(name, f"{_HEADLINES[name]}: {total}", steps, at.state, details)

    def _from_sheet(self, at: Situation) -> int:
        if self.ability is None:
            return 0
        if at.sheet is None:
            raise RuleError("An ability is read off a sheet. Name a character, or give a modifier.")
        abilities = at.sheet.abilities
        remedy = "" if abilities else "Set one with: dicelens character set NAME --ability luck=1"
        return abilities[pick("ability", self.ability, abilities, remedy)]


def _name(total: int) -> str:
    return "full" if total >= 10 else "partial" if total >= 7 else "failure"
