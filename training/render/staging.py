"""Stages random scenes: things thrown, huddled or lined up, under random lamps."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from training.render.camera import Camera, aim
from training.render.clutter import clutter
from training.render.grounds import any_ground, clouds
from training.render.materials import fade_ink
from training.render.numeral_dice import other_die
from training.render.records import LAMP, THING, Array, Kind, Record, Rng
from training.render.scene import Stage
from training.render.things import domino, outline, pip_die, rotation

SIDE = 384
_FLUSH_SHARE = (
    0.2  # Of scenes of pip dice: sharp dice pushed together, which look much like dominoes.
)
_GLARE_SHARE = 0.3  # Of lamps.
_FAINT_ONE_IN = 9  # Of sets of pip dice.
_MOST_THINGS = 60
# A scene's shares of pip dice, other dice, dominoes and clutter, and how often it has that mix.
_PIP_MIXES = {
    (1, 0, 0, 0): 0.42,
    (0.7, 0.08, 0.02, 0.2): 0.28,
    (0.45, 0.45, 0, 0.1): 0.09,
    (0.12, 0, 0.76, 0.12): 0.07,
    (0.08, 0.04, 0, 0.88): 0.14,
}
_NUMERAL_MIXES = {(0, 1, 0, 0): 0.7, (0.1, 0.8, 0, 0.1): 0.3}


class Layout:
    """Things at rest on the table, none inside another."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.things: list[Record] = []
        self._feet: list[tuple[float, float, float, Array]] = []

    def put(self, thing: Record, start: Array, yaw: float, slide: Array | None = None) -> bool:
        """Set a thing down at `start`, or as near as it fits along the direction `slide`."""
        thing["turn"] = rotation((0, 0, 1), yaw) @ thing["turn"]
        thing["phase"] = self.rng.uniform(0, 16, 3)
        points = outline(thing)
        foot = cv2.convexHull(points[:, :2].astype(np.float32))[:, 0]
        reach = float(np.linalg.norm(foot, axis=1).max())
        for step in range(1 if slide is None else 26):
            at = start if slide is None else start + slide * (0.95 + 0.06 * step)
            x, y = at.tolist()
            moved = (foot + at).astype(np.float32)
            if not any(
                cv2.intersectConvexConvex(moved, other)[0] > 1e-3
                for other_x, other_y, other_reach, other in self._feet
                if math.hypot(x - other_x, y - other_y) < reach + other_reach
            ):
                thing["place"] = (x, y, -points[:, 2].min())
                self.things.append(thing)
                self._feet.append((x, y, reach, moved))
                return True
        return False

    def array(self) -> Array:
        return np.array(self.things, THING)


def lamp(
    towards: Array, distance: float, power: float | Array, spread: float, shine: float
) -> Record:
    made = np.zeros(1, LAMP)[0]
    made["place"], made["power"] = towards / np.linalg.norm(towards) * distance, power
    made["spread"], made["shine"] = spread, shine
    return made


def any_lamps(rng: Rng, camera: Camera, total: float) -> Array:
    """One to three lamps; some sit where they glare on top faces, and some are rings."""
    lamps = []
    for share in rng.dirichlet(np.ones(rng.choice((1, 1, 2, 3)))):
        pick, bearing, height = rng.random(), rng.uniform(0, math.tau), rng.uniform(0.3, 1.35)
        towards = np.array((math.cos(bearing), math.sin(bearing), math.tan(height)))
        if pick < _GLARE_SHARE:  # Opposite the camera, or beside it like a flash.
            side = (-1, -1, 1) if pick < 0.6 * _GLARE_SHARE else 1
            towards = camera.eye / np.linalg.norm(camera.eye) * side
            towards[:2] += rng.normal(0, 0.12, 2)
        spread = math.exp(rng.uniform(math.log(0.03), math.log(0.45)))
        power = total * share * np.exp(rng.normal(0, 0.03, 3))
        shine = min(rng.uniform(0.3, 1.2) / spread**2, rng.uniform(15, 120))
        if towards @ (camera.eye * (-1, -1, 1)) > 0.93 * np.linalg.norm(towards) * np.linalg.norm(
            camera.eye
        ):
            shine = min(shine, rng.uniform(3, 22))  # Past this, glare wipes the pips out.
        lamps.append(lamp(towards, rng.uniform(14, 70), power, spread, shine))
        if rng.random() < 0.22:
            ring = lamps[-1]
            ring["place"][:2] *= 0.2
            ring["ring"], ring["spread"] = rng.uniform(0.65, 0.9), rng.uniform(0.2, 0.7)
            ring["shine"] = rng.uniform(10, 45)
    return np.array(lamps, LAMP)


