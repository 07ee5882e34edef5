"""How the camera moved between two pictures. A shift is a 3x3 map of the one onto the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray

from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.track.observations import edge
from dicelens.vision.types import Die

Shift = NDArray[np.float64]
NO_SHIFT: Shift = np.eye(3)
CELL = 20
# A fit needs so many corners, spread over this share of the picture; a wide one twice as many.
FEWEST_CORNERS, SPREAD = 4, 0.25
# No camera zooms or turns by more than this share between two pictures that are compared.
MOST_ZOOM, MOST_SKEW = 0.25, 0.2
# A constellation must lay this share of the dice on their twins.
LAID_WITHIN_EDGES, LAID_SHARE = 0.3, 0.75


@dataclass(frozen=True, slots=True, eq=False)
class Tracked:
    """A shift that many corners share. Only `wide` support tells a camera from a sliding object."""

    shift: Shift
    wide: bool


def track(before: Pixels, now: Pixels) -> Tracked | None:
    """The shift between two BGR thumbnails, or None where there is nothing to go by."""
    old, new = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (before, now))
    gain = (cv2.mean(new)[0] + 1) / (cv2.mean(old)[0] + 1)
    old = cv2.convertScaleAbs(old, alpha=gain)
    starts = _corners(np.asarray(old, np.uint8))
    if not len(starts):
        return None
    ends, found, _ = cv2.calcOpticalFlowPyrLK(
        old, new, starts, starts.copy(), winSize=(13, 13), maxLevel=3, criteria=(3, 10, 0.03)
    )
    kept = found.ravel() == 1
    starts, arrivals = starts[kept], np.asarray(ends[kept], np.float32)
    if not len(starts):
        return None
    if len(starts) >= FEWEST_CORNERS:
        fit, agree = cv2.estimateAffinePartial2D(
            starts, arrivals, ransacReprojThreshold=0.7, maxIters=100
        )
        support = starts[agree.ravel() == 1]
        if fit is not None and len(support) >= FEWEST_CORNERS:
            spread = np.ptp(support, axis=0)
            zoom = np.hypot(*fit[0, :2])
            if spread.max() > SPREAD * min(old.shape) and max(zoom, 1 / zoom) < 1 + MOST_ZOOM:
                area = cv2.contourArea(cv2.convexHull(support))
                wide = len(support) >= 2 * FEWEST_CORNERS and area > SPREAD * old.size
                return Tracked(np.vstack([fit, (0, 0, 1)]), bool(wide))
    return Tracked(_slide(*map(median, (arrivals - starts).T.tolist())), wide=False)


def align(before: Pixels, now: Pixels, guess: Shift, ignored: Pixels) -> Shift | None:
    """Improve a guess by matching whole thumbnails, apart from the `ignored` mask of `now`.

    It is slower than `track`, but needs no corners: the plain rim of a box is enough.
    """
    old, new = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (before, now))
    shift = guess
    for scale in (0.25, 0.5):
        small = [
            cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            for each in (old, new, 1 - ignored)
        ]
        start = rescaled(shift, scale)[:2].astype(np.float32)
        try:
            _, fit = cv2.findTransformECC(
                small[0], small[1], start, cv2.MOTION_AFFINE, (3, 12, 1e-3), small[2], 3
            )
        except cv2.error:  # It does not converge on pictures that have nothing in common.
            return None
        shift = rescaled(np.vstack([fit, (0, 0, 1)]), 1 / scale)
    return shift if np.abs(shift[:2, :2] - guess[:2, :2]).max() < MOST_SKEW else None


def shifted(picture: Pixels, shift: Shift, fill: Pixels) -> Pixels:
    """The picture as the camera would now see it, with `fill` for what was out of its view."""
    if shift is NO_SHIFT:
        return picture
    size = (fill.shape[1], fill.shape[0])
    moved = cv2.warpAffine(picture, shift[:2], size, fill.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return np.asarray(moved, np.uint8)


def undone(shift: Shift) -> Shift:
    """The shift that leads back."""
    return np.asarray(np.linalg.inv(shift), np.float64)


def carry(shift: Shift, x: float, y: float) -> tuple[float, float]:
    """Where a point lies after the shift."""
    new_x, new_y, _ = shift @ (x, y, 1.0)
    return float(new_x), float(new_y)


def travel(shift: Shift, picture: Pixels) -> float:
    """The farthest that the shift takes a corner of the picture, along either axis."""
    height, width = picture.shape[:2]
    corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    return float(np.abs(shift @ corners - corners).max())


def rescaled(shift: Shift, scale: float) -> Shift:
    """The same shift for pictures that are `scale` times the size."""
    return np.asarray(shift * [[1, 1, scale], [1, 1, scale], [1, 1, 1]])


def constellation(before: Sequence[Die], now: Sequence[Die]) -> Shift | None:
    """A shift that lays most of two or more dice on dice of the same values, if there is one.

    On a bare table the dice are the only landmarks.
    """
    if min(len(before), len(now)) < 2:
        return None
    old, new = (np.array([complex(die.x, die.y) for die in dice]) for dice in (before, now))
    same = np.array([[die.value == earlier.value for earlier in before] for die in now])
    reach = LAID_WITHIN_EDGES * edge(now[0])
    # Either of two far-apart dice may be one that has only now come into view.
    order = np.argsort(new.real if np.ptp(new.real) > np.ptp(new.imag) else new.imag)
    for first, second in order[[[0, -1], [0, -2], [1, -1]]]:
        for one, other in product(np.flatnonzero(same[first]), np.flatnonzero(same[second])):
            span = old[other] - old[one]
            if not span or abs((turn := (new[second] - new[first]) / span) - 1) > MOST_ZOOM:
                continue
            offset = new[first] - turn * old[one]
            laid = (same & (np.abs(new[:, None] - (turn * old + offset)) < reach)).any(axis=1)
            if laid.mean() >= LAID_SHARE:
                rows = [[turn.real, -turn.imag, offset.real], [turn.imag, turn.real, offset.imag]]
                return np.vstack([rows, (0, 0, 1)])
    return None


def _slide(right: float, down: float) -> Shift:
    return np.array([[1.0, 0.0, right], [0.0, 1.0, down], [0.0, 0.0, 1.0]])


def _corners(grey: Pixels) -> Floats:
    """The best corner in each cell of a grid, so that a few busy spots cannot outvote the table."""
    contrast = round(min(max(0.1 * cv2.mean(grey)[0], 6), 12))
    found = cv2.FastFeatureDetector.create(contrast).detect(grey)
    best = {
        (corner.pt[0] // CELL, corner.pt[1] // CELL): corner.pt
        for corner in sorted(found, key=lambda corner: corner.response)
    }
    return np.array(list(best.values()), np.float32).reshape(-1, 2)
