"""Renders the sheets of dice from which the camera's tests compose their films.

Run `python -m training.sprites` from the root to draw them again.
"""

from pathlib import Path

import cv2
import numpy as np

from training.render.camera import aim
from training.render.numeral_dice import numeral_die
from training.render.records import LAMP, Array, Record
from training.render.scene import Stage, render
from training.render.staging import Layout, lamp
from training.render.things import pip_die

FOLDER = Path("tests/camera")
# A cell's side and a cube's edge in pixels; the camera's tilt and the die's turn in radians.
View = tuple[int, int, float, float]
OF_PIPS, OF_NUMERALS = (96, 64, 0.0, 0.0), (144, 84, 0.2, 0.4)
PLAIN_LOOK, LETTERING = 3, 1
# The body's and the ink's linear RGB. The pip dice have one row for each.
PAINTS = WHITE, RED, BLUE = (
    ((0.85, 0.85, 0.82), (0.01, 0.01, 0.01)),
    ((0.6, 0.02, 0.02), (0.85, 0.85, 0.85)),
    ((0.02, 0.08, 0.55), (0.85, 0.85, 0.85)),
)
# Paint, sides and value, as `tests/camera/film.py` lists them.
NUMERALS = (
    (RED, 4, 3),
    (RED, 6, 4),
    (WHITE, 6, 2),
    (BLUE, 8, 5),
    (WHITE, 10, 8),
    (WHITE, 100, 40),
    (RED, 12, 12),
    (BLUE, 20, 14),
)


def sprite(die: Record, paint: tuple[tuple[float, ...], ...], view: View) -> Array:
    """One die, as BGRA."""
    cell, edge, tilt, turn = view
    body, ink = paint
    die["body"], die["vein"], die["inks"], die["pattern"], die["clear"] = body, body, ink, 0, 0
    layout = Layout(np.random.default_rng(0))
    layout.put(die, np.zeros(2), turn)
    lamps = np.array([lamp(np.array((0.6, 0.5, 1.0)), 40, 0.5, 0.2, 8)], LAMP)
    ground = np.full((8, 8, 3), 0.15, np.float32)
    scene = render(Stage(aim(cell, cell, edge, 40, tilt), layout.array(), lamps, 0.5, ground, 8))
    alpha = (scene.owners > 0).astype(np.uint8) * 255
    return np.dstack([scene.image_rgb[..., ::-1] * (alpha[..., None] > 0), alpha])


def _with_pips(value: int) -> Record:
    return pip_die(np.random.default_rng(value), PLAIN_LOOK, value, emblems=False)


def _with_numerals(sides: int, value: int) -> Record:
    die = numeral_die(np.random.default_rng(LETTERING), sides, value, plain=True)
    die["ink_metal"], die["metal"], die["worn"], die["groove"] = 0, 0, 0, 0.55
    return die


if __name__ == "__main__":
    pipped = [[sprite(_with_pips(n), paint, OF_PIPS) for n in range(1, 7)] for paint in PAINTS]
    numerals = [
        sprite(_with_numerals(sides, value), paint, OF_NUMERALS) for paint, sides, value in NUMERALS
    ]
    for name, rows in (("dice.png", pipped), ("numerals.png", [numerals])):
        sheet = np.vstack([np.hstack(row) for row in rows])
        cv2.imwrite(str(FOLDER / name), sheet, [cv2.IMWRITE_PNG_COMPRESSION, 9])
