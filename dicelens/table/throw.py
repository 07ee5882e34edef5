"""One throw, with its colours named. A plain value, cheap to import."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from dicelens.vision.types import Motion

if TYPE_CHECKING:
    from dicelens.vision.pixels import Pixels
    from dicelens.vision.track.landing import Landing
    from dicelens.vision.types import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Throw:
    """Dice that moved and came to rest, with the rest of the table.

    `reading` holds every die in view, each with its `motion`. At least one was thrown, or may
    have been: dice that were only sorted or taken away make no throw. `image_rgb` is the frame
    that was read.
    """

    reading: Reading
    image_rgb: Pixels = field(repr=False)
    _landing: Landing = field(repr=False)
    # The id of the seat whose own camera saw it; None for the camera that the table shares.
    owner: str | None = field(default=None, kw_only=True, repr=False)

    @property
    def moved(self) -> tuple[bool, ...]:
        """For each of `reading.dice`, whether it was thrown or knocked this time."""
        return tuple(die.moved for die in self.reading.dice)

    @property
    def time_s(self) -> float:
        """Seconds from the start of the video, or from the opening of the camera."""
        return self._landing.time_s

    @property
    def unclear(self) -> bool:
        """Whether this may be no throw at all: a die has changed, but none was seen to tumble."""
        return all(die.motion is not Motion.THROWN for die in self.reading.all_dice)

    def to_json(self) -> dict[str, Any]:
        """The throw as `dicelens watch --json` prints it."""
        record = self.reading.to_json()
        entries = (*record["dice"], *record["others"])
        for entry, die in zip(entries, self.reading.all_dice, strict=True):
            entry |= {"moved": die.moved, "motion": str(die.motion)}
        return record | {"time_s": round(self.time_s, 3)}


def landing_of(throw: Throw) -> Landing:
    """What the camera saw before colours had names, which is no part of the public API."""
    return throw._landing


def share_of(throw: Throw, track_ids: Collection[int | None]) -> Throw:
    """The throw as though only these of its dice were thrown, and the others merely lay there."""

    def shared(reading: Reading) -> Reading:
        dice, others = (
            tuple(d if d.track_id in track_ids else replace(d, motion=Motion.STAYED) for d in each)
            for each in (reading.dice, reading.others)
        )
        return replace(reading, dice=dice, others=others)

    landing = replace(landing_of(throw), reading=shared(landing_of(throw).reading))
    return replace(throw, reading=shared(throw.reading), _landing=landing)
