"""Makes the things on the table: blocks, pip dice and dominoes."""

import math
from itertools import product

import cv2
import numpy as np

from training.render import glyphs
from training.render.materials import BLACK, RED, WHITE, dress
from training.render.polyhedra import corners
from training.render.records import (
    BOX,
    CYLINDER,
    POLYHEDRON,
    THING,
    TOP_FACE,
    Array,
    Kind,
    Record,
    Rng,
)

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
LAYOUTS: dict[int, list[tuple[int, int]]] = {
    0: [],
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


def rotation(axis: tuple[float, float, float] | Array, angle: float) -> Array:
    return np.asarray(cv2.Rodrigues(np.asarray(axis, float) * angle)[0])


def block(rng: Rng, half: tuple[float, float, float], rounding: float, shape: int = BOX) -> Record:
    """An unmarked box or cylinder of a random material."""
    thing = np.zeros(1, THING)[0]
    thing["shape"], thing["half"], thing["scale"] = shape, half, 0.5
    thing["rounding"], thing["ball"] = min(rounding, *half), 99
    thing["turn"], thing["faces"], thing["offsets"][:6] = np.eye(3), 6, np.repeat(half, 2)
    thing["normals"][:6] = [sign * axis for axis in np.eye(3) for sign in (1, -1)]
    thing["tangents"][:6] = np.repeat(np.eye(3)[[1, 2, 0]], 2, axis=0)
    dress(thing, rng)
    return thing


def stamp(
    thing: Record,
    face: int,
    glyph: int,
    reach: float,
    at: complex = 0,
    up: complex = 1j,
    stretch: float = 1.0,
    bold: float = 0.0,
) -> Record:
    """Put a glyph on a face. Its cell reaches so far each way, and its top points along `up`."""
    made = thing["stamps"][face, np.count_nonzero(thing["stamps"][face]["glyph"])]
    made["glyph"], made["stretch"], made["bold"] = glyph, stretch, bold
    made["at"], made["up"] = (at.real, at.imag), (reach * up.real, reach * up.imag)
    return made


def cube(rng: Rng) -> Record:
    """A blank die: sharp, round-edged, or with its corners turned off on a ball."""
    if rng.random() < 0.5:
        return block(rng, (1, 1, 1), rng.uniform(0.03, 0.36))
    thing = block(rng, (1, 1, 1), rng.uniform(0.04, 0.2))
    thing["ball"] = rng.uniform(1.27, 1.54)
    return thing


def pip_die(rng: Rng, look: int, value: int, *, emblems: bool = True) -> Record:
    """A d6 showing `value`. Dice with the same `look` come from the same set."""
    style = np.random.default_rng(look)
    thing = cube(style)
    thing["kind"], thing["value"] = Kind.PIP_DIE, value
    flat = min(1 - 0.55 * thing["rounding"], math.sqrt(thing["ball"] ** 2 - 1) / 1.19)
    radius = style.uniform(0.135, 0.235)
    pitch = max(style.uniform(0.42, 0.6), 2.02 * radius)
    shrink = min(1, (flat * 1.414 - 0.18) / (pitch * 1.414 + radius))
    radius, pitch = radius * shrink, pitch * shrink
    large_one = style.uniform(1.2, 2.3) if style.random() < 0.25 else 1
    reds = style.choice([0, 1, 2], p=(0.8, 0.1, 0.1)) if thing["body"].min() > 0.4 else 0
    close_two = style.uniform(0.6, 0.9) if style.random() < 0.2 else 1
    upright_two = style.random() < 0.06
    narrow_six = style.uniform(0.72, 1) if style.random() < 0.35 else 1
    emblem_face = style.choice([6, 6, 6, 1]) if emblems and style.random() < 0.06 else 0
    thing["pip_depth"] = style.uniform(0.15, 1.2) if style.random() < 0.85 else 0
    thing["pip_hollow"] = style.uniform(0.3, 0.55) if style.random() < 0.025 else 0
    emblem_reach = style.uniform(0.7, 0.95)
    thing["worn"] = style.uniform(0.1, 0.8) if style.random() < 0.25 else 0
    a, b = rng.permutation([n for n in (1, 2, 3) if n not in (value, 7 - value)])
    a, b = (n if rng.random() < 0.5 else 7 - n for n in (a, b))
    for face, shown in enumerate((a, 7 - a, b, 7 - b, value, 7 - value)):
        if shown == emblem_face:
            stamp(thing, face, style.choice(glyphs.EMBLEMS), emblem_reach)
            continue
        places = np.array(LAYOUTS[int(shown)], float) * pitch
        if shown == 2:
            places *= (0, 0.85) if upright_two else close_two
        if shown == 6:
            places[:, 0] *= narrow_six
        if rng.random() < 0.5:
            places = places[:, ::-1] * (1, -1)
        thing["pip_counts"][face] = shown
        thing["pips"][face, :shown, :2] = places + rng.normal(0, 0.006, places.shape)
        thing["pips"][face, :shown, 2] = radius * (large_one if shown == 1 else 1)
        if (shown == 1 and reds) or (shown == 4 and reds == 2):
            thing["inks"][face] = RED
    return thing


def domino(rng: Rng, look: int) -> Record:
    style = np.random.default_rng(look)
    thing = block(style, (2, 1, style.uniform(0.22, 0.55)), style.uniform(0.05, 0.28))
    thing["clear"] = 0
    if style.random() < 0.35:
        light, dark = (WHITE, BLACK) if style.random() < 0.6 else (BLACK, WHITE)
        thing["body"], thing["vein"], thing["inks"], thing["clear"] = light, light, dark, 0
    pitch, radius = style.uniform(0.45, 0.58), style.uniform(0.13, 0.21)
    pips = [
        (end + v * pitch, u * pitch, radius)
        for end in (-1, 1)
        for u, v in LAYOUTS[int(rng.integers(7))]
    ]
    pips += [(0, 0, style.uniform(0.06, 0.13))] * (style.random() < 0.5)  # The spinner.
    thing["pip_counts"][TOP_FACE] = len(pips)
    thing["pips"][TOP_FACE, : len(pips)] = np.reshape(pips, (-1, 3))
    stamp(thing, TOP_FACE, style.choice(glyphs.DOMINO_BARS), 2)
    thing["kind"], thing["pip_depth"], thing["scale"] = (
        Kind.DOMINO,
        style.uniform(0.1, 0.8),
        style.uniform(0.42, 0.6),
    )
    if rng.random() < 0.25:
        thing["turn"] = rotation((1, 0, 0), rng.choice((1, 1, 1, 2)) * math.pi / 2)
    return thing


_SKIN = np.array([p for p in product((-1, -0.6, 0.6, 1), repeat=3) if 1 in np.abs(p)])


def outline(thing: Record) -> Array:
    """Points whose hull is close to the thing, turned and scaled but not moved to its place."""
    if thing["shape"] == POLYHEDRON:
        faces = slice(thing["faces"])
        points = corners(thing["normals"][faces], thing["offsets"][faces] - thing["rounding"])
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        points *= np.minimum(lengths + 1.3 * thing["rounding"], thing["ball"]) / lengths
        feet = thing["normals"][faces] * thing["offsets"][faces, None]
        points[:, 2] = points[:, 2].clip(feet[0, 2])  # It rests on its first face.
        points = np.vstack([points, feet])
    elif thing["shape"] == CYLINDER:
        points = _SKIN / np.linalg.norm(_SKIN[:, :2], axis=1, keepdims=True)
        points[:, 2] = np.sign(points[:, 2]) * thing["half"][2]
    else:
        points = _SKIN * thing["half"]
        core = np.clip(points, thing["rounding"] - thing["half"], thing["half"] - thing["rounding"])
        out = points - core
        points = core + out * thing["rounding"] / np.linalg.norm(out, axis=1, keepdims=True)
        points *= np.minimum(1, thing["ball"] / np.linalg.norm(points, axis=1, keepdims=True))
    return np.asarray(points @ thing["turn"].T * thing["scale"])
