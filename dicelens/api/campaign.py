"""Playing in a campaign. What comes from its log is in the form that `--json` prints."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from dicelens.api.dice import Dice, Given, take
from dicelens.api.rolls import outcome_of
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.campaign.stats import fairness
from dicelens.rules.core.game import Game
from dicelens.rules.core.odds import Odds
from dicelens.rules.core.outcome import Outcome
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import EDITS
from dicelens.table.answers import Answers
from dicelens.table.setup import agree
from dicelens.table.table import Table
from dicelens.table.turn import Turn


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
        given = self._take(game, dice, actor, answers, bind)
        return outcome_of(self._table.play(given.setup, given.reading, given.answers))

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
        """
        given = self._take(game, dice, actor, answers, bind)
        turn = self._play(given, given.answers)
        while default := outcome_of(turn).default:
            turn = self._play(given, turn.answers.choose(default))
        picture = given.seen.drawn(turn) if given.seen else None
        return self._table.commit(turn, picture=picture, secret=secret, note=note).to_json()

    def undo(self) -> dict[str, Any]:
        """Reverse the latest roll or edit, and give the entry that says so."""
        return self._table.undo().to_json()

    def history(self) -> list[dict[str, Any]]:
        """Every entry of the log, oldest first."""
        return [entry.to_json() for entry in self._table.campaign.entries()]

    def stats(self) -> list[dict[str, Any]]:
        """The faces rolled by each colour, with a test of their fairness."""
        return [tally.to_json() for tally in fairness(self._table.campaign)]

    def _take(
        self,
        game: Game,
        dice: Dice,
        actor: str | None,
        answers: Answers | None,
        bind: Mapping[str, str] | None,
    ) -> Given:
        dice_set = self._table.dice_set
        setup = agree(game, self._table.situation(actor), dice_set, (bind or {}).items())
        return take(dice, setup, answers, dice_set)

    def _play(self, given: Given, answers: Answers) -> Turn:
        by, digest = (given.seen.by, given.seen.digest) if given.seen else ("photo", None)
        return self._table.play(given.setup, given.reading, answers, seen_by=by, digest=digest)
