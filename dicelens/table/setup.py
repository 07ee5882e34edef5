"""A roll before the throw: its game and terms, who makes it, and what the colours stand for."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.names import find, fold, near_miss, unknown
from dicelens.rules.core.bindings import Bindings, refuse_misspelt_elements
from dicelens.rules.core.dice import RolledDie
from dicelens.rules.core.elements import ELEMENT_NAMES, ELEMENTS
from dicelens.rules.core.errors import NoOdds, RuleError
from dicelens.rules.core.game import Game, Need, Plan, Situation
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
        needs = () if self.plan.match == "order" else self.plan.needs
        return tuple(need.role for need in needs if need.role)

    @property
    def shapes(self) -> frozenset[int] | None:
        """The sides of the dice that the roll uses, or None if it uses any."""
        if self.plan.match == "any":
            return None
        return frozenset(need.sides for need in self.plan.needs) or frozenset([6])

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
            *(colour for need in self.plan.needs for colour in need.colours),
        )
        return tuple(dict.fromkeys(named))

    @property
    def one_each(self) -> tuple[str, ...]:
        """The colours that the throw should hold exactly once, which helps to name close ones."""
        once = (need for need in self.plan.needs if need.count == 1)
        groups = (self.colours_for(need, self.palette) for need in once)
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

    def colours_for(self, need: Need, among: Iterable[str]) -> tuple[str, ...]:
        """Those of some colours whose dice go to a need that is told by its colour."""
        if self.by_colour:
            return tuple(colour for colour in among if self.role_of(colour) == need.role)
        named = among if need.colours else ()
        return tuple(
            colour for colour in named if need in self.pools_for(RolledDie(1, colour, number=1))
        )

    def pools_for(self, die: RolledDie) -> list[Need]:
        """Where a sorted die would go, for each shape that it might have, in the plan's order.

        A binding comes before the die's own colour, and that before the element it stands for in
        a spell. Pools of any colour come last.
        """
        needs, owner = self.plan.needs, self.owner_of(die)
        colours = [owner, die.colour, die.colour and self.bindings.element(die.colour)]
        if owner and find(owner, self.colours):
            colours = [owner]
        typed = die.colour if die.number is None else None  # it may be meant as a pool's name
        fitting = [
            *(need for need in needs if owner and find(owner, [need.role or ""])),
            *(need for each in colours if each for need in needs if find(each, need.colours)),
            *(need for need in needs if typed and find(typed, [need.role or ""])),
            *(need for need in needs if not need.colours),
        ]
        if die.colour is None and die.role in self.roles:
            fitting = fitting[:1]
        best = {need.sides: need for need in reversed(fitting)}
        return [need for need in needs if best.get(need.sides) is need]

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
            mistake = unknown("colour", typed, (*self.colours, *roles))
            raise RuleError(f"{mistake} A colour of your own must first be taught or bound.")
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
        if die.colour and any(find(die.colour, need.colours) for need in self.plan.needs):
            return False  # the game asks for this colour, whoever lends the die
        return owner in self.at.state.characters and owner not in (
            self.at.actor,
            *self.plan.helpers,
        )

    def to_json(self) -> dict[str, Any]:
        """What to pick up, why, and the odds."""
        try:
            odds, no_odds = self.game.odds(self.at).to_json(), None
        except NoOdds as why:
            odds, no_odds = None, str(why)
        return {
            "game": self.game.key,
            "terms": self.game.to_json(),
            "own_terms": [
                each.to_json() | {"suggestions": []} for each in self.game.own_terms(self.at)
            ],
            "actor": self.at.actor,
            "pick_up": self.plan.pick_up,
            "count": self.plan.count,
            "needs": [
                {"role": need.role, "count": need.count, "sides": need.sides, "open": need.open}
                | {"colours": list(self.at.colours.get(need.role or "") or need.colours)}
                for need in self.plan.needs
            ],
            "steps": list(self.plan.steps),
            "odds": odds,
            "no_odds": no_odds,
        }

    def _owners(self) -> tuple[str, ...]:
        return (*self.roles, *self.at.state.characters, *self.bindings.pools.values())

    def _source(self, pool: str) -> str:
        """The plan's own name for a pool, so that `helper` finds `helpers` and `the helper`."""
        found = (find(name, self.roles) for name in (pool, f"{pool}s", f"the {pool}"))
        return next(filter(None, found), pool)


def in_own_words(at: Situation, dice_set: DiceSet | None) -> Situation:
    """With the player's names for the dice of each element, by the set and the campaign."""
    bindings = Bindings().bind(dice_set.bindings.items() if dice_set else (), at.state.characters)
    bindings = bindings.bind(at.state.elements.items())
    palette = dice_set.colours if dice_set else DEFAULT_COLOURS
    names = {each: tuple(c for c in palette if bindings.element(c) == each) for each in ELEMENTS}
    return replace(at, colours=names)


def agree(
    game: Game, at: Situation, dice_set: DiceSet | None, bind: Iterable[tuple[str, str]]
) -> Setup:
    """A roll's set-up. `bind` comes before the campaign's bindings, and those before the set's."""
    state, plan, bind = at.state, game.plan(in_own_words(at, dice_set)), list(bind)
    owners = list(state.characters)
    if plan.match == "sorted":
        owners += [name for need in plan.needs for name in (need.role or "", *need.colours)]
    elif plan.match == "element":
        refuse_misspelt_elements(bind, owners)
    bindings = (
        Bindings()
        .bind(dice_set.bindings.items() if dice_set else (), owners)
        .bind(state.elements.items())
        .bind([*state.pools.items(), *bind], owners)
    )
    setup = Setup(game, at, plan, bindings, dice_set.colours if dice_set else DEFAULT_COLOURS)
    owned = (*setup.palette, *bindings.elements, *bindings.pools) if dice_set else setup.colours
    names = {n.role: setup.colours_for(n, dict.fromkeys(owned)) for n in plan.needs if n.role}
    if not any(names.values()):
        return setup
    # The plan says which dice are wanted, and then says it again in the player's own words.
    at = replace(at, colours=names)
    return replace(setup, at=at, plan=game.plan(at))
