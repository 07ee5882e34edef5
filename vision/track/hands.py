"""Sorts what is new in a picture and is no die: a hand, or a thing that the nets passed over.

Nothing here knows skin, so a glove or a dice cup is a hand too.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.config import Hands
from dicelens.vision.track.patches import discs
from dicelens.vision.track.thumbnails import (
    NEIGHBOURS,
    edges,
    grown,
    reaching_in,
    recoloured,
    strongest,
)
from dicelens.vision.types import Spot


@dataclass(frozen=True, slots=True, eq=False)
class Foreground:
    """0/1 masks of anything large that is not the table (`cover`), and of the hands among it.

    `unexplained` are new, lone things of a die's size.
    """

    cover: Pixels
    hand: Pixels
    unexplained: tuple[Spot, ...] = ()


def sort_foreground(
    now: Pixels,
    before: Pixels,
    different: Pixels,
    dice: Sequence[Spot],
    excused: Sequence[Spot],
    die_edge: float | None,
    config: Hands,
) -> Foreground:
    """Look through the `different` pixels, given where `dice` have come.

    `excused` are where dice lay, and finds that may be no dice, such as a knuckle.
    """
    cover, hand = np.zeros_like(different), np.zeros_like(different)
    if not different.any():
        return Foreground(cover, hand)
    on_dice, on_excused = discs(different, dice), discs(different, excused)
    joined = np.asarray(cv2.erode(grown(different, 2), NEIGHBOURS, iterations=2), np.uint8)
    outline = _Outline(now, before, config)

    explained = on_dice | on_excused | reaching_in(grown(joined, 1))
    least, most = (
        [each * die_edge**2 for each in config.missed_in_dice] if die_edge else config.missed_px
    )
    unexplained = tuple(
        spot
        for blob, spot in _blobs(joined, least, most, explained)
        if outline.has_arrived(blob, config.soft)
    )
    smallest = max(config.smallest * different.size, config.smallest_in_dice * (die_edge or 0) ** 2)
    bare = np.asarray(joined > on_dice, np.uint8)
    if np.count_nonzero(bare > on_excused) < smallest:
        return Foreground(cover, hand, unexplained)
    # What is thinner than a finger is an edge that the camera has moved.
    half = max(round(config.finger_edges * (die_edge or 0) / 2), 1)
    finger = np.ones((2 * half + 1,) * 2, np.uint8)
    # An arm may not show at the very border: its sleeve, or the camera's drift, can hide it.
    attached = reaching_in(grown(joined, 1), gap=_margin(different, config) * 2 // 3)
    # A hand of the table's own hue differs from a shadow only by its crisp outline.
    for mask, crispness in ((bare & recoloured(now, before), config.soft), (bare, config.crisp)):
        solid = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, finger), np.uint8)
        for blob, _ in _blobs(solid, smallest, different.size):
            if np.count_nonzero(blob > on_excused) < smallest:
                continue
            cover |= blob
            if (blob & attached).any() and outline.has_arrived(blob, crispness, on_dice):
                hand |= blob
    return Foreground(cover, hand, unexplained)


def without_shadows(now: Pixels, before: Pixels, mask: Pixels) -> Pixels:
    """The part of a mask that is no mere shadow on the table."""
    left, top, width, height = cv2.boundingRect(mask)
    box = np.s_[top : top + height, left : left + width]
    solid = mask.copy()
    solid[box] &= recoloured(now[box], before[box])
    return solid


def is_deep(hand: Pixels, config: Hands) -> bool:
    """Whether a hand's mask reaches past the picture's margin."""
    margin = _margin(hand, config)
    return bool(hand[margin:-margin, margin:-margin].any())


def _margin(mask: Pixels, config: Hands) -> int:
    return round(config.margin * int(min(mask.shape)))


class _Outline:
    """Tells a thing that came from one that left, or from light: its outline is in the picture."""

    def __init__(self, now: Pixels, before: Pixels, config: Hands) -> None:
        self._now, self._before = now, before
        self._outlined = config.outlined

    @cached_property
    def _edges(self) -> list[Pixels]:
        return [grown(edges(each), 1) for each in (self._now, self._before)]

    @cached_property
    def _contrast(self) -> Pixels:
        return grown(strongest(np.asarray(cv2.absdiff(self._now, self._before))), 3)

    def has_arrived(self, blob: Pixels, crispness: float, apart_from: Pixels | None = None) -> bool:
        """Whether much of the blob's rim is a new edge with this share of the blob's contrast."""
        rim = blob > cv2.erode(blob, NEIGHBOURS)
        if apart_from is not None:
            rim &= grown(apart_from, 2) == 0
        now, before = (each[rim] > crispness * self._contrast[rim] for each in self._edges)
        # An edge that is in both pictures is the table's own, and says nothing.
        came, went, neither = (now & ~before).sum(), (before & ~now).sum(), (~now & ~before).sum()
        return bool(came > max(went, self._outlined * (went + neither)))


def _blobs(
    mask: Pixels, smallest: float, largest: float, apart_from: Pixels | None = None
) -> Iterator[tuple[Pixels, Spot]]:
    """Each blob's mask, and the spot of a square of its area."""
    count, labels, measures, centres = cv2.connectedComponentsWithStats(mask)
    left_out = set() if apart_from is None else set(labels[(mask & apart_from) > 0].tolist())
    for label in range(1, count):
        area = measures[label, cv2.CC_STAT_AREA]
        if label not in left_out and smallest <= area <= largest:
            x, y = centres[label].tolist()
            yield np.asarray(labels == label, np.uint8), Spot(x, y, math.sqrt(area))
