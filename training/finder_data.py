"""Batches for the finder: patchworks of renders and photos, with heat maps to learn."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from dicelens.vision.detect.pyramid import LARGEST_PX, SMALLEST_PX, STRIDE, brighten, shrink
from training.photos import NO_DICE, RENDERS, FalseFind, Photo
from training.render.records import Array, Rng, are_dice
from training.render.scene import Scene
from training.wear import wear

SIDE = 192
_TIGHT_SHARE = 0.04
# The planes of a target.
HEAT, OFFSET_X, OFFSET_Y, LOG_SIZE, PLACE_WEIGHT, BLANK_WEIGHT = range(6)


class FinderData:
    """Draws pictures at random; a batch depends only on the generator that it is given."""

    def __init__(
        self, scenes: Sequence[Scene], photos: Sequence[Photo], mined: Sequence[FalseFind]
    ) -> None:
        self.scenes = scenes
        self.mined = [
            [
                one
                for one in mined
                if one[0].fully_labelled and (one[0].source == RENDERS) == rendered
            ]
            for rendered in (False, True)
        ]
        self.with_dice = [photo for photo in photos if len(photo.dice)]
        weights = np.array(
            [min(len(photo.dice), 2 if photo.source == "trays" else 5) for photo in self.with_dice]
        )
        self.shares = weights.cumsum() / weights.sum()
        self.empty = [photo for photo in photos if photo.source in NO_DICE]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        pictures = np.zeros((size, SIDE, SIDE, 3), np.uint8)
        targets = np.zeros((size, 6, SIDE // STRIDE, SIDE // STRIDE), np.float32)
        for picture, target in zip(pictures, targets, strict=True):
            side = SIDE if rng.random() < 0.7 else SIDE // 2
            for top in range(0, SIDE, side):
                for left in range(0, SIDE, side):
                    tile, marks = self._tile(rng, side)
                    picture[top : top + side, left : left + side] = tile
                    row, column, cells = top // STRIDE, left // STRIDE, side // STRIDE
                    target[:, row : row + cells, column : column + cells] = marks
        return {"pixels": pictures, "target": targets}

    def _tile(self, rng: Rng, side: int) -> tuple[Array, Array]:
        edge_px = math.exp(rng.uniform(*np.log((16, 66) if side == SIDE else (9, 20))))
        pick, trust, exact, turn = rng.random(), 1.0, True, rng.normal(0, 0.1)
        if pick < 0.54:
            scene = self.scenes[int(rng.integers(len(self.scenes)))]
            image, labels = scene.image_rgb, scene.labels[are_dice(scene.labels)]
            dice = np.stack([labels[key] for key in ("x", "y", "size", "visible")], axis=1)
            scale = edge_px / np.median(scene.labels["size"])
            if scene.labels["size"].max() > 85:  # A close-up, whose pips are no dice.
                scale = rng.uniform(0.5, 1.3)
            room = max(0, len(image) - side / scale) / 2
            centre = len(image) / 2 + rng.uniform(-room, room, 2)
        elif pick < 0.7:
            photo = self.with_dice[int(np.searchsorted(self.shares, rng.random()))]
            image, dice, exact = photo.image_rgb, photo.dice.copy(), photo.placed
            dice[:, 3] = 1
            chosen = dice[rng.integers(len(dice))]
            scale = min(edge_px / chosen[2], 1.6)
            centre = chosen[:2] + rng.uniform(-0.45, 0.45, 2) * side / scale
            trust = 1.0 if photo.fully_labelled else 0.3
            turn = rng.uniform(0, math.tau) if photo.source in ("lightbox", "trays") else turn
        else:
            photo = self.empty[int(rng.integers(len(self.empty)))]
            scale = math.exp(rng.uniform(-1.2, 0.4))
            centre = rng.uniform(0.2, 0.8, 2) * photo.image_rgb.shape[1::-1]
            mined = self.mined[rng.random() < 0.35]
            if mined and rng.random() < 0.85:
                photo, spot = mined[int(rng.integers(len(mined)))]
                scale = min(edge_px / spot.size, 1.5)
                turn = turn if photo.source == RENDERS else rng.uniform(0, math.tau)
                centre = np.array((spot.x, spot.y)) + rng.uniform(-0.4, 0.4, 2) * side / scale
            image, dice = photo.image_rgb, photo.dice.copy()
            dice[:, 3] = 1
        tile, to_tile = _view(image, centre, scale, turn, rng.random() < 0.5, side)
        dice = np.column_stack(
            [dice[:, :2] @ to_tile[:, :2].T + to_tile[:, 2], dice[:, 2] * scale, dice[:, 3]]
        )
        if len(dice) and exact and rng.random() < _TIGHT_SHARE:
            _frame_tightly(tile, dice, rng)
        tile = wear(tile, rng, 0.03 * edge_px, 0.75)
        return brighten(tile) if rng.random() < 0.6 else tile, _marks(dice, side, trust, exact)


def _view(
    image: Array, centre: Array, scale: float, turn: float, mirror: bool, side: int
) -> tuple[Array, Array]:
    """A square of the picture, and the 2x3 map from the picture's pixels to the square's."""
    linear = cv2.getRotationMatrix2D((0, 0), math.degrees(turn), scale)[:, :2]
    linear[0] *= -1 if mirror else 1
    shift = (side - 1) / 2 - linear @ centre
    reach = 0.72 * side / scale
    corner = np.clip(centre - reach, 0, np.array(image.shape[1::-1]) - 16).astype(int)
    far = np.maximum(centre + reach, corner + 16).astype(int)
    patch = image[corner[1] : far[1], corner[0] : far[0]]
    small = shrink(patch, min(1, scale * 1.25))
    step = np.array(patch.shape[1::-1]) / small.shape[1::-1]
    from_small = np.column_stack([linear * step, linear @ (corner + (step - 1) / 2) + shift])
    return cv2.warpAffine(small, from_small, (side, side)), np.column_stack([linear, shift])


def _frame_tightly(tile: Array, dice: Array, rng: Rng) -> None:
    """Black out all but the die nearest the middle, as if it filled its picture."""
    x, y, size, _ = dice[np.hypot(*(dice[:, :2] - len(tile) / 2).T).argmin()]
    reach = size * rng.uniform(0.65, 1.1, (2, 2))
    (left, top), (right, bottom) = np.maximum((x, y) + reach * ((-1,), (1,)), 0).astype(int)
    tile[:top], tile[bottom:], tile[:, :left], tile[:, right:] = 0, 0, 0, 0
    cut_off = (np.abs(dice[:, :2] - (x, y)) > 0.5 * size).any(axis=1)
    dice[cut_off, 3] = 0


def _marks(dice: Array, side: int, trust: float, exact: bool) -> Array:
    """The target planes for rows of x, y, size and visible share."""
    cells = side // STRIDE
    marks = np.zeros((6, cells, cells), np.float32)
    marks[BLANK_WEIGHT] = trust
    grid = np.arange(cells, dtype=np.float32)
    for x, y, size, visible in dice.tolist():
        if not (-size < x < side + size and -size < y < side + size) or size > 1.7 * LARGEST_PX:
            continue
        dx, dy = (x + 0.5) / STRIDE - 0.5 - grid, (y + 0.5) / STRIDE - 0.5 - grid[:, None]
        gap = dx**2 + dy**2
        inside = 0 <= x < side and 0 <= y < side
        if not (inside and visible > 0.5 and 0.85 * SMALLEST_PX <= size <= 1.15 * LARGEST_PX):
            marks[BLANK_WEIGHT][gap < (1 + 0.5 * size / STRIDE) ** 2] = 0
            continue
        spread = max(0.6, (0.15 if exact else 0.22) * size / STRIDE)
        heat = np.exp((gap.min() - gap) / (2 * spread**2))
        own = (heat > marks[HEAT]) & (heat > 0.2)
        for plane, values in ((OFFSET_X, dx), (OFFSET_Y, dy), (LOG_SIZE, math.log(size / 24))):
            np.copyto(marks[plane], values, where=own)
        np.copyto(marks[PLACE_WEIGHT], heat / heat.sum() * (1 if exact else 0.1), where=own)
        np.maximum(marks[HEAT], heat, out=marks[HEAT])
    return marks
