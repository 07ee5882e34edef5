"""One throw, with its colours named. A plain value, cheap to import."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dicelens.vision.pixels import Pixels
    from dicelens.vision.track.state_machine import Landing
    from dicelens.vision.types import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Throw:
    """Dice that moved and came to rest, with the rest of the table.

    `reading` holds every die in view, and `moved` says for each whether it was thrown this time.
    `time_s` is the source's own time of the report. `image_rgb` is the frame that was read.
    """

    reading: Reading
    image_rgb: Pixels = field(repr=False)
    _landing: Landing = field(repr=False)

    @property
    def moved(self) -> tuple[bool, ...]:
        """For each die of `reading`, whether it was thrown this time."""
        return self._landing.moved

    @property
    def time_s(self) -> float:
        """Seconds from the start of the video, or from the opening of the camera."""
        return self._landing.time_s

    def to_json(self) -> dict[str, Any]:
        """The throw as `dicelens watch --json` prints it."""
        record = self.reading.to_json()
        for die, moved in zip(record["dice"], self.moved, strict=True):
            die["moved"] = moved
        return record | {"time_s": round(self.time_s, 3)}


def landing_of(throw: Throw) -> Landing:
    """What the camera saw before colours had names, which is no part of the public API."""
    return throw._landing
