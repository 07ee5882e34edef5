"""What the players have agreed for the next roll, as they typed it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from dicelens.errors import DicelensError
from dicelens.table.setup import Setup
from dicelens.table.table import Table

# Terms that use something up. Left standing, they would spend it again with the next throw.
_FOR_ONE_ROLL = ("supply", "boons", "trade")


@dataclass(frozen=True, slots=True)
class Intent:
    """The arguments of `Table.prepare`, and a note for the log. They need not be valid yet."""

    game: str
    terms: Mapping[str, Any] = field(default_factory=dict)
    actor: str | None = None
    bind: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    note: str = ""

    def prepare(self, table: Table) -> Setup:
        """The roll on the campaign as it now stands."""
        return table.prepare(
            self.game, self.terms, actor=self.actor, bind=self.bind, only=self.only
        )

    def expected(self, table: Table) -> tuple[int | None, tuple[str, ...]]:
        """How many dice a camera could read, and which colours once each, if the terms say."""
        try:
            setup = self.prepare(table)
        except DicelensError:
            return None, ()
        needs = setup.plan.needs
        return sum(n.count for n in needs if n.sides == 6) if needs else None, setup.one_each

    def after_a_roll(self) -> Self:
        """What stays agreed for the roll after this one."""
        terms = {name: value for name, value in self.terms.items() if name not in _FOR_ONE_ROLL}
        return replace(self, terms=terms, note="")


def first_terms(table: Table, game: str) -> dict[str, Any]:
    """Terms with which a game can be played at once: the first spell, say."""
    (form,) = (form for form in table.forms()["games"] if form["name"] == game)
    required = (term for term in form["terms"] if term["preset"] and term["suggestions"])
    return {term["name"]: term["suggestions"][0] for term in required}
