"""D6 Storyteller's recovery roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from dicelens.rules.core.dice import MOST_DICE, RolledDie, faces
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation, pool_plan
from dicelens.rules.core.odds import Odds, band, highest_die_odds, open_pool
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import Severity, put
from dicelens.rules.core.terms import About
from dicelens.rules.core.words import joined, pick
from dicelens.rules.games.storyteller.conditions import helper_named, refuse_if_out, share

_NAMES = ("cleared", "cleared-at-a-cost", "worsened")
_WORSE: dict[Severity, Severity] = {"minor": "moderate", "moderate": "severe", "severe": "out"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Recovery(Game):
    """Treat one condition in D6 Storyteller, with one's own Mind or a helper's Presence."""

    key: ClassVar[str] = "recovery"
    title: ClassVar[str] = "D6 Storyteller recovery"
    example: ClassVar[str] = "--pool 2 --dice 5,2"
    uses: ClassVar[tuple[str, ...]] = ("approaches", "conditions", "clocks")

    condition: Annotated[
        str | None,
        About(
            "The condition to treat, if there are several.", suggest="conditions", lasts="roller"
        ),
    ] = None
    helper: Annotated[
        str | None,
        About("A character who treats it, with Presence.", suggest="characters", lasts="roller"),
    ] = None
    pool: Annotated[
        int | None,
        About(
            "The dice of Mind or Presence, where no sheet gives them.", 1, MOST_DICE, lasts="roller"
        ),
    ] = None

    def plan(self, at: Situation) -> Plan:
        helper = helper_named(at.state, self.helper, at.actor)
        if helper is None:
            refuse_if_out(at.state, at.actor, "recover alone")
        self._treated(at)
        part = share(at.state, helper or at.actor, "Presence" if helper else "Mind", self.pool)
        needs = [] if part.dice is None else [Need(helper or at.actor, part.dice)]
        return pool_plan(needs, part.steps, (helper,) if helper else ())

    def odds(self, at: Situation) -> Odds:
        if (pool := self.plan(at).count) is None:
            raise open_pool("Give the pool (--pool 3), or a character whose sheet states it.")
        return highest_die_odds(_NAMES, pool)

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        return highest_die_odds(_NAMES, len(dice))

    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        highest = max(die.value for die in dice)
        name, treated = _NAMES[band(highest)], self._treated(at)
        news = "worsened by one level" if name == "worsened" else name.replace("-", " ")
        after = at.state
        if at.sheet and treated:
            condition, left = at.sheet.conditions[treated], None
            if name == "worsened":
                left = replace(condition, level=_WORSE.get(condition.level, "out"))
                news = "no better" if left == condition else f"worsened to {left.level}"
            after = after.with_sheet(at.actor, conditions=put(at.sheet.conditions, treated, left))
        steps = (
            *self.plan(at).steps,
            f"Rolled {faces(dice)}.",
            f"The highest is {highest}: {news}.",
        )
        headline = f"{treated or 'The condition'} is {news}"
        return Outcome(name, headline, steps, after, {"condition": treated})

    def _treated(self, at: Situation) -> str | None:
        if at.sheet is None:
            return self.condition
        names = list(at.sheet.conditions)
        if not names:
            raise RuleError(
                f"{at.actor} has no condition to treat. "
                "Record one with: dicelens condition set CHARACTER NAME"
            )
        if self.condition is None and len(names) > 1:
            raise RuleError(f"Recovery treats one condition. Name {joined(names, 'or')}.")
        return pick("condition", self.condition or names[0], names)
