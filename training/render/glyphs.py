"""The atlas of marks other than pips: digits, letters, emblems, scrollwork, bars and rims.

Each is a signed distance field, so that any die can draw it bolder, or as a groove.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from training.render.records import FIELD_EDGE, FIELD_STEPS, Array, Rng
from training.render.typefaces import dingbats, typefaces

SIDE = 96
TEXT_HEIGHT = 60 / SIDE  # A digit's or a letter's share of its cell.
DOT, BAR, PLUS = 1, 2, 3
EMBLEMS = range(4, 304)
DOMINO_BARS = range(EMBLEMS.stop, EMBLEMS.stop + 8)
RIMS = range(DOMINO_BARS.stop, DOMINO_BARS.stop + 12)
BADGES = range(RIMS.stop, RIMS.stop + 120)
SCROLLWORK = range(BADGES.stop, BADGES.stop + 60)
LETTERS = range(SCROLLWORK.stop, SCROLLWORK.stop + 156)
_FIRST_DIGIT = LETTERS.stop
_CUTS = 3  # Of each typeface: as it is, and bent a little, which makes new ones.
_DINGBATS = "☠☘☢☣☮☯☸☼♔♕♘♚♛♞♠♣♥♦⚓⚔⚖⚙⚛⚜⚡★☆✠✤✦✪✯✵✸✿❀❂❄❖❦☀☂☄☕☽♆♨✈✘➳"


@dataclass(frozen=True, slots=True)
class Digits:
    """One cut of a typeface: the atlas index of its 0, and in heights its widths and its stroke."""

    first: int
    widths: tuple[float, ...]
    stroke: float


def any_digits(rng: Rng, *, held_out: bool = False) -> Digits:
    shares = np.repeat([face.share * (face.held_out == held_out) for face in typefaces()], _CUTS)
    return _digits(int(rng.choice(len(shares), p=shares / shares.sum())))[0]


@cache
def atlas() -> Array:
    """All glyphs, (n, 96, 96); the first is blank."""
    rng = np.random.default_rng(0)
    dot, bar = _blank(), _blank()
    cv2.circle(dot, (48, 48), 30, (255,), -1, cv2.LINE_AA)
    bar[41:55, 14:82] = 255
    glyphs = [_blank(), dot, bar, np.maximum(bar, bar.T)]
    glyphs += [_dingbat(n) if n % 3 == 0 and dingbats() else _emblem(rng) for n in EMBLEMS]
    glyphs += [_bar(n) for n in range(len(DOMINO_BARS))]
    glyphs += [_rim(rng) for _ in RIMS]
    glyphs += [_badge(rng) for _ in BADGES]
    glyphs += [_scrollwork(rng) for _ in SCROLLWORK]
    for n in range(len(LETTERS)):
        font = typefaces()[n * 7 % len(typefaces())].font
        glyphs.append(_text(chr(ord("A") + n % 26), font))
    for cut in range(_CUTS * len(typefaces())):
        glyphs += _digits(cut)[1]
    return np.stack([_field(glyph) for glyph in glyphs])


def _blank() -> Array:
    return np.zeros((SIDE, SIDE), np.uint8)


def _field(glyph: Array) -> Array:
    """The distance to the glyph's outline, positive inside it."""
    inside = (cv2.resize(glyph, None, fx=2, fy=2) > 127).astype(np.uint8)
    inward, outward = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (inside, 1 - inside))
    cells = cv2.resize(np.clip(inward - outward, -SIDE, SIDE), (SIDE, SIDE)) / SIDE
    return np.asarray(np.clip(FIELD_EDGE + FIELD_STEPS * cells, 0, 255), np.uint8)


