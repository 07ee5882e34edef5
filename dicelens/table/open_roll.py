"""A roll in the making: the dice thrown for it, over as many handfuls as it takes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dicelens.table.throw import Throw, landing_of
from dicelens.vision.types import Die, DieDoubt, PictureDoubt, Reading

if TYPE_CHECKING:
    from dicelens.calibration.sets.model import DiceSet


@dataclass(frozen=True, slots=True)
class _Member:
    """A die of the roll. One that was picked up again but still counts has no `serial`."""

    sighting: Die
    serial: int | None


@dataclass(frozen=True, slots=True)
class OpenRoll:
    """The dice thrown since the roll was opened; dice that merely lie in view are no part of it.

    `pool` is how many are expected, if that is known.
    """

    pool: int | None = None
    _members: tuple[_Member, ...] = ()
    _last: Throw | None = field(default=None, repr=False)
    _others: tuple[Die, ...] = ()
    _maybe_missed: bool = False

    @property
    def count(self) -> int:
        """How many dice the roll holds."""
        return len(self._members)

    def add(self, throw: Throw) -> OpenRoll:
        """The roll with one more handful.

        A die that has left its place was rethrown or knocked, so a new one takes its number. But a
        player who is short of dice may pick up a whole handful and throw it again: while the pool
        has room, those that were read beyond doubt go on counting.

        What an earlier handful left unread stays in question: a die of another shape while it lies
        there, and a die that may have been missed until the roll gains one.
        """
        landing = landing_of(throw)
        lying = dict(zip(landing.serials, landing.dice, strict=True))
        fresh = [
            _Member(die, serial)
            for die, serial, moved in zip(landing.dice, landing.serials, landing.moved, strict=True)
            if moved
        ]
        sure = sum(not member.sighting.doubts for member in self._members)
        gathered = not any(member.serial in lying for member in self._members)
        reused = gathered and self.pool is not None and sure + len(fresh) <= self.pool
        anew = gathered and not reused and self.pool is not None and len(fresh) >= self.pool
        members = []
        for member in () if anew else self._members:
            if member.serial in lying:
                members.append(_seen_again(member, lying[member.serial]))
            elif member.serial is None or (reused and not member.sighting.doubts):
                members.append(replace(member, serial=None))
            elif fresh:
                members.append(fresh.pop(0))
        others = tuple(
            other
            for other in landing.others
            if other not in landing.new_others
            and any(math.dist((other.x, other.y), (o.x, o.y)) < o.size for o in self._others)
        )
        missed = PictureDoubt.MAYBE_MISSED in landing.doubts or (
            self._maybe_missed and not gathered and len(members) + len(fresh) <= self.count
        )
        return OpenRoll(
            self.pool, (*members, *fresh), throw, (*others, *landing.new_others), missed
        )

    def reading(self, dice_set: DiceSet | None = None, one_each: Sequence[str] = ()) -> Reading:
        """The roll's dice alone, in the newest frame's pixels, named by exactly this set."""
        if self._last is None:
            return Reading(0, 0, doubts=(PictureDoubt.NO_DICE,))
        from dicelens.calibration.naming import name_dice

        table, landing = self._last.reading, landing_of(self._last)
        dice = tuple(member.sighting for member in self._members)
        missed = [PictureDoubt.MAYBE_MISSED] * self._maybe_missed
        doubts = tuple(dict.fromkeys([*landing.doubts, *missed]))
        sight = Reading(table.width, table.height, dice, self._others, doubts)
        return name_dice(sight, dice_set, one_each=one_each)


def _seen_again(member: _Member, now: Die) -> _Member:
    """A die that was read beyond doubt keeps that reading, unless it is flatly contradicted."""
    then = member.sighting
    if then.doubts:
        return replace(member, sighting=now)
    doubts = (DieDoubt.VALUE,) if now.value != then.value and not now.doubts else ()
    return replace(member, sighting=replace(then, x=now.x, y=now.y, doubts=doubts))
