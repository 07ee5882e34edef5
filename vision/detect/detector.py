"""From a picture to what is seen in it."""

from collections.abc import Sequence

import numpy as np

from dicelens.models.runtime import shipped
from dicelens.vision.detect.appearance import describe
from dicelens.vision.detect.augment import study
from dicelens.vision.detect.close_up import with_crop
from dicelens.vision.detect.decide import shipped_thresholds, weigh
from dicelens.vision.detect.face import Face
from dicelens.vision.detect.finder import find
from dicelens.vision.detect.pips import UPRIGHT, glance
from dicelens.vision.detect.quality import picture_doubts
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Box, Die, Reading, Spot, in_reading_order


def see(
    image_rgb: Pixels,
    *,
    fast: bool = False,
    within: Sequence[Box] = (),
    die_size: float | None = None,
) -> Reading:
    """The dice in an upright (height, width, 3) picture, in rows from the top left.

    `fast` searches fewer scales and takes fewer second looks, on one thread. A caller that knows
    where dice have landed gives the boxes to search `within`, and the edge of the dice if it can.
    """
    height, width = image_rgb.shape[:2]
    image_rgb = np.ascontiguousarray(image_rgb)
    finds = find(
        image_rgb, shipped("finder", live=fast), fast=fast, within=within, die_size=die_size
    )
    candidates = study(image_rgb, finds, shipped("reader", live=fast), fast=fast)
    verdicts = weigh(candidates, width, height, shipped_thresholds())
    dice = verdicts.dice
    appearances = describe(image_rgb, [die.candidate.glances[0].face for die in dice])
    read = in_reading_order(
        Die(
            min(max(die.candidate.spot.x, 0), width - 1),
            min(max(die.candidate.spot.y, 0), height - 1),
            die.candidate.spot.size,
            die.candidate.value,
            confidence=die.confidence,
            doubts=die.doubts,
            appearance=appearance,
            chances=die.chances,
        )
        for die, appearance in zip(dice, appearances, strict=True)
    )
    others = tuple(map(Die.unread, sorted(verdicts.others, key=lambda spot: (spot.y, spot.x))))
    read, others = (tuple(with_crop(image_rgb, die) for die in some) for some in (read, others))
    return Reading(width, height, read, others, picture_doubts(image_rgb, verdicts))


def faces(image_rgb: Pixels, spots: Sequence[Spot]) -> list[Face]:
    """The close-ups of dice whose places are roughly known, each centred afresh."""
    reader = shipped("reader", live=False)
    first = glance(image_rgb, reader, [(spot, UPRIGHT) for spot in spots])
    return [one.face for one in glance(image_rgb, reader, [(g.spot, UPRIGHT) for g in first])]
