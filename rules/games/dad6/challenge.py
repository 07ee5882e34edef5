"""Do Anything D6: the pool, and what it rolls. What is done with the boons is in `boons`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, ClassVar

from dicelens.rules.core.dice import MOST_DICE, RolledDie, faces
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation, pool_plan
from dicelens.rules.core.odds import Odds, open_pool
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import MOST_BOONS, MOST_LEVEL
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import counted, joined
from dicelens.rules.games.dad6.banes import bane_named
from dicelens.rules.games.dad6.boons import Stakes, after_failure, after_success

DICE_PER_TRADE = 8
_VERDICTS = ("Almost!", "Close!", "A miss!", "Lookout!", "DUCK!")


@dataclass(frozen=True, slots=True, kw_only=True)
class DoAnything(Game):
    """A challenge in Do Anything D6: each die that shows 6 or more is a boon."""

    key: ClassVar[str] = "dad6"
    title: ClassVar[str] = "Do Anything D6"
    example: ClassVar[str] = "--level 1 --tools 1 --dice 6,3,2,6"
    uses: ClassVar[tuple[str, ...]] = ("level", "boons", "banes")

    difficulty: Annotated[int, About("Boons that the challenge needs.", 1, 100, everyday=True)] = 1
    level: Annotated[
        int | None,
        About(
            "3 dice at level 1, and one more a level.", 1, MOST_LEVEL, lasts="roller", everyday=True
        ),
    ] = None
    tools: Annotated[
        int | None, About("Tools: a die each.", 0, 100, lasts="roller", everyday=True)
    ] = None
    helpers: Annotated[
        int | None, About("Helpers: a die each.", 0, 100, lasts="roller", everyday=True)
    ] = None
    advantages: Annotated[
        int | None, About("Advantages around: a die each.", 0, 100, everyday=True)
    ] = None
    time: Annotated[
        float | None,
        About(
            "Time spent, as a multiple: a die for each doubling.",
            1,
            10**9,
            label="Time spent (times)",
        ),
    ] = None
    extra: Annotated[
        int | None, About("Further dice that the referee grants.", 0, 100, lasts="roller")
    ] = None
    pool: Annotated[
        int | None, About("The whole pool, in place of its sources.", 1, MOST_DICE, lasts="roller")
    ] = None
    trade: Annotated[
        int,
        About("Boons to take for 8 dice each, before the roll.", 0, MOST_DICE // 8, lasts="roll"),
    ] = 0
    modifier: Annotated[int, About("Added to every die.", -20, 20)] = 0
    boons: Annotated[
        int | None,
        About(
            "Boons in hand: the character's, if left out.",
            0,
            MOST_BOONS,
            lasts="roll",
            label="Boons in hand",
        ),
    ] = None
    min_time: Annotated[
        float,
        About(
            "The least multiple that excess boons can cut the time to.",
            0.001,
            10**9,
            label="Least time",
        ),
    ] = 1.0
    all_or_nothing: Annotated[bool, About("The referee sells no boons.")] = False
    prize: Annotated[str | None, About("What success wins.")] = None
    bane: Annotated[
        Sequence[str],
        About(
            "A bane that failure may bring: any, if left out.",
            suggest="banes",
            label="Possible banes",
        ),
    ] = ()

    def plan(self, at: Situation) -> Plan:
        needs, steps = self._sources(at), []
        pool = sum(need.count for need in needs)
        if len(needs) > 1:
            steps.append(f"The pool is {pool}: {joined(f'{n.count} for {n.role}' for n in needs)}.")
        if self.trade:
            traded = self.trade * DICE_PER_TRADE
            if needs and traded > pool:
                raise RuleError(
                    f"Trading for {counted(self.trade, 'boon')} takes {traded} dice, and the pool "
                    f"has {pool}. Trade for at most {pool // DICE_PER_TRADE}."
                )
            steps.append(f"{traded} dice are traded for {counted(self.trade, 'boon')}.")
            needs = [Need(None, pool - traded)] if needs else []
        if in_hand := self._in_hand(at):
            steps.append(f"In hand from before: {counted(in_hand, 'boon')}.")
        if agreed := self._stakes(at).banes:
            steps.append(f"Failure may bring: {joined(agreed, 'or')}.")
        if at.state.banes:
            in_play = ", ".join(f"{name} ({n})" for name, n in at.state.banes.items())
            steps.append(f"Banes in play: {in_play}.")
        if not needs:
            return Plan("Pick up your pool, which is 3 dice at level 1.", steps=tuple(steps))
        return pool_plan(needs, steps, helpers=None if self.helpers else ())

    def odds(self, at: Situation) -> Odds:
        # With no pool stated, the odds are those of a beginner's three dice.
        return self._odds(sum(need.count for need in self._sources(at)) or 3, at)

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        return self._odds(len(dice) + self.trade * DICE_PER_TRADE, at)

    def _odds(self, pool: int, at: Situation) -> Odds:
        trades = range(pool // DICE_PER_TRADE + 1)
        if self.trade not in trades:
            raise open_pool("Give the pool (--pool 10), or the --level that it comes from.")
        wanted, good_faces = self.difficulty - self._in_hand(at), min(max(self.modifier + 1, 0), 6)
        rolled = {trade: pool - trade * DICE_PER_TRADE for trade in trades}
        chance = {t: _at_least(wanted - t, rolled[t], good_faces) for t in trades}
        shown = {0, 1, self.trade, max(trades, key=chance.__getitem__)} if len(trades) > 1 else ()
        compare = {f"trade {t}, roll {rolled[t]}": chance[t] for t in sorted(shown)}
        chances = {"success": chance[self.trade], "failure": 1 - chance[self.trade]}
        return Odds(chances, {"pool": rolled[self.trade]}, compare)

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        won = [die for die in dice if die.value + self.modifier >= 6]
        fresh = len(won) + self.trade
        boons = fresh + self._in_hand(at)
        earned_by = sorted(die.role for die in won if die.role)
        steps = list(self.plan(at).steps)
        if dice:
            modifier = f", each at {self.modifier:+}" if self.modifier else ""
            whose = f", earned by {joined(dict.fromkeys(earned_by))}" if earned_by else ""
            steps.append(f"Rolled {faces(dice)}{modifier}: {counted(len(won), 'boon')}{whose}.")
        steps.append(f"That makes {counted(boons, 'boon')}, against {self.difficulty} needed.")
        excess = max(boons - self.difficulty, 0)
        details = {"boons": boons, "excess": excess, "margin": None, "verdict": None}
        # Boons rolled forward last for one challenge, whatever comes of it.
        after = at.state.with_sheet(at.actor, boons=0)
        rolled = Outcome("success", "", tuple(steps), after, details | {"earned_by": earned_by})
        if boons >= self.difficulty:
            return after_success(rolled, self._stakes(at), excess, fresh)
        misses = [die.value + self.modifier for die in dice if die.value + self.modifier < 6]
        margin = 6 - max(misses, default=5)
        verdict = _VERDICTS[min(margin, len(_VERDICTS)) - 1]
        closest = f"The closest die fell {margin} short" if misses else "No die fell short"
        failed = rolled.then(
            f"{closest}: {verdict}",
            name="failure",
            headline=f"Failure: {verdict}",
            details={**rolled.details, "margin": margin, "verdict": verdict},
        )
        return after_failure(failed, self._stakes(at), self.difficulty - boons)

    def _sources(self, at: Situation) -> list[Need]:
        """The pool before any trade, by source. It is empty where nothing states it."""
        doublings = None if self.time is None else int(self.time).bit_length() - 1
        bonuses = {
            "tools": self.tools,
            "helpers": self.helpers,
            "advantages": self.advantages,
            "time": doublings,
            "extra": self.extra,
        }
        if self.pool is not None:
            if self.level is not None or any(bonuses[name] for name in bonuses if name != "time"):
                raise RuleError("The pool is given both whole and by its sources. Keep one.")
            return [Need(None, self.pool)]
        level = self.level or (at.sheet.level if at.sheet else None)
        if level is None and all(count is None for count in bonuses.values()):
            return []
        own = Need("level", (level or 1) + 2)
        return [own, *(Need(name, count) for name, count in bonuses.items() if count)]

    def _in_hand(self, at: Situation) -> int:
        if self.boons is not None:
            return self.boons
        return at.sheet.boons if at.sheet else 0

    def _stakes(self, at: Situation) -> Stakes:
        banes = tuple(dict.fromkeys(bane_named(typed, at.state) for typed in self.bane))
        time = self.time or 1.0
        return Stakes(at.actor, self.prize, banes, time, self.min_time, not self.all_or_nothing)


def _at_least(wanted: int, pool: int, good_faces: int) -> Fraction:
    too_few = sum(
        math.comb(pool, boons) * good_faces**boons * (6 - good_faces) ** (pool - boons)
        for boons in range(min(wanted, pool + 1))
    )
    return 1 - Fraction(too_few, 6**pool)
