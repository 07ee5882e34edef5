"""Makes numeral dice as they are sold, and the dice of symbols and odd shapes that are not read."""

import cmath
import math
from dataclasses import dataclass, replace

import numpy as np

from dicelens.vision.detect.numerals import BARE_SIX, LOGO, TEXTS
from dicelens.vision.types import faces_of
from training.render import glyphs
from training.render.materials import BLACK, GOLD, any_ink, dress_as_numeral_die
from training.render.polyhedra import corners, normals
from training.render.records import POLYHEDRON, Kind, Record, Rng
from training.render.things import cube, stamp

_SHARES = {4: 0.15, 6: 0.12, 8: 0.16, 10: 0.16, 100: 0.12, 12: 0.08, 20: 0.21}
_ODD_SHAPES = (5, 7, 14, 16, 24, 30)
_MARKS = (0.5, 0.44, 0.06)  # The shares of a dot beside a 6 or 9, a bar, and a dot below.


@dataclass(frozen=True, slots=True)
class _Shape:
    """In local units, with the faces 1 from the middle, but for `scale`, which is in a d6's edges.

    `edge` is its size to the finder, `room` the radius of a face's incircle, and `heights` the
    range of a single digit's height.
    """

    scale: float
    edge: float
    room: float
    heights: tuple[float, float]


_SHAPES = {
    4: _Shape(0.27, 3.55, 1.41, (1.0, 1.45)),
    5: _Shape(0.38, 2.8, 1.0, (0.9, 1.2)),
    6: _Shape(0.5, 2.0, 1.0, (0.8, 1.35)),
    7: _Shape(0.48, 2.3, 0.73, (0.7, 1.0)),
    8: _Shape(0.46, 2.2, 0.71, (0.62, 1.05)),
    10: _Shape(0.49, 2.2, 0.55, (0.56, 0.94)),
    12: _Shape(0.56, 2.2, 0.62, (0.56, 0.9)),
    14: _Shape(0.54, 2.2, 0.4, (0.45, 0.62)),
    16: _Shape(0.54, 2.2, 0.38, (0.42, 0.58)),
    20: _Shape(0.6, 2.2, 0.38, (0.37, 0.56)),
    24: _Shape(0.66, 2.2, 0.38, (0.35, 0.48)),
    30: _Shape(0.72, 2.2, 0.32, (0.3, 0.42)),
}


@dataclass(frozen=True, slots=True)
class _Lettering:
    """How one die's numerals are cut. `mark` tells a 6 from a 9, and `room` is their width.

    `taper` is a second digit's size beside the first's.
    """

    digits: glyphs.Digits
    height: float
    room: float
    stretch: float
    bold: float
    gap: float
    mark: str
    taper: float = 1.0


def other_die(rng: Rng, *, held_out: bool = False) -> Record:
    """Any die without pips."""
    pick = rng.random()
    if pick < 0.05:
        return symbol_die(rng)
    if pick < 0.09:
        return numeral_die(rng, int(rng.choice(_ODD_SHAPES)), held_out=held_out)
    sides = int(rng.choice(list(_SHARES), p=list(_SHARES.values())))
    return numeral_die(rng, sides, held_out=held_out)


def symbol_die(rng: Rng) -> Record:
    """A Fate die, or a die of pictures or letters."""
    fate = rng.random() < 0.3
    sides = 6 if fate else int(rng.choice((6, 6, 6, 6, 8, 12)))
    thing = _blank_die(rng, sides)
    pool = glyphs.EMBLEMS if rng.random() < 0.6 else glyphs.BADGES
    reach = _SHAPES[sides].room * rng.uniform(0.72, 1.0)
    for face in range(sides):
        if glyph := rng.choice((0, glyphs.BAR, glyphs.PLUS) if fate else pool):
            stamp(thing, face, glyph, reach)
    return thing


def numeral_die(
    rng: Rng, sides: int, value: int | None = None, *, held_out: bool = False, plain: bool = False
) -> Record:
    """A die of so many `sides` that shows `value`. A `plain` one has no frame, scrolls or logo."""
    count = 10 if sides == 100 else sides
    thing, shape = _blank_die(rng, count), _SHAPES[count]
    trim = 1.0 if plain else rng.random()
    framed, ornate = trim < 0.2, 0.16 < trim < 0.225
    if framed:
        _frame(thing, rng, shape.room, metal=trim < 0.12)
    lettering = _any_lettering(rng, sides, 0.85 if framed else 1.0, held_out)
    values = list(rng.permutation(faces_of(sides)))
    top = int(thing["normals"][:count, 2].argmax()) if sides != 4 else 0
    if value is not None:
        values.remove(value)
        values.insert(top, value)
    thing["sides"], thing["value"] = sides * (sides in _SHARES), values[top]
    if sides == 4:
        _letter_d4(thing, rng, lettering, values)
    else:
        has_logo = not plain and sides in (6, 12, 20) and rng.random() < 0.12
        _letter_faces(thing, rng, lettering, sides, values, top, logo_for=sides * has_logo)
    if ornate:
        scrolls = rng.choice(glyphs.SCROLLWORK)
        for face in range(count):
            stamp(thing, face, scrolls, shape.room * (1 if sides == 6 else 1.7))["ornament"] = 1
    return thing


