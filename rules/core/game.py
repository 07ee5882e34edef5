"""The protocol of a game: given its terms, which dice, what odds, and what they come to."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from dicelens.names import find
from dicelens.rules.core.dice import MOST_DICE, RolledDie, shape
from dicelens.rules.core.library import Library
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import Character, State
from dicelens.rules.core.terms import Form, Term, terms_of
from dicelens.rules.core.words import dice_count, joined


@dataclass(frozen=True, slots=True)
class Situation:
    """What a roll is made in. `actor` is a key of `state.characters`, or None for nobody's roll.

    `colours` holds the player's own names for the dice of each role in the plan. `pushed` counts
    how often the roll has been pushed.
    """

    state: State
    library: Library
    actor: str | None = None
    colours: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    pushed: int = 0

    def called(self, colour: str) -> str:
        """The player's name for the die that the rules call `colour`."""
        return next(iter(self.colours.get(colour, ())), colour)

    def any_of(self, role: str) -> str:
        """Every name of the dice that will do for a role: `red or orange`."""
        return joined(self.colours.get(role) or [role], "or")

    def wanted(self, need: "Need") -> str:
        """A sorted pool's dice: `3 red dice for attack`."""
        colours = joined(self.colours.get(need.role or "") or need.colours, "or")
        noun = shape(need.sides) if need.sides != 6 else "die" if need.count == 1 else "dice"
        words = ("any number of" if need.open else str(need.count or "no"), colours, noun)
        return f"{' '.join(filter(None, words))} for {need.role}"

    @property
    def sheet(self) -> Character | None:
        """The actor's sheet."""
        return None if self.actor is None else self.state.characters[self.actor]


@dataclass(frozen=True, slots=True)
class Need:
    """Some dice of one kind that a roll calls for: of a colour, or from one source of a pool.

    An `open` need takes as many as are thrown, and has a `count` of 0. Where dice are `sorted`, a
    need takes those of its `colours`, or of any colour if it names none.
    """

    role: str | None
    count: int = 1
    sides: int = 6
    colours: tuple[str, ...] = ()
    open: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """The dice that a roll calls for, and the working that led there.

    `match` says how dice are given their places. In a `pool` every d6 counts, and with no `needs`
    any number up to `most` will do; `any` is the same for dice of every shape. By `element` and by
    `colour` each need takes the one die of its role. In `order` each need takes the next dice of
    its shape. A `sorted` die goes to the first need that fits its colour and shape.
    `helpers` are the other characters whose dice belong in it; None admits anyone's.
    """

    pick_up: str
    needs: tuple[Need, ...] = ()
    steps: tuple[str, ...] = ()
    match: Literal["pool", "any", "element", "colour", "order", "sorted"] = "pool"
    most: int = MOST_DICE
    helpers: tuple[str, ...] | None = ()

    @property
    def count(self) -> int | None:
        """How many dice are expected, where anything states it."""
        stated = self.needs and not any(need.open for need in self.needs)
        return sum(need.count for need in self.needs) if stated else None


def pool_plan(
    needs: Sequence[Need], steps: Sequence[str] = (), helpers: tuple[str, ...] | None = ()
) -> Plan:
    """The plan for a pool of d6 from some sources. With no `needs`, its size is left open."""
    total = sum(need.count for need in needs)
    pick_up = f"Pick up {dice_count(total)}" if total else "Pick up no dice"
    if len(needs) > 1:
        pick_up += ": " + joined(f"{need.count} for {need.role}" for need in needs)
    pick_up = f"{pick_up}." if needs else "Pick up your pool of dice."
    return Plan(pick_up, tuple(needs), tuple(steps), helpers=helpers)


@dataclass(frozen=True, slots=True)
class Game(Form, ABC):
    """One kind of roll, holding the terms agreed for it.

    `example` is a command line for it, under `dicelens roll` unless it has its `own_command`.
    `uses` names the fields of `Character` and `State` that it plays with, for a page to show.
    A `pushable` game may offer an option that throws dice again.
    """

    example: ClassVar[str]
    own_command: ClassVar[bool] = False
    pushable: ClassVar[bool] = False
    uses: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def suggestions(cls, at: Situation) -> Mapping[str, Iterable[str]]:
        """The lists that terms may `suggest` and that only this game knows how to make."""
        return {}

    @classmethod
    def title_with(cls, terms: Mapping[str, Any]) -> str:
        """What a roll with these terms, as typed, is called."""
        return cls.title

    @classmethod
    def terms_meant_by(cls, typed: str, at: Situation) -> dict[str, Any] | None:
        """The terms, if a word that names no game stands for this one with them: `2d6`."""
        return None

    @classmethod
    def terms_changed(cls, terms: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """Some terms, as typed, once the player has changed a few."""
        return {**terms, **changes}

    @classmethod
    def terms_for_next_roll(cls, terms: Mapping[str, Any]) -> dict[str, Any]:
        """Those of some terms, as typed, that stay agreed once a roll has been made with them."""
        return cls._without(terms, ("roll",))

    @classmethod
    def terms_for_next_roller(cls, terms: Mapping[str, Any]) -> dict[str, Any]:
        """Those of some terms, as typed, that stay agreed when another character takes the dice."""
        return cls._without(terms, ("roll", "roller"))

    @classmethod
    def _without(cls, terms: Mapping[str, Any], spans: tuple[str, ...]) -> dict[str, Any]:
        lapsed = [term.name for term in terms_of(cls) if term.about.lasts in spans]
        return {name: value for name, value in terms.items() if not find(name, lapsed)}

    def own_terms(self, at: Situation) -> tuple[Term, ...]:
        """Further terms that depend on those agreed, as a game file's do, for a page to offer."""
        return ()

    @abstractmethod
    def plan(self, at: Situation) -> Plan:
        """Which dice to pick up. Terms that the situation forbids are refused here."""

    @abstractmethod
    def odds(self, at: Situation) -> Odds:
        """The exact odds. `NoOdds` says why there are none, as where nothing states the pool."""

    def odds_of(self, dice: Sequence[RolledDie], at: Situation) -> Odds:
        """The odds that these dice had before they were thrown, whatever pool was stated."""
        return self.odds(at)

    @abstractmethod
    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        """What dice that fit the plan come to. Unless they are a pool, they follow its `needs`."""
