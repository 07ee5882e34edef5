"""Merges duplicates: several finds of one die, and parts of a die that pass for another."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from dicelens.models.config import Thresholds
from dicelens.vision.detect.face import Face
from dicelens.vision.types import Spot

_OUTLINE_REACH = 1.5  # In edges. No part of a die lies further from the middle of its crop.


def suppress(spots: Sequence[Spot], edges: float, limits: Thresholds) -> Iterator[list[int]]:
    """Non-maximum suppression. For spots given best first, each place's indices, the best first.

    Two spots are one place if they are of much the same size, and within so many `edges`.
    """
    places = np.array([complex(spot.x, spot.y) for spot in spots])
    sizes = np.array([spot.size for spot in spots])
    alike = np.abs(np.log(sizes / sizes[:, None])) < math.log(limits.same_size)
    same = alike & (np.abs(places - places[:, None]) < edges * (sizes + sizes[:, None]) / 2)
    taken: set[int] = set()
    for best, row in enumerate(same):
        if best not in taken:
            group = [n for n in row.nonzero()[0].tolist() if n not in taken]
            taken.update(group)
            yield group


def whole_dice(spots: Sequence[Spot], faces: Sequence[Face], limits: Thresholds) -> list[int]:
    """For dice given best first, the indices of those that are no side or pip of a better one."""
    places = np.array([complex(spot.x, spot.y) for spot in spots])
    sizes = np.array([spot.size for spot in spots])
    gaps = np.abs(places - places[:, None]) / np.maximum(sizes, sizes[:, None])
    kept: dict[int, None] = {}
    for n, spot in enumerate(spots):
        near = (m for m in (gaps[n] < _OUTLINE_REACH).nonzero()[0].tolist() if m in kept)
        if not any(is_part(spot, spots[m], faces[m], limits) for m in near):
            kept[n] = None
    return list(kept)


def is_part(spot: Spot, die: Spot, face: Face, limits: Thresholds) -> bool:
    """Whether a place is a side or a pip of a die, or a huddle with that die in its middle."""
    central = math.hypot(spot.x - die.x, spot.y - die.y) < 0.5 * max(spot.size, die.size)
    return central or face.covers(spot) > limits.inside_outline
