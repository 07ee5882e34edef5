"""Whether a campaign's dice look fair: Pearson's chi-squared test, for each colour."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from dicelens.campaign.log import CampaignLog

# With fewer than this expected of each face, chi-squared is no longer the statistic's distribution.
LEAST_EXPECTED = 5
# Strict, because a table tests several colours, and looks again every evening.
SIGNIFICANCE = 0.01


@dataclass(frozen=True, slots=True)
class Fairness:
    """How often each face, from 1 up, was rolled on dice of one colour (None: typed without)."""

    colour: str | None
    counts: tuple[int, ...]

    @property
    def rolls(self) -> int:
        """The size of the sample."""
        return sum(self.counts)

    @property
    def needed(self) -> int:
        """The smallest sample that is tested."""
        return LEAST_EXPECTED * len(self.counts)

    @property
    def chi_squared(self) -> float | None:
        """The statistic, or None where the sample is too small."""
        if self.rolls < self.needed:
            return None
        expected = self.rolls / len(self.counts)
        return sum((count - expected) ** 2 for count in self.counts) / expected

    @property
    def p_value(self) -> float | None:
        """How often fair dice would look at least this uneven."""
        statistic = self.chi_squared
        return None if statistic is None else chi_squared_tail(statistic, len(self.counts) - 1)

    @property
    def verdict(self) -> str:
        """The test's result in words, with its sample size."""
        if (p := self.p_value) is None:
            return f"too few to test: {self.rolls} of the {self.needed} rolls needed"
        finding = "looks biased" if p < SIGNIFICANCE else "no sign of bias"
        chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        return f"{finding} in {self.rolls} rolls (chi-squared {self.chi_squared:.1f}, {chance})"

    def to_json(self) -> dict[str, Any]:
        """The line that `dicelens stats --json` prints."""
        return {
            "colour": self.colour,
            "sides": len(self.counts),
            "counts": list(self.counts),
            "rolls": self.rolls,
            "chi_squared": self.chi_squared,
            "p_value": self.p_value,
            "verdict": self.verdict,
        }


def fairness(
    campaign: CampaignLog, *, actor: str | None = None, secrets: bool = True
) -> list[Fairness]:
    """A tally for each colour and kind of die.

    It leaves out rolls that were undone, dice whose reading stayed in doubt, and a die of a photo
    that was scored before: none of those is a fresh, known face.
    """
    tallies: dict[tuple[str | None, int], defaultdict[int, int]] = {}
    counted: set[tuple[str, int]] = set()
    for entry in campaign.entries():
        if entry.undone or (entry.secret and not secrets) or actor not in (None, entry.actor):
            continue
        for die in entry.dice:
            if entry.digest and die.number:
                if (entry.digest, die.number) in counted:
                    continue
                counted.add((entry.digest, die.number))
            if not die.doubted:
                tallies.setdefault((die.colour, die.sides), defaultdict(int))[die.value] += 1
    order = sorted(tallies, key=lambda key: (key[0] is None, (key[0] or "").casefold(), key[1]))
    return [
        Fairness(colour, tuple(tallies[colour, sides][face + 1] for face in range(sides)))
        for colour, sides in order
    ]


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large. SciPy would take a second to import."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    # The upper incomplete gamma function, by its recurrence from order 1/2 or 0.
    tail = math.erfc(math.sqrt(half)) if freedom % 2 else 0.0
    for twice_order in range(freedom % 2, freedom, 2):
        order = twice_order / 2
        tail += math.exp(order * math.log(half) - half - math.lgamma(order + 1))
    return min(tail, 1.0)
