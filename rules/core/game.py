"""The protocol of a game: given its terms, which dice, what odds, and what they come to."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol

from dicelens.names import find
from dicelens.rules.core.dice import MOST_DICE, RolledDie
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.state import Character, State
from dicelens.rules.core.terms import Form, terms_of
from dicelens.rules.core.words import dice_count, joined
from dicelens.rules.games.glasspunk.spells import Spell


@dataclass(frozen=True, slots=True)
class Prompt:
    """What one colour of an oracle asks, and the answer for each face."""

    question: str
    answers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OracleSheet:
    """An oracle's prompts, by colour."""

    name: str
    prompts: Mapping[str, Prompt]
    text: str = ""


class Library(Protocol):
    """The players' spellbooks and oracles, wherever they are kept."""

    def spells(self) -> Sequence[Spell]: ...

    def oracle(self, name: str) -> OracleSheet: ...


@dataclass(frozen=True, slots=True)
class Situation:
    """What a roll is made in. `actor` is a key of `state.characters`, or None for nobody's roll."""

    state: State
    library: Library
    actor: str | None = None

    @property
    def sheet(self) -> Character | None:
        """The actor's sheet."""
        return None if self.actor is None else self.state.characters[self.actor]


@dataclass(frozen=True, slots=True)
class Need:
    """Some dice of one kind that a roll calls for: of a colour, or from one source of a pool."""

    role: str | None
    count: int = 1
    sides: int = 6


@dataclass(frozen=True, slots=True)
class Plan:
    """The dice that a roll calls for, and the working that led there.

    `match` says how dice are given their places. In a `pool` every die counts, and with no `needs`
    any number up to `most` will do. By `element` and by `colour` each need takes the one die of
    its role. In `order` each need takes the next die, and may have other sides than six.
    `helpers` are the other characters whose dice belong in it; None admits anyone's.
    """

    pick_up: str
    needs: tuple[Need, ...] = ()
    steps: tuple[str, ...] = ()
    match: Literal["pool", "element", "colour", "order"] = "pool"
    most: int = MOST_DICE
    helpers: tuple[str, ...] | None = ()

    @property
    def count(self) -> int | None:
        """How many dice are expected, where anything states it."""
        return sum(need.count for need in self.needs) if self.needs else None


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
    """

    example: ClassVar[str]
    own_command: ClassVar[bool] = False
    uses: ClassVar[tuple[str, ...]] = ()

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

    @abstractmethod
    def plan(self, at: Situation) -> Plan:
        """Which dice to pick up. Terms that the situation forbids are refused here."""

    @abstractmethod
    def odds(self, at: Situation) -> Odds | None:
        """The exact odds, or None where nothing states the size of the pool."""

    @abstractmethod
    def resolve(self, dice: Sequence[RolledDie], at: Situation) -> Outcome:
        """What dice that fit the plan come to. Unless they are a pool, they follow its `needs`."""
