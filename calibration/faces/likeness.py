"""How alike the marks on two faces are, at any turn and slant, in any colours and light.

Every turn is tried roughly, from many slants and centres; the best are then aligned finely and
correlated. It uses pixels alone and no net, so that a face which was taught outlives retraining.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from dicelens.vision.pixels import Floats, Pixels

# A mark is drawn on a square of this side, in which its face's inner circle has this radius.
SIDE, RADIUS = 48, 14
_MIDDLE = (SIDE - 1) / 2
_FROM_MIDDLE = np.hypot(*(np.indices((SIDE, SIDE), np.float32) - _MIDDLE)) / RADIUS
# The part that is compared stays clear of the face's edge; the core holds nothing but the face.
_DISC, _CORE = _FROM_MIDDLE < 0.82, _FROM_MIDDLE < 0.65
_RIM = (_FROM_MIDDLE < 1) & ~_CORE
# Differences of two Gaussian blurs, in pixels. They drop noise, marbling, shade and soft glare.
_FINE, _ROUGH = (0.8, 2.2), (1.5, 3.3)

# The rough search: its turns and rings, and its scales, slant and shifts in pixels.
_TURNS, _RINGS = 32, 6
_SCALES, _SLANT, _SHIFTS = (0.87, 1.1), 1.18, (2.4, 4.4)
# From what rough correlation a match is aligned finely, and how many are. That is most of the cost.
_THOROUGH, _HURRIED = (0.65, 3), (0.75, 1)
# Until the correlation settles, or for so many steps.
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 2e-3)
# No camera is bent further than this, so an alignment that needs more has found something else.
_MOST_SQUASH, _MOST_SCALE, _MOST_SHIFT = 1.9, 1.5, 0.55 * RADIUS


@dataclass(frozen=True, slots=True, eq=False)
class Ink:
    """The mark on one face, whatever its colour and the body's.

    `fine` is (SIDE, SIDE). `views` samples it roughly in rings, once for each of `_views()`, and
    `turns` once for each turn. `contrast` is that of ink and body, in sRGB levels.
    """

    fine: Floats
    views: Floats
    turns: Floats
    contrast: float


def ink_of(picture_rgb: Pixels, radius: float) -> Ink:
    """The mark in the middle of a square picture, on a face whose inner circle has that radius."""
    scale = RADIUS / radius
    shift = _MIDDLE - scale * (len(picture_rgb) - 1) / 2
    to_square = np.array([[scale, 0, shift], [0, scale, shift]])
    square = cv2.warpAffine(
        picture_rgb, to_square, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE
    ).astype(np.float32)
    # A face varies most from its body's colour towards its ink's.
    level = square @ np.linalg.eigh(np.cov(square[_DISC].T))[1][:, -1].astype(np.float32)
    low, high = np.percentile(level[_CORE], (1.5, 98.5)).tolist()
    # Nothing around the face may outweigh its own ink.
    level = level.clip(low, high) * (1 if np.median(level[_RIM]) < (low + high) / 2 else -1)
    fine, rough = (_blurred(level, near) - _blurred(level, far) for near, far in (_FINE, _ROUGH))
    views = _unit(_sampled(rough, _rings() @ _views().mT))
    rings = _unit(_sampled(rough, _rings()[None, :, :2])).reshape(_RINGS, _TURNS)
    rolled = (np.arange(_TURNS) - np.arange(_TURNS)[:, None]) % _TURNS
    turns = rings[:, rolled].transpose(1, 0, 2).reshape(_TURNS, -1)
    return Ink(fine, views, turns, (high - low) / math.sqrt(3))


def likeness(seen: Ink, known: Sequence[Ink], *, hurried: bool = False) -> float:
    """The correlation, up to 1, of a mark with the likest of some others. 0 if none comes near."""
    worth_aligning, tries = _HURRIED if hurried else _THOROUGH
    turns = np.concatenate([ink.turns for ink in known])
    rough = (seen.views @ turns.T).reshape(-1, len(known), _TURNS)
    # A mark that fills its face may be taken for the body, so its negative counts too.
    best = np.abs(rough).max(axis=0)
    peaks = (best >= np.roll(best, 1, axis=1)) & (best >= np.roll(best, -1, axis=1))
    starts = np.argwhere(peaks & (best >= worth_aligning)).tolist()
    found = 0.0
    for which, turn in sorted(starts, key=lambda start: -best[*start])[:tries]:
        view = np.abs(rough[:, which, turn]).argmax()
        linear = _views()[view, :, :2] @ _rotation(turn * math.tau / _TURNS)
        to_seen = np.c_[linear, _views()[view, :, 2] + _MIDDLE - linear @ (_MIDDLE, _MIDDLE)]
        signed = seen.fine * np.sign(rough[view, which, turn])
        found = max(found, _aligned(signed, known[which].fine, to_seen.astype(np.float32)))
    return found


def _aligned(seen: Floats, known: Floats, to_seen: Floats) -> float:
    """The correlation at the best affine map near this one, over each mark's own disc."""
    start, mask = cv2.invertAffineTransform(to_seen), _DISC.astype(np.uint8)
    try:
        _, to_known = cv2.findTransformECC(
            seen, known, start, cv2.MOTION_AFFINE, _ALIGNING, mask, 3
        )
    except cv2.error:  # how OpenCV says that the two are too unlike to align
        return 0
    to_known = np.asarray(to_known, np.float32)
    long, short = np.linalg.svd(to_known[:, :2], compute_uv=False)
    shift = math.hypot(*(to_known @ (_MIDDLE, _MIDDLE, 1) - _MIDDLE))
    scaled = _MOST_SCALE**-2 <= long * short <= _MOST_SCALE**2
    if not scaled or long > _MOST_SQUASH * short or shift > _MOST_SHIFT:
        return 0
    backwards = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    pairs = (
        (known, cv2.warpAffine(seen, to_known, (SIDE, SIDE))),
        (seen, cv2.warpAffine(known, to_known, (SIDE, SIDE), flags=backwards)),
    )
    return float(np.mean([_unit(own[_DISC]) @ _unit(other[_DISC]) for own, other in pairs]))


@cache
def _views() -> Floats:
    """Affine maps about the middle, (views, 2, 3)."""
    squash = np.diag([_SLANT, 1 / _SLANT])
    slants = [np.eye(2), *(_rotation(a) @ squash @ _rotation(-a) for a in _angles(8)[:4])]
    shifts = [(0, 0), *(far * _rotation(a + far)[0] for far in _SHIFTS for a in _angles(6))]
    maps = [np.c_[scale * slant, shift] for scale, slant, shift in product(_SCALES, slants, shifts)]
    return np.array(maps, np.float32)


@cache
def _rings() -> Floats:
    """Points (x, y, 1) about the middle, ring by ring, that share the disc evenly."""
    radii = 0.8 * RADIUS * np.sqrt((np.arange(_RINGS) + 0.5) / _RINGS)
    points = [(r * math.cos(a), r * math.sin(a), 1) for r in radii for a in _angles(_TURNS)]
    return np.array(points, np.float32)


def _angles(count: int) -> list[float]:
    return [math.tau * n / count for n in range(count)]


def _rotation(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]], np.float32)


def _blurred(level: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(level, (0, 0), sigma), np.float32)


def _sampled(level: Floats, points: Floats) -> Floats:
    x, y = points[..., 0] + _MIDDLE, points[..., 1] + _MIDDLE
    return np.asarray(cv2.remap(level, x, y, cv2.INTER_LINEAR), np.float32)


def _unit(rows: np.ndarray) -> Floats:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6))
