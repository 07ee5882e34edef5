"""A place where rolls are made, one after another: the open table, or behind a player's screen."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from dicelens.campaign.entry import Entry
from dicelens.errors import DicelensError
from dicelens.rules.core.words import pick
from dicelens.rules.games.registry import GAMES
from dicelens.table.handfuls import Handfuls
from dicelens.table.seen import Seen
from dicelens.table.table import Table
from dicelens.table.throw import Throw
from dicelens.web.errors import overtaken
from dicelens.web.intent import Intent, first_terms
from dicelens.web.pictures import Shot
from dicelens.web.roll import Roll, new_stamp


@dataclass(slots=True)
class Place:
    """`intent` is for the next roll, so setting it up never disturbs the `roll` on show.

    A roll goes into the log as soon as nothing is left to ask or choose. `other_terms` are those
    last used in the other games, and `entries` the log's entries that were made here in secret.
    """

    intent: Intent
    secret: bool = False
    roll: Roll | None = None
    other_terms: dict[str, dict[str, Any]] = field(default_factory=dict)
    entries: list[int] = field(default_factory=list)
    _handfuls: Handfuls | None = None

    @property
    def open_roll(self) -> Roll | None:
        """The roll on show, unless the log already has it."""
        return self.roll if self.roll and self.roll.entry is None else None

    def choose_game(self, table: Table, typed: str) -> None:
        """Turn to a game, under the terms that it was last played with."""
        game = pick("game", typed, GAMES)
        self.other_terms[self.intent.game] = dict(self.intent.terms)
        terms = self.other_terms.pop(game, None) or first_terms(table, game)
        self.intent = replace(self.intent, game=game, terms=terms)

    def turn_to(self, table: Table, game: str, terms: Mapping[str, Any]) -> None:
        """Set up a game and some of its terms for dice that are about to come."""
        self._refuse_while_choosing(table)
        self.choose_game(table, game)
        self.intent = replace(self.intent, terms={**self.intent.terms, **terms})

    def take_typed(self, table: Table, dice: str) -> None:
        """Typed dice join a roll that is short of some, or else make a new one."""
        self._refuse_while_choosing(table)
        self._advance(table, (self.open_roll or Roll(self.intent)).add(dice))

    def take_photo(self, table: Table, shot: Shot) -> None:
        """A photo makes a new roll, in the place of one that a question holds."""
        self._refuse_while_choosing(table)
        roll = Roll(self.intent, shot)
        if (held := self.open_roll) and held.shot is None:
            roll = replace(roll, answers=held.answers)
        self._handfuls = None
        self._advance(table, roll, keep_faulty=True)

    def take_throw(self, table: Table, throw: Throw) -> None:
        """A handful joins the open roll or starts one. It never touches a photo or a choice."""
        held = self.open_roll
        if held and (self._is_choosing(table) or (held.shot and held.shot.by == "photo")):
            return
        roll = held or Roll(self.intent)
        pool, one_each = roll.intent.expected(table)
        if held is None or self._handfuls is None:
            roll = roll.carried_over(table) if roll.shot else roll
            self._handfuls = Handfuls(pool and max(pool - len(roll.typed), 0))
        self._handfuls = self._handfuls.add(throw)
        reading = self._handfuls.reading(table.dice_set, one_each)
        shot = Shot.of(Seen(reading, throw.image_rgb, "camera"))
        self._advance(table, roll.rethrown(shot), keep_faulty=True)

    def answer(self, table: Table, stamp: str, change: Callable[[Roll], Roll]) -> None:
        """Change the roll on show. One that the log has is undone there, and made anew."""
        roll = self._stamped(stamp)
        changed = change(roll)
        if roll.entry is None:
            self._advance(table, changed)
            return
        last = table.campaign.last_standing()
        if last is None or last.id != roll.entry:
            raise overtaken("Only the log's latest roll can be corrected. Undo what came after it.")
        self.undo(table)
        try:
            self._advance(table, changed)
        except DicelensError:
            self._advance(table, roll, keep_faulty=True)
            raise

    def rescore(self, table: Table, stamp: str) -> None:
        """Take the dice on show for a roll under the present terms."""
        roll = self._stamped(stamp)
        answers = replace(roll.answers, accepted=(), choices=())
        self._advance(table, Roll(self.intent, roll.shot, answers))

    def discard(self, stamp: str) -> None:
        """Clear the roll on show. The log is left alone."""
        self._stamped(stamp)
        self.roll = self._handfuls = None

    def undo(self, table: Table) -> None:
        """Reverse the log's latest entry, and the change of game that it led to."""
        entry, roll = table.undo(), self.roll
        self._note(entry)
        if roll and roll.entry == entry.undoes and self.intent.game == roll.next_game:
            self.choose_game(table, roll.intent.game)

    def _note(self, entry: Entry) -> None:
        if entry.secret:
            self.entries.append(entry.id)

    def _advance(self, table: Table, roll: Roll, *, keep_faulty: bool = False) -> None:
        """Put a roll on show, and in the log if it is settled.

        With `keep_faulty`, dice that were really thrown stay on show whatever is wrong, so that
        they can be scored once it is mended.
        """
        roll = replace(roll, entry=None, stamp=new_stamp())
        try:
            turn = roll.play(table)
            # One option is no choice, and waiting for it would hold up the next throw.
            while turn.outcome and len(options := turn.outcome.options) == 1:
                roll = replace(roll, answers=roll.answers.choose(options[0].key))
                turn = roll.play(table)
        except DicelensError:
            if not keep_faulty:
                raise
            self.roll = roll
            return
        self.roll = roll if roll.shot or roll.typed or turn.outcome else None
        if turn.settled:
            picture = roll.shot.drawn(turn) if roll.shot else None
            entry = table.commit(turn, picture=picture, secret=self.secret, note=roll.intent.note)
            self._note(entry)
            self.roll, self._handfuls = replace(roll, entry=entry.id), None
            if self.intent == roll.intent:
                self.intent = self.intent.after_a_roll()
            if roll.next_game is not None and self.intent.game == roll.intent.game:
                self.choose_game(table, roll.next_game)

    def _stamped(self, stamp: str) -> Roll:
        if self.roll is None or self.roll.stamp != stamp:
            raise overtaken("The roll has changed meanwhile. Look at it again.")
        return self.roll

    def _is_choosing(self, table: Table) -> bool:
        if roll := self.open_roll:
            with suppress(DicelensError):
                return roll.play(table).outcome is not None
        return False

    def _refuse_while_choosing(self, table: Table) -> None:
        if self._is_choosing(table):
            raise overtaken("The last roll waits on a choice. Take one, or discard that roll.")
