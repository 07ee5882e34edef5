"""The close-up of one die that the reader saw, with what it made of each pixel."""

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
