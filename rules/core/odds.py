"""Exact chances, and the sums that several games share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from dicelens.rules.core.errors import NoOdds


@dataclass(frozen=True, slots=True)
class Odds:
    """The exact chance of each outcome of a roll; together they make 1.

    `details` holds a game's further figures, such as `pool`. `compare` gives the chance of success
    under each of some other ways to make the same roll. `further` holds, by title, the chances of
    other things that the same throw decides.
    """

    chances: Mapping[str, Fraction]
    details: Mapping[str, Any] = field(default_factory=dict)
    compare: Mapping[str, Fraction] = field(default_factory=dict)
    further: Mapping[str, Mapping[str, Fraction]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        """Each chance as text, under its name and in `chances`, and as `bars` for a chart."""
        figures = {**self.chances, **self.details}
        return {name: str(n) if isinstance(n, Fraction) else n for name, n in figures.items()} | {
            "chances": {name: str(chance) for name, chance in self.chances.items()},
            "bars": _bars(self.chances),
            "compare": _bars(self.compare),
            "further": [{"title": t, "bars": _bars(each)} for t, each in self.further.items()],
        }


def open_pool(remedy: str) -> NoOdds:
    """The error for odds where nothing states the size of the pool."""
    return NoOdds(f"The odds depend on how many dice are rolled. {remedy}")


def percent(chance: Fraction) -> float:
    """A chance as a percentage, to two places."""
    return round(float(100 * chance), 2)


def highest_die(pool: int) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that the highest of some d6 is 6, is 4 or 5, and is 1 to 3."""
    no_six, low = Fraction(5, 6) ** pool, Fraction(1, 2) ** pool
    return 1 - no_six, no_six - low, low


def highest_die_odds(names: Sequence[str], pool: int) -> Odds:
    """The odds of a roll that reads the highest die, given the names of its three bands."""
    return Odds(dict(zip(names, highest_die(pool), strict=True)), {"pool": pool})


def band(highest: int) -> int:
    """The place of a highest die among `highest_die`'s three."""
    return 0 if highest == 6 else 1 if highest >= 4 else 2


def _bars(chances: Mapping[str, Fraction]) -> list[dict[str, Any]]:
    return [
        {"label": label, "fraction": str(chance), "percent": percent(chance)}
        for label, chance in chances.items()
    ]
