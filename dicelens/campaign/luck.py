"""Each character's results, against the odds that their rolls had."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.sheet_edits import RenameCharacter

_TOTAL = "total"


@dataclass(frozen=True, slots=True)
class Luck:
    """One character in one game: how often each outcome came, and how often it was `expected`.

    Where a game has totals and no outcomes, those are summed instead.
    """

    actor: str
    game: str
    rolls: int
    got: dict[str, int]
    expected: dict[str, float]

    def to_json(self) -> dict[str, Any]:
        """The line that `dicelens stats --luck --json` prints."""
        results = [
            {"name": name, "got": self.got[name], "expected": round(expected, 2)}
            for name, expected in self.expected.items()
        ]
        return {"actor": self.actor, "game": self.game, "rolls": self.rolls, "results": results}


@dataclass(slots=True)
class _Tally:
    rolls: int = 0
    got: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    expected: dict[str, float] = field(default_factory=lambda: defaultdict(float))


class LuckTally:
    """Is told of each entry in the log's order, and of each again when it is undone."""

    def __init__(self) -> None:
        self._tallies: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
        # A renamed character's rolls are kept under the first name that they had.
        self._first_names: dict[str, str] = {}

    def take(self, entry: Entry, step: int) -> None:
        """Add an entry with a `step` of 1, or take it off with -1."""
        if entry.game == RenameCharacter.key:
            sheets = [change for change in entry.changes if change.path[0] == "characters"]
            if sheets:
                old, new = [change.path[1] for change in sheets][::step]
                self._first_names[new] = self._first_names.pop(old, old)
        elif entry.actor and (luck := entry.result.get("luck")):
            who = self._first_names.get(entry.actor, entry.actor)
            tally = self._tallies[who, entry.result.get("title") or entry.game or ""]
            tally.rolls += step
            for name, got in luck["got"].items():
                tally.got[name] += step * got
            for name, expected in luck["expected"].items():
                tally.expected[name] += step * expected

    def luck(self) -> list[Luck]:
        """A tally for each character and game."""
        now = {first: name for name, first in self._first_names.items()}
        return [
            Luck(now.get(who, who), game, tally.rolls, tally.got.copy(), dict(tally.expected))
            for (who, game), tally in sorted(self._tallies.items())
            if tally.rolls
        ]


def luck_to_log(outcome: Outcome, odds: Odds) -> dict[str, Any] | None:
    """What a roll `got` and what was `expected` of it, or None where there is nothing to compare.

    It is kept with the roll, so that no later change of a game's file alters it.
    """
    if "mean" in odds.details:
        total, mean = outcome.details[_TOTAL], float(odds.details["mean"])
        return {"got": {_TOTAL: total}, "expected": {_TOTAL: mean}}
    if outcome.name not in odds.chances or len(odds.chances) < 2:
        return None
    expected = {name: float(chance) for name, chance in odds.chances.items()}
    return {"got": {outcome.name: 1}, "expected": expected}