def _blank_die(rng: Rng, sides: int) -> Record:
    thing, shape = cube(rng), _SHAPES[sides]
    dress_as_numeral_die(thing, rng)
    thing["kind"], thing["scale"], thing["edge"] = Kind.OTHER_DIE, shape.scale, shape.edge
    if sides == 6:
        if rng.random() < 0.6:  # Those of a role-player's set are seldom as round as pip dice.
            thing["rounding"], thing["ball"] = rng.uniform(0.03, 0.18), 99
        return thing
    planes = normals(sides, rng.choice((0.9, 0.95, 1, 1, 1.05, 1.1, 1.18)) if sides == 10 else 1.0)
    vertices = corners(planes, np.ones(sides))
    thing["shape"], thing["faces"] = POLYHEDRON, sides
    thing["normals"][:sides], thing["offsets"][:sides] = planes, 1
    for face, normal in enumerate(planes):
        own = vertices[vertices @ normal > 0.999]
        meeting = (own @ planes.T > 0.999).sum(axis=1)  # Most faces meet in a d10's point.
        across = np.cross(own[(meeting + rng.random(len(own)) / 2).argmax()], normal)
        thing["tangents"][face] = across / np.linalg.norm(across)
    reach = np.linalg.norm(vertices, axis=1).max()
    thing["rounding"] = math.exp(rng.uniform(-3.4, -1.6)) * min(1.6, shape.room + 0.4)
    thing["ball"] = 1 + (reach - 1) * rng.uniform(0.6, 0.95) if rng.random() < 0.2 else 99
    if sides == 4 and rng.random() < 0.25:  # With its points cut off.
        thing["faces"], thing["normals"][4:8] = 8, -planes
        thing["offsets"][4:8] = rng.uniform(2.3, 2.75)
    return thing


def _frame(thing: Record, rng: Rng, room: float, *, metal: bool) -> None:
    """A raised metal rim round enamel, with numerals to match, or an inked line round each face."""
    width = room * rng.uniform(0.1, 0.27)
    if metal:
        colour = np.array((GOLD, (0.6, 0.6, 0.6), (0.6, 0.28, 0.14), BLACK)[rng.integers(4)])
        colour = (colour + 0.03) * rng.uniform(0.6, 1.15)
        thing["frame"], thing["frame_colour"], thing["frame_metal"] = (-1, width), colour, 1
        thing["inks"], thing["ink_metal"], thing["groove"] = colour, 1, -rng.uniform(0.4, 1.1)
        thing["clear"], thing["metal"], thing["worn"] = 0, 0, 0
        if np.linalg.norm(thing["body"] ** 0.45 - colour**0.45) < 0.25:
            thing["body"] = thing["vein"] = any_ink(rng, colour)
        if thing["shape"] != POLYHEDRON and rng.random() < 0.5:
            thing["mitre"] = rng.uniform(0.1, 0.4)
    else:
        start = -1 if rng.random() < 0.3 else width * rng.uniform(0.4, 0.7)
        thing["frame"], thing["frame_colour"] = (start, width), thing["inks"][0]


def _any_lettering(rng: Rng, sides: int, scale: float, held_out: bool) -> _Lettering:
    shape, digits = (
        _SHAPES[10 if sides == 100 else sides],
        glyphs.any_digits(rng, held_out=held_out),
    )
    unmarked = 0.55 if sides <= 8 else 0.02
    mark = "" if rng.random() < unmarked else str(rng.choice(("dot", "bar", "dot below"), p=_MARKS))
    return _Lettering(
        digits,
        rng.uniform(*shape.heights) * scale * (0.8 if sides == 100 else 1),
        shape.room * rng.uniform(1.35, 1.75) * scale,
        math.exp(rng.normal(-0.04, 0.11)),
        max(-0.1 * digits.stroke, rng.uniform(0.105, 0.215) - digits.stroke) * glyphs.TEXT_HEIGHT,
        rng.uniform(0.06, 0.2),
        mark,
    )


