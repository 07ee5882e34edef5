"""The dice and the tables of the colour benchmark's renders."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dicelens.vision.pixels import Pixels
from training.colour.trays import SIDE, Make, throw
from training.labels import TrueDie, Truth
from training.render.materials import BLACK, GOLD, WHITE, from_hsv
from training.render.records import MARBLED, PLAIN, Rng

# The body's hue in degrees, saturation and value; the pips; the pattern.
_DICE = {
    "red": ((358, 0.88, 0.8), WHITE, PLAIN),
    "orange": ((27, 0.92, 0.95), WHITE, PLAIN),
    "yellow": ((53, 0.88, 0.93), BLACK, PLAIN),
    "green": ((145, 0.85, 0.58), WHITE, PLAIN),
    "blue": ((224, 0.85, 0.68), WHITE, PLAIN),
    "purple": ((280, 0.68, 0.42), WHITE, PLAIN),
    "black": ((0, 0.0, 0.12), WHITE, PLAIN),
    "white": ((45, 0.06, 0.93), BLACK, PLAIN),
    "red with gold pips": ((356, 0.86, 0.74), GOLD, PLAIN),
    "marbled teal": ((175, 0.8, 0.5), GOLD, MARBLED),
}
DICE = tuple(_DICE)
_TABLES = {
    "white": (0, 0.0, 0.88),
    "green": (140, 0.8, 0.45),
    "red": (355, 0.85, 0.55),
    "black": (0, 0.0, 0.14),
    "brown": (32, 0.55, 0.68),
}


def labelled_throw(rng: Rng, names: Sequence[str], table: str) -> tuple[Pixels, Truth]:
    """A render of the named dice, and its truth."""
    hue, saturation, value = _TABLES[table]
    image_rgb, spots = throw(rng, list(map(_make, names)), from_hsv(hue / 360, saturation, value))
    dice = tuple(TrueDie(spot, None, name) for spot, name in zip(spots, names, strict=True))
    return image_rgb, Truth(Path(table), SIDE, SIDE, "ordinary", dice)


def _make(name: str) -> Make:
    (hue, saturation, value), pips, pattern = _DICE[name]
    body = from_hsv(hue / 360, saturation, value)
    return Make(DICE.index(name), body, np.array(pips), pattern, 0.45 * body)
