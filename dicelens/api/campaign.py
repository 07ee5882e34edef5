"""Playing in a campaign. What comes from its log is in the form that `--json` prints."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from dicelens.api.dice import Dice
from dicelens.api.rolls import LOOKING, outcome_of
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.campaign.stats import FaceCounts
from dicelens.rules.core.game import Game
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import EDITS
from dicelens.table.answers import Answers
from dicelens.table.request import Request
from dicelens.table.roll import Roll
from dicelens.table.seat import Seat
from dicelens.table.store_policy import StorePolicy
from dicelens.table.table import Table

_STORING = StorePolicy("all", takes_defaults=True)


class Campaign:
    """Characters, trackers and rolls that are remembered: by default the current campaign's.

    It is created when first written to, and holds no open file. `dice_set` is as for `read`, and
    `spellbooks` are files to read besides the user's own.
    """

    def __init__(
        self,
        name: str | None = None,
        *,
        dice_set: DiceSet | str | None = None,
        spellbooks: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        self._table = Table(
            name, dice_set=choose_set(dice_set), spellbooks=spellbooks, open_paths=True
        )
        self._last_thrown: Roll | None = None

    @property
    def name(self) -> str:
        """The campaign's name, in its own spelling."""
        return self._table.campaign.name

    def state(self) -> dict[str, Any]:
        """The characters, trackers, settings and bindings, as `campaign show` gives them."""
        return self._table.state().to_json()

    def edit(self, command: str, /, **terms: object) -> dict[str, Any]:
        """Set something by hand, as `edit("character add", name="Ada")`. Gives the log's entry."""
        keys = {edit.command: key for key, edit in EDITS.items()}
        return self._table.edit(keys[pick("edit", command, keys)], terms).to_json()

    def odds(self, game: Game, *, actor: str | None = None) -> Odds:
        """As `dicelens.odds`, with this campaign's scene and settings and the actor's sheet."""
        return self._table.prepare(game, actor=actor).stated_odds()

    def spells(self, *, actor: str | None = None, **terms: object) -> list[dict[str, Any]]:
        """Which spells the scene allows, and the chance of each, under the terms of a `Cast`."""
        return [chance.to_json() for chance in self._table.spells(terms, actor=actor)]

    def resolve(
        self,
        game: Game,
        dice: Dice = (),
        *,
        actor: str | None = None,
        answers: Answers | None = None,
        bind: Mapping[str, str] | None = None,
    ) -> Outcome:
        """As `dicelens.resolve`, in this campaign. It stores nothing: use it to see the options."""
        request = Request(game, actor=actor, bind=bind or {})
        return outcome_of(self._seat(request, LOOKING), dice, answers)

    def roll(
        self,
        game: Game,
        dice: Dice = (),
        *,
        actor: str,
        answers: Answers | None = None,
        bind: Mapping[str, str] | None = None,
        note: str = "",
        secret: bool = False,
    ) -> dict[str, Any]:
        """Store a character's roll with all that it changes, and give the log's entry.

        Where `answers` leave a choice open, its default is taken; with none, that is an error.
        A throw that is only a late die of the roll stored last makes a new entry in its place.
        """
        request = Request(game, actor=actor, bind=bind or {}, note=note)
        seat = self._seat(request, _STORING, secret)
        outcome_of(seat, dice, answers)
        entry = seat.finish()
        assert entry is not None
        self._last_thrown = seat.last if seat.last and seat.last.handfuls else None
        return entry.to_json()

    def undo(self) -> dict[str, Any]:
        """Reverse the latest roll or edit, and give the entry that says so."""
        return self._table.undo().to_json()

    def history(self) -> list[dict[str, Any]]:
        """Every entry of the log, oldest first."""
        return [entry.to_json() for entry in self._table.campaign.entries()]

    def stats(self, *, typed: bool = True) -> list[dict[str, Any]]:
        """The faces rolled by each colour, with a test of their fairness. Some may be `typed`."""
        return [each.to_json() for each in FaceCounts(self._table.campaign, typed=typed).fairness()]

    def luck(self, *, typed: bool = True) -> list[dict[str, Any]]:
        """Each character's results in each game, against their odds."""
        return [each.to_json() for each in FaceCounts(self._table.campaign, typed=typed).luck()]

    def _seat(self, request: Request, policy: StorePolicy, secret: bool = False) -> Seat:
        seat = Seat(self._table, request, policy, secret=secret)
        seat.last = self._last_thrown
        return seat
