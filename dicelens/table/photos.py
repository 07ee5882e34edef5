"""Reading a still picture: open it, see its dice, name their colours, and draw the result."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.table.shot import Shot
from dicelens.vision.io.photo import MOST_PIXELS_KEPT, Photo, PhotoError, load_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.track.tray import WHOLE_PICTURE, Tray
from dicelens.vision.types import NOT_READ, Die, Marks, Reading

Picture: TypeAlias = str | os.PathLike[str] | bytes | Pixels

_FIRST_LOOK_PIXELS = MOST_PIXELS_KEPT // 4
# Dice this wide in a reduced photo show the reader all that it can use, and any that the reduction
# hid would be under half their size.
_AMPLE_DIE_PX = 48
_EDGE_PER_WIDTH = 0.8  # marks are sized for a cube's edge, and a numeral die gives its whole width


def read(photo: Picture, *, dice_set: DiceSet | str | None = None, fast: bool = False) -> Reading:
    """Find the dice in a picture, read their top faces and name their colours.

    `photo` is a path, a file's bytes, or a (rows, columns, 3) `uint8` array in RGB order.
    `dice_set` is a taught set or its name; without it the user's default set is used, if there is
    one. `fast` makes only the pass that a camera's frame gets. A picture without dice is a reading
    with the doubt `no-dice`; one that cannot be opened raises `DicelensError`.
    """
    return look(photo, choose_set(dice_set), fast=fast).reading


def look(
    photo: Picture | Photo,
    dice_set: DiceSet | None = None,
    *,
    one_each: Sequence[str] = (),
    fast: bool = False,
    tray: Tray = WHOLE_PICTURE,
) -> Shot:
    """Open a picture and read the dice in its `tray`, named by exactly this set.

    The reading is in the pixels of the full-size upright photo, though the picture may be reduced.
    """
    file = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
    if isinstance(photo, str | os.PathLike | bytes):
        photo = load_photo(photo)
    reduced = photo.pixels(_FIRST_LOOK_PIXELS) if isinstance(photo, Photo) else _checked(photo)
    from dicelens.vision.detect.detector import see  # a bad file is refused before the nets load

    sight = tray.keep(see(reduced, fast=fast))
    if isinstance(photo, Photo):
        if max(reduced.shape) < max(photo.image.size) and not _shows_ample_dice(sight):
            sight = tray.keep(see(photo.pixels(), fast=fast))
        sight = _resized(sight, photo.width, photo.height)
    return Shot(replace(name_dice(sight, dice_set, one_each=one_each), file=file), reduced)


def draw_reading(
    image_rgb: Pixels, reading: Reading, labels: Sequence[str] | None = None
) -> Pixels:
    """A copy of the picture, which may be at any scale, with each die numbered and labelled.

    `labels` take the place of shape, colour and value, for so many of `reading.all_dice`.
    """
    from dicelens.vision.draw.annotate import Mark, draw_dice

    scale = image_rgb.shape[1] / reading.width
    marks = []
    for number, die in enumerate(reading.all_dice, start=1):
        label = labels[number - 1] if labels and number <= len(labels) else _label(die)
        doubted = bool(die.doubts) or die.value is None
        edge = die.size * (_EDGE_PER_WIDTH if die.marks is Marks.NUMERALS else 1)
        marks.append(Mark(_scaled(replace(die, size=edge), scale), str(number), label, doubted))
    return draw_dice(image_rgb, marks)


def _checked(photo: object) -> Pixels:
    if not isinstance(photo, np.ndarray):
        raise PhotoError(
            f"Cannot read a {type(photo).__name__}. Give a path, a file's bytes or an RGB array."
        )
    if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
        raise PhotoError(
            f"Cannot read an array of {photo.dtype} with the shape {photo.shape}. "
            "Give one of uint8 with the shape (rows, columns, 3), in RGB order."
        )
    return np.ascontiguousarray(photo)


def _shows_ample_dice(sight: Reading) -> bool:
    """One die must be beyond doubt, or a large look-alike could stand for a tray of small dice."""
    sure = any(die.value is not None and not die.doubts for die in sight.all_dice)
    return sure and all(die.size >= _AMPLE_DIE_PX for die in sight.all_dice)


def _resized(sight: Reading, width: int, height: int) -> Reading:
    scale = max(width, height) / max(sight.width, sight.height)
    return replace(
        sight,
        width=width,
        height=height,
        dice=tuple(_scaled(die, scale) for die in sight.dice),
        others=tuple(_scaled(die, scale) for die in sight.others),
    )


def _scaled(die: Die, scale: float) -> Die:
    shapes = tuple(_scaled(shape, scale) for shape in die.other_shapes)
    return replace(
        die, x=die.x * scale, y=die.y * scale, size=die.size * scale, other_shapes=shapes
    )


def _label(die: Die) -> str:
    """`red 4`, `red d8: 7?`, `not read; type it`."""
    if die.value is None:
        return NOT_READ
    shape = None if die.marks is Marks.PIPS or die.shape is None else f"{die.shape}:"
    return " ".join(filter(None, (die.colour, shape, f"{die.face}{'?' * bool(die.doubts)}")))
