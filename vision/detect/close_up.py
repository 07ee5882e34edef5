"""The small clean picture of a die that is kept with it, to teach a face or to train on.

Dice sets and campaigns store these, so their framing never changes, whatever the nets see.
"""

import io
import math

import numpy as np
from PIL import Image

from dicelens.vision.detect.crops import cut
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Marks, Spot

# The crop's side in pixels, and in units of the die's `size`. A pip die's size is an edge, and
# any other's is its whole width, of which a d20's top face takes little.
_PIP_DIE, _OTHER_DIE = (64, 2.0), (128, 1.5)


def crop_of(image_rgb: Pixels, top: Spot, marks: Marks | None) -> bytes:
    """A die's `crop`, upright. `top` is the centre of its top face, with the die's size."""
    side, sizes = _PIP_DIE if marks is Marks.PIPS else _OTHER_DIE
    step, middle = sizes * top.size / side, (side - 1) / 2
    to_picture = [[step, 0, top.x - middle * step], [0, step, top.y - middle * step]]
    return cut(image_rgb, np.array(to_picture, np.float32), side).tobytes()


def crop_rgb(crop: bytes) -> Pixels:
    """A die's `crop` as a read-only (side, side, 3) picture."""
    side = math.isqrt(len(crop) // 3)
    return np.frombuffer(crop, np.uint8).reshape(side, side, 3)


def is_of_pip_die(crop: bytes) -> bool:
    """Whether a crop is framed as a pip die's."""
    return len(crop_rgb(crop)) == _PIP_DIE[0]


def size_in(crop: bytes) -> float:
    """The `size` of a crop's die, in the crop's pixels."""
    side, sizes = _PIP_DIE if is_of_pip_die(crop) else _OTHER_DIE
    return side / sizes


def to_png(crop: bytes) -> bytes:
    """A crop as it is stored."""
    file = io.BytesIO()
    Image.fromarray(crop_rgb(crop)).save(file, "PNG")
    return file.getvalue()


def from_png(data: bytes) -> bytes:
    """The crop that `to_png` stored. Anything else raises `ValueError`."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as picture:
            if picture.size in ((side, side) for side, _ in (_PIP_DIE, _OTHER_DIE)):
                return picture.convert("RGB").tobytes()
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError("no whole PNG") from error
    raise ValueError("not the size of a crop")