@cache
def _digits(cut: int) -> tuple[Digits, list[Array]]:
    font, rng = typefaces()[cut // _CUTS].font, np.random.default_rng(cut)
    glyphs = [_text(digit, font, rng if cut % _CUTS else None) for digit in "0123456789"]
    height = TEXT_HEIGHT * SIDE
    widths = tuple(cv2.boundingRect(glyph)[2] / height for glyph in glyphs)
    depth = cv2.distanceTransform((glyphs[3] > 127).astype(np.uint8), cv2.DIST_L2, 5).max()
    return Digits(_FIRST_DIGIT + 10 * cut, widths, float(2 * depth - 1) / height), glyphs


def _text(text: str, font: ImageFont.FreeTypeFont, bending: Rng | None = None) -> Array:
    """One character, centred, and `TEXT_HEIGHT` tall."""
    page = Image.new("L", (280, 280))
    ImageDraw.Draw(page).text((140, 140), text, 255, font, "mm")
    large = np.array(page)
    if bending is not None:
        bend = cv2.resize(
            bending.normal(0, 3.5, (6, 6, 2)), (280, 280), None, 0, 0, cv2.INTER_CUBIC
        )
        places = (np.indices((280, 280))[::-1].transpose(1, 2, 0) + bend).astype(np.float32)
        large = cv2.remap(large, places[..., 0], places[..., 1], cv2.INTER_LINEAR)
    x, y, width, height = cv2.boundingRect(large)
    tall = round(TEXT_HEIGHT * SIDE)
    wide = min(76, max(4, round(width * tall / height)))
    glyph = _blank()
    top, left = (SIDE - tall) // 2, (SIDE - wide) // 2
    glyph[top : top + tall, left : left + wide] = cv2.resize(
        large[y : y + height, x : x + width], (wide, tall), interpolation=cv2.INTER_AREA
    )
    return glyph


def _dingbat(number: int) -> Array:
    font = dingbats()
    assert font is not None
    return _text(_DINGBATS[number // 3 % len(_DINGBATS)], font)


def _scrollwork(rng: Rng) -> Array:
    """Vines, knots or runes that fill a cell."""
    glyph, thickness, straight = _blank(), int(rng.integers(1, 4)), rng.random() < 0.25
    for _ in range(int(rng.uniform(60, 150) / thickness)):
        x, y, wide, tall, start = map(int, rng.integers((0, 0, 3, 3, 0), (96, 96, 16, 16, 360)))
        if straight:
            cv2.line(glyph, (x, y), (x + 2 * wide - 18, y + 2 * tall - 18), (255,), thickness)
        else:
            cv2.ellipse(glyph, (x, y), (wide, tall), start, 0, 220, (255,), thickness, cv2.LINE_AA)
    if rng.random() < 0.5:
        glyph[:, SIDE // 2 :] = glyph[:, : SIDE // 2][:, ::-1]
    return glyph


def _bar(style: int) -> Array:
    glyph, reach, half_width = _blank(), 17 + 2 * (style % 4), 1 + style // 3
    glyph[48 - reach : 48 + reach, 48 - half_width : 48 + half_width] = 255
    return glyph


def _emblem(rng: Rng) -> Array:
    """A crest, a skull or a winged badge, as far as random strokes in a mirror make one."""
    glyph, fine = _blank(), rng.random() < 0.6
    for stroke in range(int(rng.integers(6, 14))):
        ink = (0 if stroke > 3 and rng.random() < 0.5 else 255,)
        if rng.random() < 0.5:
            x, y, wide, tall = map(int, rng.integers((30, 25, 3, 3), (50, 70, 18, 18)))
            cv2.ellipse(glyph, (x, y), (wide, tall), rng.uniform(0, 180), 0, 360, ink, -1)
        else:
            cv2.fillPoly(glyph, [rng.integers(10, 86, (3, 2)).astype(np.int32)], ink)
    for _ in range(int(rng.integers(4, 16)) if fine else 0):
        x, y, to_x, to_y = map(int, rng.integers(8, (50, 88, 50, 88)))
        cv2.line(glyph, (x, y), (to_x, to_y), (255 * (rng.random() < 0.3),), 2)
    if rng.random() < 0.85:
        glyph[:, SIDE // 2 :] = glyph[:, : SIDE // 2][:, ::-1]
    return glyph


def _badge(rng: Rng) -> Array:
    """A face filled to its corners with lettering or a crest, and scrollwork."""
    glyph = _blank() if rng.random() < 0.6 else _emblem(rng)
    for row in range(0 if glyph.any() else int(rng.integers(1, 4))):
        word = "".join(rng.choice(list("ABDEKMNORSW0248"), 5))
        cv2.putText(glyph, word, (6, (56, 78, 34)[row]), 0, rng.uniform(0.6, 0.95), (255,), 2)
    turned = cv2.getRotationMatrix2D((48, 48), float(rng.choice((0, 45))), 1)
    glyph = np.asarray(cv2.warpAffine(glyph, turned, (SIDE, SIDE)))
    for _ in range(int(rng.integers(0, 30))):
        x, y, radius = map(int, rng.integers((5, 5, 2), (26, 26, 7)))
        x, y = (n if rng.random() < 0.5 else SIDE - n for n in (x, y))
        cv2.circle(glyph, (x, y), radius, (255,), 2)
    if rng.random() < 0.3:
        glyph[6:-6, 6:-6] = 255 - glyph[6:-6, 6:-6]
    if rng.random() < 0.4:
        clear = cv2.dilate(glyph, np.ones((7, 7), np.uint8)) == 0
        glyph = np.maximum(glyph, _scrollwork(rng) * clear)
    return glyph


def _rim(rng: Rng) -> Array:
    glyph = _emblem(rng) if rng.random() < 0.5 else _blank()
    cv2.circle(glyph, (48, 48), int(rng.integers(22, 40)), (255,), int(rng.integers(1, 4)))
    for start in range(0, 360, 60):
        cv2.ellipse(glyph, (48, 48), (44, 44), 0, start, start + 25, (255,), 8)
    return glyph
