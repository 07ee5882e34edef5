"""Where each die's label goes, so that it hides neither a die nor another label."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dicelens.vision.types import Spot

_RING = 0.78  # the radius, in edges, of the ring drawn round a die: just clear of its corners
_TIGHTEST_RING = 0.45
_CORNER = 0.71  # how far a face reaches from its centre, in edges

# Directions from a die in order of preference: above, below, the sides, then the corners.
_DIRECTIONS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_REACHES = (0.1, 0.7, 1.5)  # the gap between ring and label, in label heights
# A badge may go in any of sixteen directions, from the upper left round, and in any of these gaps.
_BADGE_TURNS = np.radians(225 + 22.5 * np.arange(16))
_BADGE_GAPS = np.array([0, 0.5, 1, -0.4, -0.8])  # from the face's reach, in badge widths
_NEIGHBOURS = 24


@dataclass(frozen=True, slots=True)
class Box:
    """An upright rectangle, in pixels."""

    left: float
    top: float
    width: float
    height: float


def ring_radii(spots: Sequence[Spot]) -> list[float]:
    """Each ring's radius in pixels, drawn in where a neighbour is close so that none cross."""
    dice = _as_array(spots)
    gaps = np.linalg.norm(dice[:, None, :2] - dice[:, :2], axis=2)
    np.fill_diagonal(gaps, np.inf)
    edges = (gaps / (dice[:, None, 2] + dice[:, 2])).min(axis=1) * 0.97
    return [float(radius) for radius in edges.clip(_TIGHTEST_RING, _RING) * dice[:, 2]]


def place_labels(
    spots: Sequence[Spot], widths: Sequence[float], height: float, frame_wh: tuple[int, int]
) -> list[Box] | None:
    """A box beside each spot, inside the frame; None if the dice are too crowded for that."""
    dice = _as_array(spots)
    choices = [_free_places(dice, i, width, height, frame_wh) for i, width in enumerate(widths)]
    boxes: dict[int, Box] = {}
    # The die with the fewest free places chooses first.
    for index in sorted(range(len(spots)), key=lambda i: len(choices[i])):
        free = (b for b in choices[index] if not any(_touch(b, other) for other in boxes.values()))
        if (box := next(free, None)) is None:
            return None
        boxes[index] = box
    return [boxes[index] for index in range(len(spots))]


def place_badges(spots: Sequence[Spot], width: float, frame_wh: tuple[int, int]) -> list[Box]:
    """A round badge for each spot: clear of every face, or else where it hides least of one."""
    dice, radius = _as_array(spots), width / 2
    units = np.column_stack([np.cos(_BADGE_TURNS), np.sin(_BADGE_TURNS)])
    apart = np.linalg.norm(dice[:, None, :2] - dice[:, :2], axis=2)
    badges = np.full((len(dice), 2), np.inf)
    # The most hemmed in chooses first.
    for index in np.argsort(-(apart < 2 * dice[:, 2]).sum(axis=1), kind="stable"):
        near = apart[index].argsort()[:_NEIGHBOURS]
        reaches = _CORNER * dice[index, 2] + radius + _BADGE_GAPS * width
        around = (dice[index, :2] + reaches[:, None, None] * units).reshape(-1, 2)
        places = around.clip(radius, np.subtract(frame_wh, radius))
        to_dice = np.linalg.norm(places[:, None] - dice[near, :2], axis=2)
        gaps = (to_dice - radius - _CORNER * dice[near, 2]).round(3)
        to_badges = np.linalg.norm(places[:, None] - badges[near], axis=2)
        hidden = (gaps.clip(None, 0) ** 2).sum(axis=1)
        hidden += 4 * ((width - to_badges).clip(0) ** 2).sum(axis=1)
        # Of places that hide alike, one that is nearer to another die would be taken for its.
        badges[index] = places[np.lexsort((gaps.argmin(axis=1) > 0, hidden.round()))[0]]
    return [Box(x - radius, y - radius, width, width) for x, y in badges]


def _as_array(spots: Sequence[Spot]) -> np.ndarray:
    return np.array([(spot.x, spot.y, spot.size) for spot in spots], float).reshape(-1, 3)


def _free_places(
    dice: np.ndarray, index: int, width: float, height: float, frame_wh: tuple[int, int]
) -> list[Box]:
    """The boxes near one of the (n, 3) dice that cover no top face, best first."""
    half = np.array([width, height]) / 2
    if (2 * half > frame_wh).any():
        return []
    units = _DIRECTIONS / np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
    centres = np.concatenate(
        [
            dice[index, :2]
            + units * (_RING * dice[index, 2] + reach * height)
            + _DIRECTIONS * (half - height / 2)
            + units * height / 2
            for reach in _REACHES
        ]
    ).clip(half, np.subtract(frame_wh, half))
    gaps = np.linalg.norm((np.abs(centres[:, None] - dice[:, :2]) - half).clip(0), axis=2)
    clear = (gaps >= _CORNER * dice[:, 2]).all(axis=1)
    # A label that lies nearer to another die would be taken for that die's.
    own = (gaps - _RING * dice[:, 2]).argmin(axis=1) == index
    order = np.argsort(~own, kind="stable")
    return [
        Box(x - width / 2, y - height / 2, width, height) for x, y in centres[order][clear[order]]
    ]


def _touch(one: Box, other: Box) -> bool:
    margin = one.height / 8
    return (
        one.left - margin < other.left + other.width
        and other.left - margin < one.left + one.width
        and one.top - margin < other.top + other.height
        and other.top - margin < one.top + one.height
    )
