"""Reading a still picture: open it, see its dice, name their colours, and draw the result."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

import numpy as np

from dicelens.calibration.naming import name_dice
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.vision.io.photo import Photo, PhotoError, load_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, Reading, Spot

Picture: TypeAlias = str | os.PathLike[str] | bytes | Pixels
_Placed = TypeVar("_Placed", Die, Spot)


@dataclass(frozen=True, slots=True)
class Look:
    """A picture and what was seen in it.

    `sight` is in the pixels of the full-size upright photo, though `image_rgb` may be reduced.
    """

    image_rgb: Pixels
    sight: Reading
    file: str | None

    def reading(self, dice_set: DiceSet | None = None, one_each: Sequence[str] = ()) -> Reading:
        """The dice, named by exactly this set: None means the default names."""
        return replace(name_dice(self.sight, dice_set, one_each=one_each), file=self.file)


def read(photo: Picture, *, dice_set: DiceSet | str | None = None, fast: bool = False) -> Reading:
    """Find the dice in a picture, read their top faces and name their colours.

    `photo` is a path, a file's bytes, or a (rows, columns, 3) `uint8` array in RGB order.
    `dice_set` is a taught set or its name; without it the user's default set is used, if there is
    one. `fast` makes only the pass that a camera's frame gets. A picture without dice is a reading
    with the doubt `no-dice`; one that cannot be opened raises `DicelensError`.
    """
    chosen = choose_set(dice_set)
    return look(photo, fast=fast).reading(chosen)


def look(photo: Picture, *, fast: bool = False) -> Look:
    """Open a picture and see its dice, keeping the pixels for drawing."""
    opened = _open(photo)
    from dicelens.vision.detect.detector import see  # a bad file is refused before the nets load

    sight = see(opened.image_rgb, fast=fast)
    scale = max(opened.width, opened.height) / max(sight.width, sight.height)
    full_size = replace(
        sight,
        width=opened.width,
        height=opened.height,
        dice=tuple(_scaled(die, scale) for die in sight.dice),
        others=tuple(_scaled(other, scale) for other in sight.others),
    )
    file = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    return Look(opened.image_rgb, full_size, file)


def draw_reading(
    image_rgb: Pixels, reading: Reading, labels: Sequence[str] | None = None
) -> Pixels:
    """A copy of the picture, which may be at any scale, with each die numbered and labelled.

    `labels`, one for each die, take the place of colour and value.
    """
    from dicelens.vision.draw.annotate import Mark, draw_dice

    scale = image_rgb.shape[1] / reading.width
    texts = [_label(die) for die in reading.dice] if labels is None else labels
    marks = [
        Mark(_scaled(Spot(die.x, die.y, die.size), scale), str(number), text, bool(die.doubts))
        for number, (die, text) in enumerate(zip(reading.dice, texts, strict=True), start=1)
    ]
    marks += [Mark(_scaled(other, scale), "?", "not read", True) for other in reading.others]
    return draw_dice(image_rgb, marks)


def _open(photo: Picture) -> Photo:
    if isinstance(photo, str | os.PathLike | bytes):
        return load_photo(photo)
    if not isinstance(photo, np.ndarray):
        raise PhotoError(
            f"Cannot read a {type(photo).__name__}. Give a path, a file's bytes or an RGB array."
        )
    if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
        raise PhotoError(
            f"Cannot read an array of {photo.dtype} with the shape {photo.shape}. "
            "Give one of uint8 with the shape (rows, columns, 3), in RGB order."
        )
    return Photo(np.ascontiguousarray(photo), photo.shape[1], photo.shape[0])


def _scaled(thing: _Placed, scale: float) -> _Placed:
    return replace(thing, x=thing.x * scale, y=thing.y * scale, size=thing.size * scale)


def _label(die: Die) -> str:
    return f"{die.colour} {die.value}{'?' if die.doubts else ''}"
