"""A game as its file states it, and what it makes of some dice."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicelens.names import find
from dicelens.rules.games.custom.formula import Formula, Operation, evaluate

PUSHED = "pushed"
PLACEHOLDER = re.compile(r"\{\s*([^\W\d][\w -]*?)\s*\}")


@dataclass(frozen=True, slots=True)
class Pool:
    """The dice of some `colours`, or of any. `dice` says how many, and is None for any number."""

    colours: tuple[str, ...]
    sides: int
    dice: Formula | None
    keep: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Case:
    """One of the outcomes. The last has no `when`."""

    name: str
    when: Formula | None
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    """A table's text for the numbers from `low` to `high`."""

    low: int
    high: int
    text: str


@dataclass(frozen=True, slots=True)
class LookUp:
    """A table, and the formula that picks its row."""

    name: str
    on: Formula
    rows: tuple[Row, ...]

    def row(self, number: int) -> Row | None:
        """The row for a number, if there is one."""
        return next((row for row in self.rows if row.low <= number <= row.high), None)


@dataclass(frozen=True, slots=True)
class GameFile:
    """A checked game. `carry` gives some terms' numbers for the campaign's next roll of it."""

    name: str
    text: str
    pushes: int
    terms: Mapping[str, int]
    pools: Mapping[str, Pool]
    values: Mapping[str, Formula]
    outcomes: tuple[Case, ...]
    tables: tuple[LookUp, ...]
    carry: Mapping[str, Formula]

    @property
    def which_outcome(self) -> Formula:
        """The place in `outcomes` of the first that holds, as one formula."""
        formula: Formula = len(self.outcomes) - 1
        for place, case in reversed(list(enumerate(self.outcomes))):
            formula = formula if case.when is None else Operation("if", (case.when, place, formula))
        return formula

    def to_json(self) -> dict[str, Any]:
        """What `dicelens games list --json` says of it."""
        return {
            "name": self.name,
            "text": self.text,
            "pushes": self.pushes,
            "terms": dict(self.terms),
            "pools": [
                {"name": name, "colours": list(pool.colours), "sides": pool.sides}
                for name, pool in self.pools.items()
            ],
            "outcomes": list(dict.fromkeys(case.name for case in self.outcomes)),
            "tables": [table.name for table in self.tables],
        }

    def numbers(
        self, terms: Mapping[str, int], pushed: int, faces: Mapping[str, Sequence[int]]
    ) -> dict[str, int]:
        """The terms, `pushed`, and each value in its turn."""
        numbers = {**terms, PUSHED: pushed}
        for name, formula in self.values.items():
            numbers[name] = evaluate(formula, numbers, faces)
        return numbers


def filled(text: str, numbers: Mapping[str, int]) -> str:
    """A text with the number of each term or value that it names in braces."""
    return PLACEHOLDER.sub(lambda found: str(numbers[find(found[1], numbers) or ""]), text)
