"""The small clean picture of a die that is kept with it, to teach a face or to train on.

Dice sets and campaigns store these, so their framing never changes, whatever the nets see.
"""

import math
from dataclasses import replace

import numpy as np

from dicelens.vision.detect.crops import cut
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, Marks

# The crop's side in pixels, and in units of the die's `size`. A pip die's size is an edge, and
# any other's is its whole width, of which a d20's top face takes little.
_PIP_DIE, _OTHER_DIE = (64, 2.0), (96, 1.5)


def with_crop(image_rgb: Pixels, die: Die) -> Die:
    """The die with its `crop` cut from the picture, upright and centred on its top face."""
    side, sizes = _PIP_DIE if die.marks is Marks.PIPS else _OTHER_DIE
    step, middle = sizes * die.size / side, (side - 1) / 2
    to_picture = [[step, 0, die.x - middle * step], [0, step, die.y - middle * step]]
    return replace(die, crop=cut(image_rgb, np.array(to_picture, np.float32), side).tobytes())


def crop_rgb(crop: bytes) -> Pixels:
    """A die's `crop` as a read-only (side, side, 3) picture."""
    side = math.isqrt(len(crop) // 3)
    return np.frombuffer(crop, np.uint8).reshape(side, side, 3)


def size_in(crop: bytes) -> float:
    """The `size` of a crop's die, in the crop's pixels."""
    side = len(crop_rgb(crop))
    return side / dict((_PIP_DIE, _OTHER_DIE))[side]
