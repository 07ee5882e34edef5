"""Sorts what is new in a picture and is no die: a hand, or a thing that the nets passed over.

Nothing here knows skin, so a glove or a dice cup is a hand too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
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

SMALLEST_HAND = 0.01
# A hand that stays within this share of the picture's shorter side from the border is "gone".
MARGIN = 0.2
SOFT, CRISP = 0.45, 0.75


@dataclass(frozen=True, slots=True, eq=False)
class Intruders:
    """0/1 masks of anything large that is not the table (`cover`), and of the hands among it.

    A `deep` hand reaches past the margin. `unexplained` is a new, lone thing of a die's size.
    """

    cover: Pixels
    hand: Pixels
    deep: bool
    unexplained: bool


def find_intruders(
    now: Pixels,
    before: Pixels,
    different: Pixels,
    dice: Sequence[Spot],
    old: Sequence[Spot],
    unsure: Sequence[Spot],
) -> Intruders:
    """Look through the `different` pixels, given where dice have come and where they lay.

    `unsure` are finds that may be no dice, such as a knuckle.
    """
    cover, hand = np.zeros_like(different), np.zeros_like(different)
    if not different.any():
        return Intruders(cover, hand, deep=False, unexplained=False)
    sizes = [spot.size for spot in (*dice, *old)]
    die_area = median(sizes) ** 2 if sizes else None
    on_dice, excused = discs(different, dice), discs(different, (*old, *unsure))
    joined = np.asarray(cv2.erode(grown(different, 2), NEIGHBOURS, iterations=2), np.uint8)
    attached = reaching_in(grown(joined, 1))
    outline = _Outline(now, before)

    explained = on_dice | excused | attached
    unexplained = any(
        not (blob & explained).any() and outline.has_arrived(blob, SOFT)
        for blob in _blobs(joined, *((0.5 * die_area, 5 * die_area) if die_area else (12, 4000)))
    )
    smallest = max(SMALLEST_HAND * different.size, 1.5 * (die_area or 0))
    bare = np.asarray(joined > on_dice, np.uint8)
    deep = False
    if (bare > excused).sum() >= smallest:
        # A finger is about as wide as a die. What is thinner is an edge that the camera has moved.
        finger = np.ones((max(round(0.3 * (die_area or 0) ** 0.5), 1) * 2 + 1,) * 2, np.uint8)
        margin = round(MARGIN * min(different.shape))
        # An arm may not show at the very border: its sleeve, or the camera's drift, can hide it.
        attached = reaching_in(grown(joined, 1), gap=margin * 2 // 3)
        # A hand of the table's own hue differs from a shadow only by its crisp outline.
        for mask, crispness in ((bare & recoloured(now, before), SOFT), (bare, CRISP)):
            solid = np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, finger), np.uint8)
            for blob in _blobs(solid, smallest, different.size):
                if (blob > excused).sum() < smallest:
                    continue
                cover |= blob
                if (blob & attached).any() and outline.has_arrived(blob, crispness, on_dice):
                    hand |= blob
                    deep |= bool(blob[margin:-margin, margin:-margin].any())
    return Intruders(cover, hand, deep, unexplained)


class _Outline:
    """Tells a thing that came from one that left, or from light: its outline is in the picture."""

    def __init__(self, now: Pixels, before: Pixels) -> None:
        self._edges = [grown(edges(each), 1) for each in (now, before)]
        self._contrast = grown(strongest(np.asarray(cv2.absdiff(now, before))), 3)

    def has_arrived(self, blob: Pixels, crispness: float, apart_from: Pixels | None = None) -> bool:
        """Whether much of the blob's rim is a new edge with this share of the blob's contrast."""
        rim = blob > cv2.erode(blob, NEIGHBOURS)
        if apart_from is not None:
            rim &= grown(apart_from, 2) == 0
        now, before = (each[rim] > crispness * self._contrast[rim] for each in self._edges)
        # An edge that is in both pictures is the table's own, and says nothing.
        came, went, neither = (now & ~before).sum(), (before & ~now).sum(), (~now & ~before).sum()
        return bool(came > max(went, 0.6 * (went + neither)))


def _blobs(mask: Pixels, smallest: float, largest: float) -> Iterator[Pixels]:
    count, labels, measures, _ = cv2.connectedComponentsWithStats(mask)
    for label in range(1, count):
        if smallest <= measures[label, cv2.CC_STAT_AREA] <= largest:
            yield np.asarray(labels == label, np.uint8)
