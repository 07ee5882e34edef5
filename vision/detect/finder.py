"""The first stage: places where a die of any kind may lie."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicelens.models.runtime import Net, Nets
from dicelens.vision.detect.duplicates import suppress
from dicelens.vision.detect.pyramid import LARGEST_PX, MULTIPLE, STRIDE, brighten, shrink
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Box, Spot

_LIVE_SIDE, _STILL_SIDE = 576, 960
_SMALLEST_DIE_PX = 20
_BEST_PX = 24  # The middle of the finder's range, so that dice of other sizes still show.
MOST_DICE = 1000  # A picture with more gets the doubt `maybe-missed`.
_MOST_STRONG, _MOST_WEAK = 1200, 160  # Finds. The weak ones that are left out are the faintest.
_MOST_ENLARGED = 2.0
_BAND_PIXELS = 1_000_000  # More at once would cost the net too much memory.


@dataclass(frozen=True, slots=True)
class Find:
    """A place, and how strongly the finder believes in it, from 0 to 1."""

    spot: Spot
    score: float


def find(
    image_rgb: Pixels,
    nets: Nets,
    *,
    fast: bool,
    faintest: float = 0.0,
    within: Sequence[Box] = (),
    die_size: float | None = None,
) -> list[Find]:
    """Finds, strongest first, each place once. `faintest` is the least score.

    It searches the boxes `within`, or else everywhere; at the scale for `die_size`, or else at all.
    """
    limits = nets.thresholds
    faintest = faintest or (limits.faintest_live_find if fast else limits.faintest_find)
    height, width = image_rgb.shape[:2]
    scales = [min(1.0, _BEST_PX / die_size)] if die_size else list(_scales(width, height, fast))
    finds: list[Find] = []
    for left, top, right, bottom in within or [(0, 0, width, height)]:
        level = image_rgb[top:bottom, left:right]
        for n, scale in enumerate(scales):
            level = shrink(level, scale * (right - left) / level.shape[1])
            level = brighten(level) if n == 0 else level
            across, down = (right - left) / level.shape[1], (bottom - top) / level.shape[0]
            for x, y, size, score in _peaks(level, nets.finder, faintest):
                spot = Spot(left + x * across - 0.5, top + y * down - 0.5, size * max(across, down))
                finds.append(Find(spot, score))
    finds = sorted(finds, key=lambda one: -one.score)[: 3 * _MOST_STRONG]
    finds = [finds[same[0]] for same in suppress([f.spot for f in finds], limits.same_find, limits)]
    strong = sum(one.score > limits.strong_find for one in finds)
    return finds[: min(strong, _MOST_STRONG) + _MOST_WEAK]


def _scales(width: int, height: int, fast: bool) -> Iterator[float]:
    """From the scale that shows the smallest dice to one at which a die may fill the frame."""
    if fast:
        scale = min(1.0, _LIVE_SIDE / max(width, height))
    else:
        scale = max(min(1.0, _STILL_SIDE / max(width, height)), 10 / _SMALLEST_DIE_PX)
        scale *= _MOST_ENLARGED if _MOST_ENLARGED * max(width, height) <= _LIVE_SIDE else 1
    while True:
        yield scale
        if (0.6 if fast else 1.1) * min(width, height) * scale < LARGEST_PX:
            return
        scale /= 3 if fast else 2


def _peaks(level: Pixels, finder: Net, faintest: float) -> Iterator[tuple[float, ...]]:
    """x, y, size and score of each local maximum, with a pixel's corner as the origin."""
    height, width = level.shape[:2]
    padded = cv2.copyMakeBorder(
        level, 0, -height % MULTIPLE, 0, -width % MULTIPLE, cv2.BORDER_CONSTANT
    )
    rows, margin = max(1, _BAND_PIXELS // (padded.shape[1] * MULTIPLE)) * MULTIPLE, 4 * MULTIPLE
    bands = []
    for top in range(0, len(padded), rows):
        start = max(0, top - margin)
        (out,) = finder(np.asarray(padded[None, start : top + rows + margin], np.uint8))
        bands.append(out[0, :, (top - start) // STRIDE :][:, : rows // STRIDE])
    logit, dx, dy, log_size = np.concatenate(bands, axis=1)
    peaks = logit >= cv2.dilate(logit, np.ones((3, 3), np.uint8))
    for at in np.argwhere(peaks & (logit > math.log(faintest / (1 - faintest)))).tolist():
        row, column = at
        yield (
            (column + 0.5 + float(dx[row, column])) * STRIDE,
            (row + 0.5 + float(dy[row, column])) * STRIDE,
            24 * math.exp(log_size[row, column]),
            1 / (1 + math.exp(-logit[row, column])),
        )
