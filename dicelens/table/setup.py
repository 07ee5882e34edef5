"""A roll before the throw: its game and terms, who makes it, and what the colours stand for."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.names import find, fold, near_miss, unknown
from dicelens.rules.core.bindings import Bindings
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.elements import ELEMENT_NAMES
from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.core.game import Game, Plan, Situation
from dicelens.rules.core.odds import Odds


@dataclass(frozen=True, slots=True)
class Setup:
    """Everything agreed before the dice are thrown.

    `palette` holds the names that a seen die may have. With `only`, just the dice of those colours
    or pools count. `beside` are other characters who throw at the same time. `replaces` is the
    log's entry that this roll corrects.
    """

    game: Game
    at: Situation
    plan: Plan
    bindings: Bindings
    palette: tuple[str, ...]
    only: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    replaces: int | None = None

    @property
    def odds(self) -> Odds | None:
        """The exact odds, or None where they cannot be given."""
        with suppress(NoOdds):
            return self.game.odds(self.at)
        return None

    @property
    def by_colour(self) -> bool:
        """Whether the roll takes one die for each of some colours, and sets the rest aside."""
        return self.plan.match in ("element", "colour")

    @property
    def roles(self) -> tuple[str, ...]:
        """The colours or sources that the plan names."""
        return tuple(need.role for need in self.plan.needs if need.role)

    @property
    def colours(self) -> tuple[str, ...]:
        """Every colour's name that means something in this roll."""
        wanted = self.roles if self.plan.match == "colour" else ()
        named = (
            *self.palette,
            *DEFAULT_COLOURS,
            *self.bindings.elements,
            *self.bindings.pools,
            *wanted,
        )
        return tuple(dict.fromkeys(named))

    @property
    def one_each(self) -> tuple[str, ...]:
        """The colours that the throw should hold exactly once, which helps to name close ones."""
        if not self.by_colour:
            return ()
        groups = ([c for c in self.palette if self.role_of(c) == role] for role in self.roles)
        return tuple(group[0] for group in groups if len(group) == 1)

    def stated_odds(self) -> Odds:
        """The odds, with the dice to pick up among their details. It may raise `NoOdds`."""
        odds = self.game.odds(self.at)
        plan = {"pick_up": self.plan.pick_up, "steps": list(self.plan.steps)}
        return replace(odds, details={**odds.details, **plan})

    def role_of(self, colour: str) -> str | None:
        """What a die of this colour is in this roll."""
        pool, element = self.bindings.pool(colour), self.bindings.element(colour)
        if self.plan.match == "element":
            return element
        if self.plan.match == "colour":
            found = (find(name, self.roles) for name in (colour, pool, element) if name)
            return next(filter(None, found), None)
        return pool and self._source(pool)

    def paint(self, die: RolledDie, typed: str) -> RolledDie:
        """The die under a name that a player typed: a colour, or else an element or an owner."""
        if colour := find(typed, self.colours):
            return replace(die, colour=colour, role=self.role_of(colour))
        if self.plan.match == "element":
            roles = ELEMENT_NAMES
        else:
            owners = () if self.by_colour else self._owners()
            roles = {name: self._source(name) for name in owners}
        if role := find(typed, roles):
            return replace(die, colour=None, role=roles[role])
        if self.by_colour or near_miss(typed, (*self.colours, *roles)):
            raise RuleError(unknown("colour", typed, (*self.colours, *roles)))
        return replace(die, colour=fold(typed), role=None)

    def owner_of(self, die: RolledDie) -> str | None:
        """The pool or character that a die is bound to."""
        if die.colour:
            return self.bindings.pool(die.colour)
        return None if self.by_colour else die.role

    def is_anothers(self, die: RolledDie) -> bool:
        """Whether a die belongs to some other roll, though it lies in the same throw."""
        owner = self.owner_of(die)
        names = [name for name in (die.colour, owner) if name]
        if self.only and names:
            return not any(find(name, self.only) for name in names)
        if owner in self.beside:
            return True
        if self.by_colour or self.at.actor is None or self.plan.helpers is None:
            return False
        return owner in self.at.state.characters and owner not in (
            self.at.actor,
            *self.plan.helpers,
        )

    def to_json(self) -> dict[str, Any]:
        """What to pick up, why, and the odds."""
        odds = self.odds
        return {
            "game": self.game.key,
            "terms": self.game.to_json(),
            "actor": self.at.actor,
            "pick_up": self.plan.pick_up,
            "count": self.plan.count,
            "needs": [
                {"role": n.role, "count": n.count, "sides": n.sides} for n in self.plan.needs
            ],
            "steps": list(self.plan.steps),
            "odds": odds and odds.to_json(),
        }

    def _owners(self) -> tuple[str, ...]:
        return (*self.roles, *self.at.state.characters, *self.bindings.pools.values())

    def _source(self, pool: str) -> str:
        """The plan's own name for a pool, so that `helper` finds `helpers` and `the helper`."""
        found = (find(name, self.roles) for name in (pool, f"{pool}s", f"the {pool}"))
        return next(filter(None, found), pool)


def agree(
    game: Game, at: Situation, dice_set: DiceSet | None, bind: Iterable[tuple[str, str]]
) -> Setup:
    """A roll's set-up. `bind` comes before the campaign's bindings, and those before the set's."""
    state = at.state
    bindings = (
        Bindings()
        .bind(dice_set.bindings.items() if dice_set else (), state.characters)
        .bind(state.elements.items())
        .bind([*state.pools.items(), *bind], state.characters)
    )
    palette = dice_set.colours if dice_set else DEFAULT_COLOURS
    return Setup(game, at, game.plan(at), bindings, palette)
