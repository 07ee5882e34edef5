"""Rendered throws of chosen dice on a chosen table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot
from training.render import grounds
from training.render.camera import aim
from training.render.records import PLAIN, Array, Rng
from training.render.scene import Stage, render
from training.render.staging import Layout, any_lamps
from training.render.things import pip_die

SIDE = 448


@dataclass(frozen=True, slots=True)
class Make:
    """One kind of die, in linear RGB. `seed` gives it a shape and a gloss that never change."""

    seed: int
    body: Array
    pips: Array
    pattern: int = PLAIN
    vein: Array | None = None
    clear: float = 0.0


def throw(rng: Rng, makes: Sequence[Make], table: Array) -> tuple[Pixels, list[Spot]]:
    """Up to a dozen dice under random white lamps, seen from within 35 degrees of overhead."""
    tilt = math.radians(rng.uniform(0, 35))
    camera = aim(SIDE, SIDE, rng.uniform(38, 48), rng.uniform(20, 45), tilt)
    layout = Layout(rng)
    for make in makes:
        die = pip_die(rng, make.seed, int(rng.integers(1, 7)), emblems=False)
        die["body"], die["inks"], die["pattern"] = make.body, make.pips, make.pattern
        die["vein"] = make.body if make.vein is None else make.vein
        die["clear"], die["metal"] = make.clear, 0
        while not layout.put(
            die, camera.table_at(*rng.uniform(0.14, 0.86, 2) * SIDE), rng.uniform(0, math.tau)
        ):
            die["turn"] = np.eye(3)
    ambient = rng.uniform(0.25, 0.7)
    lamps = any_lamps(rng, camera, 1 - ambient)
    scene = render(
        Stage(camera, layout.array(), lamps, ambient, grounds.cloth(rng, table, 0.08), 16)
    )
    spots = [Spot(float(at["x"]), float(at["y"]), float(at["size"])) for at in scene.labels]
    return scene.image_rgb, spots
