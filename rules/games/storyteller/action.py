"""D6 Storyteller's action roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, TypeVar, get_args

from dicelens.rules.core.dice import MOST_DICE, RolledDie, faces
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation, pool_plan
from dicelens.rules.core.odds import Odds, band, highest_die_odds, open_pool
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import Approach
from dicelens.rules.core.table_edits import LIFT_LIMITED, POSITION_DICE
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import counted, joined
from dicelens.rules.games.storyteller.conditions import (
    Share,
    clock_named,
    helper_named,
    refuse_if_out,
    share,
    tick,
)

Position = Literal["controlled", "risky", "desperate"]

_NAMES = ("full", "partial", "failure")
_COSTS = {"controlled": "a minor setback", "risky": "a real consequence"}
_COSTS |= {"desperate": "the worst case"}
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Storyteller(Game):
    """An action in D6 Storyteller: roll the approach's dice, and read the highest."""

    key: ClassVar[str] = "storyteller"
    title: ClassVar[str] = "D6 Storyteller"
    example: ClassVar[str] = "--pool 2 --position desperate --dice 5,2"
    uses: ClassVar[tuple[str, ...]] = ("approaches", "conditions", "clocks")

    approach: Annotated[Approach | None, About("The character's approach.", everyday=True)] = None
    position: Annotated[Position, About("What a failure costs.", everyday=True)] = "risky"
    effect: Annotated[
        Literal["limited", "standard", "great"], About("What a success achieves.", everyday=True)
    ] = "standard"
    pool: Annotated[
        int | None,
        About(
            "The approach's dice, where no sheet gives them.",
            1,
            MOST_DICE // 2,
            lasts="roller",
            everyday=True,
        ),
    ] = None
    assist: Annotated[
        str | None,
        About(
            "A character who adds their dice. Repeat it for each.",
            suggest="characters",
            lasts="roller",
            everyday=True,
            several="assists",
        ),
    ] = None
    assist_approach: Annotated[
        Approach | None,
        About(
            "The helpers' approach, or each one's: the same, if left out.",
            lasts="roller",
            label="Helper's approach",
            several="assist_approaches",
        ),
    ] = None
    assist_pool: Annotated[
        int | None,
        About(
            "Every helper's dice, or each one's, where no sheet gives them.",
            1,
            MOST_DICE // 4,
            lasts="roller",
            label="Helper's dice",
            several="assist_pools",
        ),
    ] = None
    clock: Annotated[
        str | None,
        About(
            "A clock linked to the roll. Repeat it for each.",
            suggest="clocks",
            everyday=True,
            several="clocks",
        ),
    ] = None
    position_dice: Annotated[bool | None, POSITION_DICE] = None
    lift_limited: Annotated[bool | None, LIFT_LIMITED] = None
    assists: Sequence[str] = ()
    assist_approaches: Sequence[Approach] = ()
    assist_pools: Sequence[int] = ()
    clocks: Sequence[str] = ()

    def plan(self, at: Situation) -> Plan:
        return self._build(at)[0]

    def odds(self, at: Situation) -> Odds:
        if (pool := self.plan(at).count) is None:
            raise open_pool(
                "Give the pool (--pool 3), or a character whose sheet states it. With a sheet, "
                "name the --approach too. Give a helper's dice (--assist-pool 2) if their sheet "
                "does not."
            )
        return highest_die_odds(_NAMES, pool)

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        return highest_die_odds(_NAMES, len(dice))

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        plan, position, helpers = self._build(at)
        values = [die.value for die in dice]
        name = _NAMES[band(max(values))]
        steps = [*plan.steps, f"Rolled {faces(dice)}.", f"The highest is {max(values)}: {name}."]
        effect = None if name == "failure" else self.effect
        if values.count(6) > 1:
            lifts = (
                at.state.settings.lift_limited if self.lift_limited is None else self.lift_limited
            )
            if effect == "limited" and not lifts:
                steps.append("The story limits the effect, so several sixes leave it limited.")
            else:
                effect = "great"
                steps.append("Several sixes give great effect.")
        if name == "failure":
            headline = f"Failure: {_COSTS[position]}"
            steps.append(f"From a {position} position, that costs {_COSTS[position]}.")
        else:
            headline = f"{name.capitalize()} success, {effect} effect"
        if name == "partial":
            steps.append(f"It works, with a consequence that fits a {position} position.")
        if helpers and name != "full":
            verb = "shares" if len(helpers) == 1 else "share"
            steps.append(f"For assisting, {joined(helpers)} {verb} the consequence.")
        ticks = int(name == "failure" or (name == "partial" and position == "desperate"))
        after, clocks = at.state, self._linked(at)
        for clock in clocks * ticks:
            after, words = tick(after, clock)
            steps.append(words)
        if ticks and not clocks:
            steps.append("A clock linked to this roll would move one step.")
        fired = sum(at.state.clocks[clock].left == 1 for clock in clocks * ticks)
        if fired:
            headline += "; the clock runs out" if fired == 1 else f"; {fired} clocks run out"
        details = {"effect": effect, "position": position, "clock_ticks": ticks, "fired": fired > 0}
        return Outcome(name, headline, tuple(steps), after, details)

    def _linked(self, at: Situation) -> list[str]:
        """The clocks named for this roll, and those still running that are linked to every one."""
        named = [clock_named(at.state, typed) for typed in self.clocks]
        always = [name for name, clock in at.state.clocks.items() if clock.linked and clock.left]
        return list(dict.fromkeys(named + always))

    def _lent(self, at: Situation) -> dict[str, Share]:
        """Each helper's part in the pool. Dice given with no name are those of unnamed helpers."""
        names = [helper_named(at.state, typed, at.actor) for typed in self.assists]
        if twice := [name for name in names if names.count(name) > 1]:
            raise RuleError(f"{twice[0]} is named twice as a helper. Name them once.")
        if self.assist_approaches and not names:
            raise RuleError("The helper's approach needs a helper. Name who assists.")
        names = names or [None] * len(self.assist_pools)
        approaches = _one_each(self.assist_approaches, len(names), "approaches")
        pools = _one_each(self.assist_pools, len(names), "pools")
        return {
            name or ("the helper" if len(names) == 1 else f"helper {n + 1}"): share(
                at.state, name, approaches[n] or self.approach, pools[n]
            )
            for n, name in enumerate(names)
        }

    def _build(self, at: Situation) -> tuple[Plan, str, list[str]]:
        """The plan, the position once conditions have told, and who helps."""
        refuse_if_out(at.state, at.actor, "act")
        self._linked(at)
        own, lent = share(at.state, at.actor, self.approach, self.pool), self._lent(at)
        steps = [step for part in (own, *lent.values()) for step in part.steps]

        positions: tuple[str, ...] = get_args(Position)
        position = positions[min(positions.index(self.position) + own.severe, len(positions) - 1)]
        if position != self.position:
            steps.append(f"Severe harm worsens the position from {self.position} to {position}.")
        adjusts = (
            at.state.settings.position_dice if self.position_dice is None else self.position_dice
        )
        extra = 1 - positions.index(position) if adjusts else 0
        if extra:
            steps.append(f"A {position} position {'adds a' if extra > 0 else 'costs one'} die.")

        helping = [Need(name, part.dice) for name, part in lent.items() if part.dice]
        if own.dice is None or len(helping) < len(lent):
            needs = []
        elif helping:
            needs = [Need(at.actor or "you", own.dice + extra), *helping]
        else:
            needs = [Need(at.actor, max(own.dice + extra, 1))]
        if sum(need.count for need in needs) > MOST_DICE:
            raise RuleError(f"A roll holds at most {MOST_DICE} dice. Give smaller pools.")
        helpers = None if lent and not self.assists else tuple(lent)
        return pool_plan(needs, steps, helpers), position, list(lent)


def _one_each(given: Sequence[_T], helpers: int, what: str) -> Sequence[_T | None]:
    if len(given) < 2:
        return [next(iter(given), None)] * helpers
    if len(given) != helpers:
        raise RuleError(
            f"There are {len(given)} {what} for {counted(helpers, 'helper')}. "
            "Give one for them all, or one for each in their order."
        )
    return given
