"""D6 Storyteller's action roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, get_args

from dicelens.rules.core.dice import MOST_DICE, RolledDie, faces
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation, pool_plan
from dicelens.rules.core.odds import Odds, band, highest_die
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import Approach
from dicelens.rules.core.terms import About
from dicelens.rules.games.storyteller.conditions import (
    clock_named,
    helper_named,
    refuse_if_out,
    share,
    tick,
)

Position = Literal["controlled", "risky", "desperate"]

POSITION_DICE = About(
    "Add a die when controlled, and take one away when desperate.",
    label="Position changes the pool",
)
LIFT_LIMITED = About(
    "Several sixes lift even a limited effect to great.", label="Sixes lift a limited effect"
)
_NAMES = ("full", "partial", "failure")
_COSTS = {"controlled": "a minor setback", "risky": "a real consequence"}
_COSTS |= {"desperate": "the worst case"}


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
            "A character who adds their dice.", suggest="characters", lasts="roller", everyday=True
        ),
    ] = None
    assist_approach: Annotated[
        Approach | None,
        About(
            "The helper's approach: the same, if left out.",
            lasts="roller",
            label="Helper's approach",
        ),
    ] = None
    assist_pool: Annotated[
        int | None,
        About(
            "The helper's dice, where no sheet gives them.",
            1,
            MOST_DICE // 4,
            lasts="roller",
            label="Helper's dice",
        ),
    ] = None
    clock: Annotated[
        str | None, About("The clock linked to the roll.", suggest="clocks", everyday=True)
    ] = None
    position_dice: Annotated[bool | None, POSITION_DICE] = None
    lift_limited: Annotated[bool | None, LIFT_LIMITED] = None

    def plan(self, at: Situation) -> Plan:
        return self._build(at)[0]

    def odds(self, at: Situation) -> Odds | None:
        if (pool := self.plan(at).count) is None:
            return None
        return Odds(dict(zip(_NAMES, highest_die(pool), strict=True)), {"pool": pool})

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        plan, position, helper = self._build(at)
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
        if helper and name != "full":
            steps.append(f"For assisting, {helper} shares the consequence.")
        ticks = int(name == "failure" or (name == "partial" and position == "desperate"))
        after, fired = at.state, False
        if ticks and self.clock:
            clock = clock_named(at.state, self.clock)
            after, words = tick(at.state, clock)
            fired = at.state.clocks[clock].left == 1
            steps.append(words)
        elif ticks:
            steps.append("A clock linked to this roll would move one step.")
        details = {"effect": effect, "position": position, "clock_ticks": ticks, "fired": fired}
        return Outcome(
            name, headline + "; the clock runs out" * fired, tuple(steps), after, details
        )

    def _build(self, at: Situation) -> tuple[Plan, str, str | None]:
        """The plan, the position once conditions have told, and who helps."""
        refuse_if_out(at.state, at.actor, "act")
        if self.clock:
            clock_named(at.state, self.clock)
        named = helper_named(at.state, self.assist, at.actor)
        helper = named or ("the helper" if self.assist_pool else None)
        if self.assist_approach and not named:
            raise RuleError("The helper's approach needs a helper. Name who assists.")
        own = share(at.state, at.actor, self.approach, self.pool)
        lent = share(at.state, named, self.assist_approach or self.approach, self.assist_pool)
        steps, dice = [*own.steps, *lent.steps], own.dice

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

        if dice is None or (helper and lent.dice is None):
            needs = []
        elif lent.dice is None:
            needs = [Need(at.actor, max(dice + extra, 1))]
        else:
            needs = [Need(at.actor or "you", dice + extra), Need(helper, lent.dice)]
        helpers = (named,) if named else None if helper else ()
        return pool_plan(needs, steps, helpers), position, helper
