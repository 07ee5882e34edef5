"""Batches for the shape net: whole numeral dice, and what the reader may mistake for one."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from dicelens.vision.detect import shapes
from dicelens.vision.detect.crops import CROP_SIDE, cut
from dicelens.vision.types import Spot
from training.crops import (
    OVERHEAD_LEAN,
    any_view,
    as_batch,
    nudged,
    set_masks,
    set_place,
    tightly_framed,
    turned,
    worn,
)
from training.photos import NO_DICE, RENDERS, FalseFind, Photo
from training.render.records import Array, Kind, Record, Rng
from training.render.scene import Scene
from training.wear import wear

_CELLS = CROP_SIDE // shapes.CELL_PX
SAMPLE = np.dtype(
    [
        ("pixels", "u1", (CROP_SIDE, CROP_SIDE, 3)),
        ("allowed", "f4", len(shapes.CLASSES)),
        ("pose", "f4", 5),
        ("pose_known", "f4", 5),
        ("maps", "f4", (3, 32, 32)),
        ("maps_known", "f4"),
        ("planes", "f4", (7, _CELLS, _CELLS)),
        ("planes_known", "f4", (_CELLS, _CELLS)),
    ],
    align=True,
)
_GRID = np.arange(_CELLS, dtype=np.float32)


class ShapeData:
    """Draws crops at random; a batch depends only on the generator that it is given."""

    def __init__(
        self, scenes: Sequence[Scene], photos: Sequence[Photo], mined: Sequence[FalseFind]
    ) -> None:
        self.rendered: dict[int, list[tuple[Scene, int]]] = {kind: [] for kind in Kind}
        for scene in scenes:
            labels = scene.labels
            fair = (np.abs(labels["whole"][:, :2] - 191.5) < 180).all(axis=1)
            fair &= (labels["visible"] > 0.6) & (np.hypot(*labels["lean"].T) < 0.92)
            for index in np.flatnonzero(fair):
                self.rendered[labels["kind"][index]] += [(scene, int(index))] * _share(
                    labels[index]
                )
        self.real = [(photo, die) for photo in photos for die in photo.numeral_dice]
        self.mined = [one for one in mined if one[0].source in (*NO_DICE, RENDERS)]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        samples = np.zeros(size, SAMPLE)
        for sample, pick in zip(samples, rng.random(size), strict=True):
            if pick < 0.07 and self.real:
                self._real_die(sample, rng)
            elif 0.07 < pick < 0.14 and self.mined:
                photo, spot = self.mined[int(rng.integers(len(self.mined)))]
                to_picture = any_view(nudged(spot, rng, 0.1), rng, free=True)
                sample["pixels"] = wear(cut(photo.image_rgb, to_picture), rng, 1.0, 0.7)
                sample["allowed"][shapes.NO_DIE] = 1
            else:
                kind = Kind.CLUTTER if pick > 0.95 else Kind.PIP_DIE if pick > 0.92 else None
                self._rendered(sample, rng, Kind.OTHER_DIE if kind is None else kind)
        return as_batch(samples)

    def _rendered(self, sample: Record, rng: Rng, kind: Kind) -> None:
        among = self.rendered[kind] or self.rendered[Kind.OTHER_DIE]
        scene, index = among[int(rng.integers(len(among)))]
        label = scene.labels[index]
        true, spot = _true_and_found(label, rng)
        to_picture = any_view(spot, rng, free=math.hypot(*label["lean"]) < OVERHEAD_LEAN)
        sample["pixels"] = worn(
            tightly_framed(cut(scene.image_rgb, to_picture), rng, 25), rng, 0.65
        )
        if label["kind"] == Kind.CLUTTER:
            sample["allowed"][shapes.NO_DIE] = 1
            return
        to_crop = cv2.invertAffineTransform(to_picture)
        set_place(sample, to_crop, true, spot)
        sample["pose"][3:], sample["pose_known"][3:] = turned(label["lean"], to_crop), 1
        set_masks(sample, to_crop, scene, index)
        unread = shapes.PIP_DIE if label["kind"] == Kind.PIP_DIE else shapes.UNREAD_DIE
        sample["allowed"][shapes.CLASS_OF_SIDES[label["sides"]] if label["sides"] else unread] = 1
        _set_numerals(sample, to_crop, label["numerals"][label["numerals"]["height"] > 0])

    def _real_die(self, sample: Record, rng: Rng) -> None:
        photo, die = self.real[int(rng.integers(len(self.real)))]
        to_picture = any_view(_true_and_found(die, rng)[1], rng, free=photo.source == "black-tray")
        sample["pixels"] = wear(cut(photo.image_rgb, to_picture), rng, 1.5, 0.9)
        sample["allowed"][shapes.CLASS_OF_SIDES.get(photo.sides_of(die), shapes.UNREAD_DIE)] = 1
        if die["numeral"]["height"] and die["sides"] != 4:  # Of a d4's three, just one is known.
            _set_numerals(sample, cv2.invertAffineTransform(to_picture), die["numeral"][None])
            sample["planes_known"] = 0


def _share(label: Record) -> int:
    """How often a die is drawn. Most cameras look from near overhead.

    A lone d12 or d20 looks much the same from anywhere, so for them the net learns just that.
    """
    if math.hypot(*label["lean"]) < OVERHEAD_LEAN:
        return 4
    return 1 if label["sides"] in (12, 20) else 3


def _true_and_found(die: Record, rng: Rng) -> tuple[Spot, Spot]:
    """Most crops are well centred, as a second look is; the rest as the reader hands them over."""
    x, y, width = die["whole"].tolist()
    true = Spot(x, y, width * shapes.EDGE_OF_WIDTH)
    if rng.random() < 0.25:
        return true, nudged(Spot(x, y, 1.12 * true.size), rng, 0.17)
    return true, nudged(true, rng, 0.04)


def _set_numerals(sample: Record, to_crop: Array, numerals: Array) -> None:
    if not len(numerals):
        return
    places = np.column_stack([numerals["x"], numerals["y"]]) @ to_crop[:, :2].T + to_crop[:, 2]
    column, row = ((places + 0.5) / shapes.CELL_PX - 0.5).T
    dx, dy = np.broadcast_arrays(column[:, None, None] - _GRID, row[:, None, None] - _GRID[:, None])
    bumps = np.exp(-(dx**2 + dy**2) / (2 * 0.7**2))
    nearest = bumps.argmax(axis=0)
    height = numerals["height"] * math.hypot(*to_crop[0, :2]) / shapes.USUAL_HEIGHT_PX
    counting = bumps[numerals["counts"] > 0].sum(axis=0)
    planes = sample["planes"]
    planes[0] = bumps.max(axis=0)
    planes[1] = counting / counting.sum() if counting.sum() > 0.5 else 0
    planes[2], planes[3] = (np.take_along_axis(d, nearest[None], 0)[0] for d in (dx, dy))
    planes[4] = np.log(height)[nearest]
    planes[5:] = turned(numerals["lean"], to_crop).T[:, nearest]
    sample["planes_known"] = (planes[0] / max(planes[0].sum(), 1) + planes[1]) / 2
