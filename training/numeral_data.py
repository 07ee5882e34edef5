"""Batches for the numeral net: close-ups of single numerals, upright and turned."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dicelens.vision.detect.crops import cut
from dicelens.vision.detect.numerals import HEIGHTS, LOGO, NOT_UPRIGHT, SIDE, TEXTS
from training.crops import as_batch
from training.photos import Photo
from training.render.records import Array, Record, Rng
from training.render.scene import Scene
from training.wear import wear

SAMPLE = np.dtype(
    [
        ("pixels", "u1", (SIDE, SIDE, 3)),
        ("allowed", "f4", NOT_UPRIGHT + 1),
        ("pose", "f4", 4),
        ("pose_known", "f4", 4),
    ],
    align=True,
)
_UPRIGHT_WITHIN, _TURNED_FROM = math.radians(25), math.radians(40)
_LEAST_PX = 9  # A numeral's height or width, whichever its slant shortens.
_STEEPEST_ASIDE = 0.87  # The lean past which only a numeral that counts is worth learning.


class NumeralData:
    """Draws close-ups at random; a batch depends only on the generator that it is given."""

    def __init__(self, scenes: Sequence[Scene], photos: Sequence[Photo]) -> None:
        by_text: dict[int, list[tuple[Array, Record]]] = defaultdict(list)
        for scene in scenes:
            numerals = scene.labels["numerals"].ravel()
            lean = np.hypot(*numerals["lean"].T)
            fair = numerals["height"] * np.sqrt(1 - lean**2) > _LEAST_PX
            fair &= (lean < _STEEPEST_ASIDE) | (numerals["counts"] > 0)
            fair &= np.maximum(abs(numerals["x"] - 191.5), abs(numerals["y"] - 191.5)) < 182
            for numeral in numerals[fair]:
                by_text[numeral["text"]].append((scene.image_rgb, numeral))
        self.rendered = list(by_text.values())
        # Rare texts are drawn more often than they are met, so that none is ruled out beforehand.
        weights = np.array([len(same) for same in self.rendered]) ** 0.5
        self.shares = weights.cumsum() / weights.sum()
        self.real = [
            (photo.image_rgb, die["numeral"])
            for photo in photos
            for die in photo.numeral_dice
            if die["numeral"]["height"]
        ]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        samples = np.zeros(size, SAMPLE)
        for sample, pick in zip(samples, rng.random(size), strict=True):
            real = pick < 0.06 and bool(self.real)
            among = self.real if real else self.rendered[np.searchsorted(self.shares, rng.random())]
            _close_up(sample, rng, *among[int(rng.integers(len(among)))])
            sample["pose_known"] *= not real
        return as_batch(samples)


def _close_up(sample: Record, rng: Rng, image_rgb: Array, numeral: Record) -> None:
    pick = rng.random()
    upright = pick < 0.58
    if pick < 0.7:  # Upside down is the turn that misleads most.
        turn = rng.uniform(-_UPRIGHT_WITHIN, _UPRIGHT_WITHIN) + math.pi * (not upright)
    elif pick < 0.85:  # A tilted 7 looks like a 1 with a flag.
        turn = rng.uniform(_TURNED_FROM, 2 * _TURNED_FROM) * rng.choice((-1, 1))
    else:
        turn = rng.uniform(_TURNED_FROM, math.tau - _TURNED_FROM)
    astray = 0.17 if rng.random() < 0.25 else 0.07
    offset, grow = rng.normal(0, astray, 2), rng.normal(0, 0.06 + 0.5 * astray)
    stretch, shear = rng.normal(0, 0.08, 2)
    cos, sin = math.cos(turn), math.sin(turn)
    # From the close-up's axes, in heights, to the picture's pixels.
    axes = 2 * math.exp(-grow) * numeral["axes"] * (1, -1)
    axes = axes @ ((1 + stretch, shear), (shear, 1 - stretch)) @ ((cos, sin), (-sin, cos))
    corner = (numeral["x"], numeral["y"]) - axes @ (offset + HEIGHTS * (SIDE - 1) / SIDE / 2)
    crop = cut(image_rgb, np.column_stack([axes * HEIGHTS / SIDE, corner]), SIDE)
    crop = 255 - crop if rng.random() < 0.1 else crop
    sample["pixels"] = wear(crop, rng, 1.5) if rng.random() < 0.4 else wear(crop, rng, 0.7, 0.6)
    sample["allowed"][numeral["text"] if upright or TEXTS[numeral["text"]] == LOGO else -1] = 1
    sample["pose"] = (*offset, grow, turn * upright)
    sample["pose_known"] = (1, 1, 1, upright)