def _any_things(rng: Rng, camera: Camera, count: int, numerals: bool, held_out: bool) -> Array:
    layout = Layout(rng)
    looks = rng.integers(1 << 62, size=rng.choice((1, 3, 30, 30, 30)))
    mixes = _NUMERAL_MIXES if numerals else _PIP_MIXES
    shares = list(mixes)[rng.choice(len(mixes), p=list(mixes.values()))]
    huddle, in_rows = rng.choice((0.0, 0.25, 0.55, 0.85)), rng.random() < 0.25 + 0.4 * shares[2]
    spread = rng.choice((0.02, 0.15))
    if numerals:
        huddle, in_rows = huddle / 2, False
    elif shares[3] > 0.5 and rng.random() < 0.7:  # A keyboard, or a game of tiles.
        looks, huddle, in_rows = looks[:1], rng.uniform(0.5, 1), True
    if flush := shares[0] == 1 and rng.random() < _FLUSH_SHARE:
        huddle, in_rows, spread = rng.uniform(0.4, 0.7), True, 0.0
    yaw, margin = rng.uniform(0, math.tau), 0.11 if numerals else 0.06
    for _ in range(count):
        look, sort = int(rng.choice(looks)), rng.choice(4, p=shares)
        if sort == 0:
            thing = pip_die(rng, look, int(rng.integers(1, 7)))
            thing["scale"] *= math.exp(np.random.default_rng(look).normal(0, spread))
            if look % _FAINT_ONE_IN == 0:
                fade_ink(thing, np.random.default_rng(look + 1))
            if flush:
                thing["rounding"], thing["ball"] = 0.03 + look % 100 / 900, 99
        elif sort == 1:
            thing = other_die(rng, held_out=held_out)
        else:
            thing = domino(rng, int(looks[0])) if sort == 2 else clutter(rng, look)
        beside = bool(layout.things) and rng.random() < huddle
        if thing["kind"] == Kind.PIP_DIE and beside and not in_rows and rng.random() < 0.06:
            thing["turn"], thing["cocked"] = rotation((1, 0, 0), rng.uniform(0.4, 0.72)), 1
        yaw = yaw + rng.normal(0, 0.015) if in_rows and beside else rng.uniform(0, math.tau)
        for _ in range(3):
            turn, quarter = thing["turn"].copy(), rng.integers(4) * math.pi / 2
            if beside:
                bearing = (
                    yaw + rng.integers(4) * math.pi / 2 if in_rows else rng.uniform(0, math.tau)
                )
                start = layout.things[int(rng.integers(len(layout.things)))]["place"][:2]
                slide = np.array((math.cos(bearing), math.sin(bearing)))
            else:
                start, slide = camera.table_at(*rng.uniform(margin, 1 - margin, 2) * SIDE), None
            if layout.put(thing, start, yaw + quarter, slide):
                break
            thing["turn"] = turn
    return layout.array()


def any_camera(rng: Rng, edge_px: float, lowest_degrees: float) -> Camera:
    """From overhead a picture may lie any way round, but a low camera is nearly always upright.

    That is all that tells a top face from a side, when a low camera sees two faces square on.
    """
    pick = rng.random()
    if pick < 0.5:
        tilt, roll = (
            rng.uniform(0, 26) if pick < 0.44 else rng.uniform(26, 44),
            rng.uniform(-3.2, 3.2),
        )
    else:
        tilt, roll = rng.triangular(12, 38, lowest_degrees), rng.normal(0, 0.2)
    nearest = 2.35 + max(0, tilt - 45) / 30  # Keeps the horizon out of the picture.
    if tilt < 35 and edge_px > 50 and rng.random() < 0.4:  # A phone held close.
        nearest = 1.6
    return aim(SIDE, SIDE, edge_px, math.exp(rng.uniform(nearest, 3.9)), math.radians(tilt), roll)


def any_stage(
    rng: Rng, photos: Sequence[Path] = (), *, numerals: bool = False, held_out: bool = False
) -> Stage:
    """A random 384-pixel scene under near-neutral light. `photos` may serve as table tops.

    One for `numerals` has mostly such dice, and closer. A `held_out` one has its own typefaces.
    """
    if numerals:
        edge_px = rng.uniform(50, 76)
    else:
        edge_px = rng.uniform(32, 62) if rng.random() < 0.93 else rng.uniform(90, 210)
    camera = any_camera(rng, edge_px, 64 if numerals else 76)
    count = min(_MOST_THINGS, 1 + int(rng.uniform(0.18, 0.36) * (SIDE / edge_px) ** 2))
    ambient = 0.04 + 0.8 * rng.beta(1, 1.7)
    gloom = np.exp(rng.uniform(0, 0.2) * clouds(rng, 3, 3, (SIDE, SIDE)))
    if rng.random() < 0.25:
        edge = np.clip(clouds(rng, 4, 4, (SIDE, SIDE)) * rng.uniform(2, 25), 0, 1)
        gloom *= 1 - rng.uniform(0.3, 0.8) * edge
    return Stage(
        camera,
        _any_things(rng, camera, count, numerals, held_out),
        any_lamps(rng, camera, 1 - ambient),
        ambient,
        any_ground(rng, photos),
        SIDE / min(edge_px, 70) * rng.uniform(0.8, 2.2),
        rng.uniform(0, math.tau),
        gloom * rng.uniform(0.7, 1.05),
    )
