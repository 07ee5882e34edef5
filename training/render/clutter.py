"""Makes what lies on a table and could pass for a die."""

import math
from collections.abc import Callable

import numpy as np

from training.render import glyphs
from training.render.materials import BLACK, WHITE, any_ink, from_hsv
from training.render.records import BOX, CYLINDER, GRAINED, PLAIN, TOP_FACE, Record, Rng
from training.render.things import LAYOUTS, block, rotation, stamp


def clutter(rng: Rng, look: int | None = None) -> Record:
    """Any one thing. Those of one `look` are of a kind, as the keys of a keyboard are."""
    style = rng if look is None else np.random.default_rng(look)
    makers, shares = zip(*_MAKERS, strict=True)
    thing = makers[style.choice(len(makers), p=np.array(shares) / sum(shares))](style, rng)
    thing["clear"] *= style.random() < 0.3
    return thing


def _drill(thing: Record, holes: list[tuple[float, float, float]], face: int = TOP_FACE) -> None:
    thing["pip_counts"][face] = len(holes)
    thing["pips"][face, : len(holes)] = np.reshape(holes, (-1, 3))


def _print(thing: Record, style: Rng, rng: Rng, height: float, at: complex = 0) -> None:
    """A letter, a sign, or a number of one or two digits."""
    digits, reach = glyphs.any_digits(style), height / 2 / glyphs.TEXT_HEIGHT
    if rng.random() < style.choice((0.1, 0.7, 1.0)):
        signs = glyphs.LETTERS if rng.random() < 0.9 else (glyphs.DOT, glyphs.BAR, glyphs.PLUS)
        stamp(thing, TOP_FACE, rng.choice(signs), reach, at)
        return
    text = str(rng.integers(14))
    for n, digit in enumerate(text):
        place = at + 0.65 * height * (n - (len(text) - 1) / 2)
        stamp(thing, TOP_FACE, digits.first + int(digit), reach, place)


def _of_wood_or_ivory(thing: Record, style: Rng) -> None:
    tone = from_hsv(style.uniform(0.07, 0.14), style.uniform(0.05, 0.5), style.uniform(0.7, 0.95))
    thing["body"], thing["vein"], thing["inks"] = tone, tone * 0.8, any_ink(style, tone)
    thing["pattern"], thing["metal"], thing["clear"] = style.choice((PLAIN, GRAINED)), 0, 0


def _coin(style: Rng, rng: Rng) -> Record:
    """Or a chip, a button or a washer."""
    thing = block(style, (1, 1, style.uniform(0.06, 0.3)), 0.08, CYLINDER)
    if style.random() < 0.7:
        stamp(thing, TOP_FACE, rng.choice(glyphs.RIMS), 1)
    else:
        layout = LAYOUTS[int(style.choice((1, 2, 4)))]
        # With larger holes, or further apart, it would be a round-topped die seen from above.
        radius = style.uniform(0.06, 0.16) / len(layout) ** 0.4
        _drill(thing, [(u * 0.17, v * 0.17, radius) for u, v in layout])
    thing["scale"], thing["metal"] = style.uniform(0.3, 1.0), style.random() < 0.4
    return thing


def _number_disc(style: Rng, rng: Rng) -> Record:
    thing = block(style, (1, 1, style.uniform(0.06, 0.25)), 0.05, CYLINDER)
    if style.random() < 0.6:
        _of_wood_or_ivory(thing, style)
    _print(thing, style, rng, style.uniform(0.6, 1.1))
    dots = int(rng.integers(1, 6)) * (style.random() < 0.4)
    _drill(thing, [(0.16 * (n - (dots - 1) / 2), -0.66, 0.05) for n in range(dots)])
    thing["scale"] = style.uniform(0.45, 0.9)
    return thing


def _chip_stack(style: Rng, rng: Rng) -> Record:
    half = rng.uniform(0.4, 1.2)
    thing = block(style, (1, 1, half), 0.05, CYLINDER)
    stamp(thing, TOP_FACE, style.choice(glyphs.RIMS), 1)
    for face in range(4):
        spots = rng.uniform(-1, 1, (int(rng.integers(3, 12)), 2)) * (0.65, half - 0.1)
        radius = style.uniform(0.07, 0.14)
        _drill(thing, [(u, v, radius) for u, v in (spots if face < 2 else spots[:, ::-1])], face)
    thing["scale"] = style.uniform(0.5, 1.1)
    return thing


def _tile(style: Rng, rng: Rng) -> Record:
    """A letter tile with its score in a corner, or a taller one with a number."""
    tall = style.uniform(1.25, 1.5) if style.random() < 0.35 else style.uniform(1, 1.12)
    thing = block(style, (1, tall, style.uniform(0.14, 0.36)), style.uniform(0.04, 0.15))
    if style.random() < 0.7:
        _of_wood_or_ivory(thing, style)
    _print(thing, style, rng, style.uniform(0.75, 1.25), 1j * (tall - 1))
    if tall < 1.2 and style.random() < 0.8:
        score = glyphs.any_digits(style).first + int(rng.integers(1, 10))
        stamp(thing, TOP_FACE, score, 0.3, 0.68 - 0.62j)
    thing["groove"] = style.uniform(0, 0.6)
    return thing


