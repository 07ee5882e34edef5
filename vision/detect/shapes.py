"""What the shape net makes of a die without pips: its shape, its outline and its numerals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from dicelens.models.config import labels
from dicelens.models.runtime import Net
from dicelens.vision.detect.crops import CROP_EDGES, CROP_SIDE, UPRIGHT, View, cut_views
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.scores import sigmoid, softmax
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

CLASSES = labels("shapes")
NO_DIE, PIP_DIE, UNREAD_DIE = map(CLASSES.index, ("no die", "pip die", "unread die"))
CLASS_OF_SIDES = {int(name[1:]): n for n, name in enumerate(CLASSES) if name[1:].isdigit()}
EDGE_OF_WIDTH = 0.625  # A crop is two such edges wide, which leaves a margin round the die.
# The planes of numerals are: the logit of any, the logit of the one that counts, the offset to it
# in cells, the logarithm of its height over the usual one, and its lean.
CELL_PX, USUAL_HEIGHT_PX = 4, 16
_FAINTEST_NUMERAL = -1.5  # As a logit.
_SAME_NUMERAL = 0.6  # In heights.
_AROUND = np.ones((3, 3), np.uint8)
_CELLS = np.add.outer(1j * np.arange(CROP_SIDE // CELL_PX), np.arange(CROP_SIDE // CELL_PX))
_MORE_VIEWS = (View(0.12, mirror=True), View(-0.12, zoom=1.1), View(0.0, mirror=True, zoom=0.92))


@dataclass(frozen=True, slots=True)
class Numeral:
    """Where a numeral stands, how tall it would be if it faced the camera, and how its face leans.

    `top` is the chance that it is the one that counts. A d4 has up to three, which share it.
    """

    at: complex
    height: float
    lean: complex
    top: float


@dataclass(frozen=True, slots=True)
class Outline:
    """The shape net's answer. `chances` are those of `CLASSES`, and `spot` centres a crop on it."""

    face: Face
    chances: tuple[float, ...]
    spot: Spot
    numerals: tuple[Numeral, ...]

    @property
    def width(self) -> float:
        return self.spot.size / EDGE_OF_WIDTH

    @property
    def sides(self) -> int | None:
        """Those of its likeliest shape, unless it is more likely a die that is not read."""
        sides = max(CLASS_OF_SIDES, key=lambda sides: self.chances[CLASS_OF_SIDES[sides]])
        unread = self.chances[UNREAD_DIE] + self.chances[PIP_DIE]
        return sides if 1 - self.chances[NO_DIE] > 2 * unread else None


def outline(image_rgb: Pixels, net: Net, spots: Sequence[Spot], *, fast: bool) -> list[Outline]:
    """Centre a crop on each whole die, then look in several views and pool the answers."""
    for _ in range(1 if fast else 2):
        spots = [one.spot for one in _look(image_rgb, net, [(spot, UPRIGHT) for spot in spots])]
    views = (UPRIGHT,) if fast else (UPRIGHT, *_MORE_VIEWS)
    seen = _look(image_rgb, net, [(spot, view) for spot in spots for view in views])
    return [_pooled(seen[n : n + len(views)]) for n in range(0, len(seen), len(views))]


def _look(image_rgb: Pixels, net: Net, asked: Sequence[tuple[Spot, View]]) -> list[Outline]:
    outlines = []
    for spots, crops, to_pictures in cut_views(image_rgb, asked):
        logits, poses, maps, planes = net(crops)
        chances, masks = softmax(logits).tolist(), sigmoid(maps)
        for n, spot in enumerate(spots):
            dx, dy = (to_pictures[n, :, :2] @ poses[n, :2] * CROP_SIDE / CROP_EDGES).tolist()
            centred = Spot(spot.x + dx, spot.y + dy, spot.size * math.exp(poses[n, 2]))
            numerals = _numerals(planes[n], to_pictures[n])
            face = Face(spot, crops[n], *masks[n])
            outlines.append(Outline(face, tuple(chances[n]), centred, numerals))
    return outlines


def _numerals(planes: Floats, to_picture: Floats) -> tuple[Numeral, ...]:
    """The peaks of the planes. Each cell's vote for the top goes to the peak that it points at."""
    heat, counts, dx, dy, log_height, lean_x, lean_y = planes
    across, down, origin = (to_picture[0] + 1j * to_picture[1]).tolist()
    in_crop = (_CELLS + dx + 1j * dy + (0.5 + 0.5j)) * CELL_PX - (0.5 + 0.5j)
    places = origin + across * in_crop.real + down * in_crop.imag
    peaks = (heat >= cv2.dilate(heat, _AROUND)) & (heat > _FAINTEST_NUMERAL)
    heights = USUAL_HEIGHT_PX * abs(across) * np.exp(log_height)
    best = np.unravel_index(counts.argmax(), counts.shape)
    peaks[best] |= not (np.abs(places[peaks] - places[best]) < _SAME_NUMERAL * heights[best]).any()
    nearest = np.abs(places.reshape(-1, 1) - places[peaks]).argmin(axis=1)
    tops = np.bincount(nearest, softmax(counts.ravel()), np.count_nonzero(peaks))
    leans = (across * lean_x[peaks] + down * lean_y[peaks]) / abs(across)
    columns = (places[peaks], heights[peaks], leans, tops)
    return tuple(
        Numeral(*row) for row in zip(*(column.tolist() for column in columns), strict=True)
    )


def _pooled(views: Sequence[Outline]) -> Outline:
    groups: list[list[Numeral]] = []
    for one in sorted((one for view in views for one in view.numerals), key=lambda one: -one.top):
        near = (g for g in groups if abs(g[0].at - one.at) < _SAME_NUMERAL * g[0].height)
        if (group := next(near, None)) is None:
            groups.append([one])
        else:
            group.append(one)
    numerals = (
        Numeral(
            sum(one.at for one in group) / len(group),
            sum(one.height for one in group) / len(group),
            sum(one.lean for one in group) / len(group),
            sum(one.top for one in group) / len(views),
        )
        for group in groups
    )
    chances = np.mean([view.chances for view in views], axis=0).tolist()
    return replace(views[0], chances=tuple(chances), numerals=tuple(numerals))
