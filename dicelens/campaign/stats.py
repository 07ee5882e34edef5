"""Whether a campaign's dice look fair: Pearson's chi-squared test, for each colour and shape."""

import math
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.campaign.log import CampaignLog
from dicelens.campaign.luck import Luck, LuckTally
from dicelens.rules.core.dice import TENS, RolledDie, faces_of

# With fewer than this expected of each face, chi-squared is no longer the statistic's distribution.
LEAST_EXPECTED = 5
# Strict, because a table tests several colours, and looks again every evening.
SIGNIFICANCE = 0.01


@dataclass(frozen=True, slots=True)
class Fairness:
    """How often each face was rolled on dice of one colour (None: typed without) and shape.

    `counts` run from the lowest face up: from 1, or from 0 to 90 for a `tens` die.
    """

    colour: str | None
    counts: tuple[int, ...]
    tens: bool = False

    @property
    def faces(self) -> range:
        """The values that `counts` are of."""
        return faces_of(TENS) if self.tens else range(1, len(self.counts) + 1)

    @property
    def shape(self) -> str:
        """`d6`, `d20`, `d%`."""
        return "d%" if self.tens else f"d{len(self.counts)}"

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
            "sides": TENS if self.tens else len(self.counts),
            "shape": self.shape,
            "faces": list(self.faces),
            "counts": list(self.counts),
            "rolls": self.rolls,
            "chi_squared": self.chi_squared,
            "p_value": self.p_value,
            "verdict": self.verdict,
        }


class FaceCounts:
    """The faces and the luck of a campaign. Each look reads only the entries added since the last.

    It leaves out rolls that were undone, dice whose reading stayed in doubt, and a die of a photo
    that was scored before: none of those is a fresh, known face. Unless `typed`, it leaves
    out typed dice too, and for luck the rolls made of nothing else. Threads may share it.
    """

    def __init__(
        self,
        campaign: CampaignLog,
        *,
        actor: str | None = None,
        secrets: bool = True,
        typed: bool = True,
    ) -> None:
        self._campaign, self._actor, self._secrets = campaign, actor, secrets
        self._typed = typed
        self._lock = threading.Lock()
        self._last_id: int
        self._start()

    def fairness(self) -> list[Fairness]:
        """A tally for each colour and shape, as the log now stands."""
        with self._lock:
            self._catch_up()
            order = sorted(
                (key for key, counts in self._counts.items() if counts.total()),
                key=lambda key: (key[0] is None, (key[0] or "").casefold(), key[1]),
            )
            return [
                _fairness(colour, sides, self._counts[colour, sides]) for colour, sides in order
            ]

    def luck(self) -> list[Luck]:
        """Each character's results in each game, against their odds."""
        with self._lock:
            self._catch_up()
            return self._luck.luck()

    def _catch_up(self) -> None:
        if self._campaign.last_id() < self._last_id:  # the file was replaced by a backup
            self._start()
        for entry in self._campaign.since(self._last_id):
            if (self._secrets or not entry.secret) and self._actor in (None, entry.actor):
                self._take(entry)
            self._last_id = entry.id

    def _start(self) -> None:
        self._last_id = 0
        self._counts: dict[tuple[str | None, int], Counter[int]] = defaultdict(Counter)
        self._luck = LuckTally()
        self._rolls_of_photo: dict[str, list[int]] = defaultdict(list)
        self._entry = lru_cache(maxsize=256)(self._campaign.entry)

    def _take(self, entry: Entry) -> None:
        """Count a roll's dice, or for an undo take them off again."""
        roll, step = (self._entry(entry.undoes), -1) if entry.undoes else (entry, 1)
        if self._typed or roll.source != "typed":
            self._luck.take(roll, step)
        dice = roll.thrown(typed=self._typed)
        if roll.digest:
            rolls = self._rolls_of_photo[roll.digest]
            place = rolls.index(roll.id) if entry.undoes else len(rolls)
            # A photo's die counts as the earliest of its rolls that still stands took it.
            seen = {die.number for die in dice if die.number}
            fresh = seen - self._first_dice(islice(rolls, place), seen).keys()
            dice = tuple(die for die in dice if not die.number or die.number in fresh)
            if entry.undoes:
                del rolls[place]
                self._add(self._first_dice(rolls[place:], fresh).values(), 1)
            else:
                rolls.append(roll.id)
        self._add(dice, step)

    def _first_dice(self, rolls: Iterable[int], numbers: set[int]) -> dict[int, RolledDie]:
        """Each of a photo's dice with these numbers, from the first of the rolls that has it."""
        found: dict[int, RolledDie] = {}
        for roll in rolls:
            if len(found) == len(numbers):
                break
            for die in self._entry(roll).thrown():
                if die.number in numbers:
                    found.setdefault(die.number, die)
        return found

    def _add(self, dice: Iterable[RolledDie], step: int) -> None:
        for die in dice:
            if not die.doubted:
                self._counts[die.colour, die.sides][die.value] += step


def _fairness(colour: str | None, sides: int, counts: Counter[int]) -> Fairness:
    """A die of 100 sides is a tens die, unless it has shown a face that none has."""
    tens = sides == TENS and all(face in faces_of(TENS) for face in +counts)
    faces = faces_of(TENS) if tens else range(1, sides + 1)
    return Fairness(colour, tuple(counts[face] for face in faces), tens)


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