def _key_cap(style: Rng, rng: Rng) -> Record:
    wide = style.uniform(1, 1.5) if style.random() < 0.35 else 1
    thing = block(style, (wide, 1, style.uniform(0.15, 0.55)), style.uniform(0.1, 0.4))
    if style.random() < 0.6:
        light, dark = (WHITE, BLACK) if style.random() < 0.4 else (BLACK, WHITE)
        thing["body"], thing["vein"], thing["inks"] = light, light, dark
    thing["pattern"], thing["dome"] = PLAIN, -style.uniform(0, 0.25)
    corner = style.choice((0, 0, -0.35 + 0.35j))
    _print(thing, style, rng, style.uniform(0.4, 0.65 if corner else 1.1), corner)
    return thing


def _plug(style: Rng, rng: Rng) -> Record:
    """Or a socket or a charger: a block with two or three pins or slots on one face."""
    half = (style.uniform(1, 1.7), 1, style.uniform(0.5, 1.1))
    thing = block(style, half, style.uniform(0.1, 0.5), CYLINDER if style.random() < 0.2 else BOX)
    if style.random() < 0.7:
        light, dark = (WHITE, BLACK) if style.random() < 0.7 else (BLACK, (0.4, 0.4, 0.4))
        thing["body"], thing["vein"], thing["inks"], thing["pattern"] = light, light, dark, PLAIN
    apart, radius = style.uniform(0.3, 0.55), style.uniform(0.07, 0.16)
    holes = [(0.0, 0.5, radius)] * (style.random() < 0.6)
    if style.random() < 0.5:
        holes += [(-apart, -0.1, radius), (apart, -0.1, radius)]
    else:
        for side in (-1, 1):
            stamp(thing, TOP_FACE, glyphs.BAR, 0.35, side * apart - 0.1j, 1)
    _drill(thing, holes)
    thing["scale"], thing["pip_depth"] = style.uniform(0.45, 1.1), 1
    if thing["shape"] == BOX and rng.random() < 0.3:
        thing["turn"] = rotation((1, 0, 0), math.pi / 2)
    return thing


def _connector(style: Rng, rng: Rng) -> Record:
    """The metal shell of a cable's plug, with two square windows near its end."""
    thing = block(style, (1, style.uniform(1, 1.5), style.uniform(0.2, 0.45)), 0.06)
    shell = from_hsv(0.12, style.uniform(0, 0.5), style.uniform(0.5, 0.9))
    thing["body"], thing["vein"], thing["inks"] = shell, 0.7 * shell, BLACK
    thing["metal"], thing["clear"] = style.uniform(0.2, 1), 0
    reach, apart = style.uniform(1.1, 1.5), style.uniform(0.42, 0.55)
    for side in (-1, 1):
        stamp(thing, TOP_FACE, glyphs.BAR, reach, side * apart + 0.2j, stretch=0.23)
    return thing


def _sticker(style: Rng, rng: Rng) -> Record:
    """A logo or a label, printed flat."""
    shape = CYLINDER if style.random() < 0.3 else BOX
    thing = block(style, (1, 1, 0.02), 0.02, shape)
    stamp(thing, TOP_FACE, rng.choice(glyphs.BADGES if rng.random() < 0.7 else glyphs.EMBLEMS), 0.9)
    thing["pattern"], thing["clear"], thing["scale"] = PLAIN, 0, style.uniform(0.4, 0.8)
    return thing


def _wooden_cube(style: Rng, rng: Rng) -> Record:
    """A board game's blank cube or house, or a brick whose studs are of its own colour."""
    thing = block(style, (style.choice((1, 1, 1.3, 2)), 1, style.uniform(0.6, 1)), 0.08)
    thing["pattern"], thing["scale"] = PLAIN, style.uniform(0.25, 0.5)
    if style.random() < 0.4:
        thing["inks"], thing["pip_depth"] = thing["body"], -style.uniform(0.5, 1.5)
        _drill(thing, [(0.5 * u, 0.5 * v, 0.3) for u, v in LAYOUTS[4]])
    return thing


def _pen(style: Rng, rng: Rng) -> Record:
    return block(style, (rng.uniform(1.4, 7), 0.6, 0.6), style.uniform(0.3, 0.6))


def _bead(style: Rng, rng: Rng) -> Record:
    thing = block(style, (1, 1, style.uniform(0.5, 1)), 1)
    thing["scale"] = style.uniform(0.2, 0.6)
    return thing


def _plate(style: Rng, rng: Rng) -> Record:
    """A plate with holes, like a key's."""
    length = style.uniform(1.4, 3)
    thing = block(style, (length, 1, style.uniform(0.08, 0.6)), style.uniform(0.05, 0.5))
    holes = rng.uniform((-0.8 * length, -0.6, 0.08), (0.8 * length, 0.6, 0.3), (3, 3))
    _drill(thing, [tuple(hole) for hole in holes[: rng.integers(4)]])
    thing["metal"] = style.random() < 0.4
    return thing


_MAKERS: tuple[tuple[Callable[[Rng, Rng], Record], int], ...] = (
    (_coin, 14),
    (_number_disc, 9),
    (_chip_stack, 7),
    (_tile, 16),
    (_key_cap, 16),
    (_plug, 10),
    (_connector, 5),
    (_sticker, 6),
    (_wooden_cube, 8),
    (_pen, 6),
    (_bead, 5),
    (_plate, 7),
)