def _letter_faces(
    thing: Record,
    rng: Rng,
    lettering: _Lettering,
    sides: int,
    values: list[int],
    top: int,
    logo_for: int,
) -> None:
    """One numeral on each face. A face's second axis points to a corner: on a d10, the point."""
    up, at, pick = 1j, 1j * rng.normal(0, 0.025), rng.random()
    if sides in (10, 100):
        along_the_face = sides == 100 and pick < 0.6
        at -= 1j * rng.uniform(0.1, 0.38) * (0.6 if along_the_face else 1)  # Where a kite is wide.
        up = rng.choice((1, -1, -1)) if along_the_face else -1j if pick > 0.9 else 1j
        if along_the_face:  # There is room for taller digits, if the one by the point is smaller.
            grown, taper = rng.uniform(1, 1.18), rng.uniform(0.62, 1.1) if up == -1 else 1
            height, room = grown * lettering.height, 1.2 * lettering.room
            lettering = replace(lettering, height=height, room=room, taper=min(1, taper))
    elif sides != 6 and pick < (0.3 if sides == 12 else 0.06):
        up = -1j
    ten = "0" if sides == 10 and rng.random() < 0.75 else "10"
    for face, value in enumerate(values):
        if sides == 6:
            up = 1j ** int(rng.integers(4)) * (cmath.rect(1, math.pi / 4) if pick < 0.04 else 1)
        if value == logo_for > 0:
            stamp(thing, face, rng.choice(glyphs.EMBLEMS), 0.75 * lettering.height, at, up)
            _inscribe(thing, face, face, LOGO, face == top, at, up * lettering.height / 2)
            thing["value"] = -1 if face == top else thing["value"]
        else:
            text = f"{value:02}" if sides == 100 else ten if value == 10 else str(value)
            _write(thing, face, face, lettering, text, face == top, at, up)


def _letter_d4(thing: Record, rng: Rng, lettering: _Lettering, values: list[int]) -> None:
    """Each corner's value stands upright on its three faces: by the corner, or by the far edge."""
    out = rng.uniform(1.0, 1.55) if rng.random() < 0.7 else -rng.uniform(0.68, 0.85)
    slot = 0
    for face, normal in enumerate(thing["normals"][:4]):
        across = thing["tangents"][face]
        for corner in set(range(4)) - {face}:  # Each lies opposite the face of its number.
            way = -thing["normals"][corner]
            up = complex(way @ across, way @ np.cross(normal, across))
            up /= abs(up)
            small = lettering if out > 0 else replace(lettering, height=0.82 * lettering.height)
            _write(thing, face, slot, small, str(values[corner]), corner == 0, out * up, up)
            slot += 1


def _write(
    thing: Record,
    face: int,
    slot: int,
    lettering: _Lettering,
    text: str,
    counts: bool,
    at: complex,
    up: complex,
) -> None:
    digits, height, stretch = lettering.digits, lettering.height, lettering.stretch
    thicker = lettering.bold / glyphs.TEXT_HEIGHT
    sizes = (1, lettering.taper)[: len(text)]
    widths = [(digits.widths[int(d)] + thicker) * size for d, size in zip(text, sizes, strict=True)]
    whole = sum(widths) + lettering.gap * (len(text) - 1)
    mark = lettering.mark if text in ("6", "9") else ""
    if len(text) > 1 and (crowding := whole * stretch * height / lettering.room) > 1:
        height, stretch = height / crowding**0.4, stretch / crowding**0.6
    if mark in ("bar", "dot below"):
        height, at = 0.9 * height, at + 0.08 * height * up
    right, left_off = -1j * up * height * stretch, -whole / 2
    reach = height / 2 / glyphs.TEXT_HEIGHT
    for digit, width, size in zip(text, widths, sizes, strict=True):
        place = at + right * (left_off + width / 2)
        glyph = digits.first + int(digit)
        stamp(thing, face, glyph, size * reach, place, up, stretch, lettering.bold)
        left_off += width + lettering.gap
    stroke = (digits.stroke + thicker) * height
    below = at - up * (height * (0.52 + thicker / 2 + 0.6 * lettering.gap) + stroke / 2)
    if mark == "bar":
        stamp(thing, face, glyphs.BAR, 3 * stroke, below, up, abs(right) * whole / 4.2 / stroke)
    elif mark:
        beside = at + right * (whole / 2 + lettering.gap + 0.04) - up * 0.42 * height
        stamp(thing, face, glyphs.DOT, stroke, beside if mark == "dot" else below, up)
    if text in ("6", "9") and not mark:
        text, up = BARE_SIX, up if text == "6" else -up
    _inscribe(thing, face, slot, text if text in TEXTS else LOGO, counts, at, up * height / 2)


def _inscribe(
    thing: Record, face: int, slot: int, text: str, counts: bool, at: complex, up: complex
) -> None:
    normal, across = thing["normals"][face], thing["tangents"][face]
    axes = np.array([across, np.cross(normal, across)])
    place, right, upward = (np.array((z.real, z.imag)) @ axes for z in (at, -1j * up, up))
    thing["inscriptions"][slot] = TEXTS.index(text), counts, normal + place, right, upward
