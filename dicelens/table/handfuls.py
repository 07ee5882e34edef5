"""Gathers throws into one roll: which dice belong to it, over as many handfuls as it takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dicelens.table.throw import Throw, landing_of
from dicelens.vision.types import Die, DieDoubt, Marks, Motion, PictureDoubt, Reading

if TYPE_CHECKING:
    from dicelens.calibration.sets.model import DiceSet
    from dicelens.vision.track.landing import Landing

# A die that lands this soon after the others, with no hand between, is a straggler of their roll.
STRAGGLER_S = 3.0


@dataclass(frozen=True, slots=True)
class Handfuls:
    """The dice thrown for one roll; dice that merely lie in view are no part of it.

    `pool` is how many are expected, if that is known.
    """

    pool: int | None = None
    # Pip dice first. One that was picked up again but still counts has no `track_id`.
    _dice: tuple[Die, ...] = ()
    _last: Landing | None = field(default=None, repr=False)
    _maybe_missed: bool = False

    @property
    def count(self) -> int:
        """How many dice the roll holds, of every kind."""
        return len(self._dice)

    def is_amended_by(self, throw: Throw) -> bool:
        """Whether the throw is the tail of the last: soon after, no hand between, no die gone."""
        landing = landing_of(throw)
        if self._last is None or landing.hand_between or not self._dice:
            return False
        return 0 <= landing.time_s - self._last.time_s <= STRAGGLER_S and not self.rethrown(throw)

    def is_replaced_by(self, later: Handfuls) -> bool:
        """Whether the roll had dice that were beyond doubt, and `later` keeps none of its dice."""
        if not any(map(_is_sure, self._dice)):
            return False
        ours = {die.track_id for die in self._dice}
        return all(die.track_id not in {None, *ours} for die in later._dice)

    def rethrown(self, throw: Throw) -> tuple[int, ...]:
        """The numbers, as in `reading`, of the roll's dice that were taken up before this throw.

        A die that was slid aside or knocked still lies there, and is not among them.
        """
        landing = landing_of(throw)
        lying = {
            die.track_id
            for die in landing.reading.all_dice
            if not (die.motion is Motion.UNCLEAR and landing.hand_between)
        }
        return tuple(n for n, die in enumerate(self._dice, start=1) if die.track_id not in lying)

    def add(self, throw: Throw) -> Handfuls:
        """The roll with one more handful.

        A knocked die counts once, as it now lies. A die that has left the table was rethrown, so a
        new one takes its number. But a player who is short of dice may pick up a whole handful and
        throw it again: while the pool has room, those that were read beyond doubt go on counting.

        A die that may have been missed stays in question until the roll gains one.
        """
        landing = landing_of(throw)
        lying = {die.track_id: die for die in landing.reading.all_dice}
        ours = {die.track_id for die in self._dice}
        # Where a spare die was knocked, and is its twin, the thrown one's value may be the other's.
        mixed_up = {thrown for knocked, thrown in landing.mixed_up if knocked not in ours}
        fresh = [
            _doubting_value(die) if die.track_id in mixed_up else die
            for die in landing.reading.all_dice
            if die.motion in (Motion.THROWN, Motion.UNCLEAR) and die.track_id not in ours
        ]
        gathered = ours.isdisjoint(lying)
        sure = sum(map(_is_sure, self._dice))
        # With no hand between, more dice than before are the same ones, scattered by a new one.
        picked_up = gathered and (landing.hand_between or len(fresh) <= self.count)
        reused = picked_up and self.pool is not None and sure + len(fresh) <= self.pool
        anew = gathered and not reused and self.pool is not None and len(fresh) >= self.pool
        dice = []
        for die in () if anew else self._dice:
            if die.track_id is None or (reused and _is_sure(die)):
                dice.append(replace(die, track_id=None))
            elif die.track_id in lying:
                dice.append(_seen_again(die, lying[die.track_id]))
            elif same_kind := [new for new in fresh if new.marks == die.marks]:
                dice.append(min(same_kind, key=lambda new: new.sides != die.sides))
                fresh.remove(dice[-1])
        missed = PictureDoubt.MAYBE_MISSED in landing.reading.doubts or (
            self._maybe_missed and not gathered and not fresh
        )
        pips_first = sorted((*dice, *fresh), key=lambda die: die.marks is not Marks.PIPS)
        return Handfuls(self.pool, tuple(pips_first), landing, missed)

    def reading(self, dice_set: DiceSet | None = None, one_each: Sequence[str] = ()) -> Reading:
        """The roll's dice alone, in the newest frame's pixels, named by exactly this set."""
        if self._last is None:
            return Reading(0, 0, doubts=(PictureDoubt.NO_DICE,))
        from dicelens.calibration.colour.naming import name_dice

        missed = [PictureDoubt.MAYBE_MISSED] * self._maybe_missed
        unnamed = replace(
            self._last.reading,
            dice=tuple(die for die in self._dice if die.marks is Marks.PIPS),
            others=tuple(die for die in self._dice if die.marks is not Marks.PIPS),
            doubts=tuple(dict.fromkeys([*self._last.reading.doubts, *missed])),
        )
        return name_dice(unnamed, dice_set, one_each=one_each)


def _is_sure(die: Die) -> bool:
    return die.value is not None and not die.doubts


def _doubting_value(die: Die) -> Die:
    return replace(die, doubts=tuple(dict.fromkeys((DieDoubt.VALUE, *die.doubts))))


def _seen_again(then: Die, now: Die) -> Die:
    """A die that was read beyond doubt keeps that reading, unless it is flatly contradicted."""
    if now.moved or not _is_sure(then):
        return now
    differs = {DieDoubt.VALUE: now.value != then.value, DieDoubt.SIDES: now.sides != then.sides}
    doubts = tuple(doubt for doubt in differs if differs[doubt] and _is_sure(now))
    return replace(then, x=now.x, y=now.y, doubts=doubts, motion=now.motion)
