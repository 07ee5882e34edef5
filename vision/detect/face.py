"""The close-up of one die that the reader saw, with what it made of each pixel."""

import math
from dataclasses import dataclass

from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot


@dataclass(frozen=True, slots=True)
class Face:
    """A square crop, two edges wide and centred on a die's top face.

    `crop_rgb` is (64, 64, 3). The masks are (32, 32) probabilities over the same square:
    `top` is the top face's bare body, `pips` its pips, and `die` all that shows of this die,
    sides included and neighbours left out.
    """

    spot: Spot
    crop_rgb: Pixels
    top: Floats
    pips: Floats
    die: Floats

    def covers(self, spot: Spot) -> float:
        """The chance that a place in the picture is a part of this die."""
        side = len(self.die)
        column, row = (
            math.floor(side / 2 + (at - middle) / self.spot.size * side / 2)
            for at, middle in ((spot.x, self.spot.x), (spot.y, self.spot.y))
        )
        return float(self.die[row, column]) if 0 <= row < side and 0 <= column < side else 0.0
