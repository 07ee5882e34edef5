"""The verifier: a second opinion, from a wider crop, on whatever the reader leaves in doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelens.models.config import labels
from dicelens.models.runtime import Net
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.crops import CROP_SIDE, UPRIGHT, View, crop_to_picture, cut
from dicelens.vision.detect.pips import VALUES
from dicelens.vision.detect.scores import softmax, tempered
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

# They start as the reader's do, but tell its "other die" apart by shape.
CLASSES = labels("verifier")
UNREAD_DIE = CLASSES.index("unread die")
CLASS_OF_SIDES = {int(name[1:]): n for n, name in enumerate(CLASSES) if name[1:].isdigit()}
MARGIN = 8  # Pixels more than the reader's crop has, on each side.
SIDE = CROP_SIDE + 2 * MARGIN


def cut_wide(image_rgb: Pixels, to_picture: Floats) -> Pixels:
    """The verifier's crop, whose middle is the reader's crop under that map."""
    wider = to_picture.copy()
    wider[:, 2] -= MARGIN * to_picture[:, :2].sum(axis=1)
    return cut(image_rgb, wider, SIDE)


def verify(image_rgb: Pixels, net: Net, spot: Spot, *, fast: bool) -> tuple[float, ...]:
    """The chances of `CLASSES` at a place."""
    views: Sequence[View] = (UPRIGHT,) if fast else (UPRIGHT, View(mirror=True))
    crops = [cut_wide(image_rgb, crop_to_picture(spot, v.turn, v.mirror)) for v in views]
    return tuple(softmax(net(np.stack(crops))[0].mean(axis=0)).tolist())


def with_verdict(candidate: Candidate, verdict: tuple[float, ...]) -> Candidate:
    """The candidate with the reader's and the verifier's word on its face pooled, as equals.

    Whether it is a die at all is weighed later, with the other nets' word.
    """
    no_die, *read = candidate.chances
    told = (*verdict[VALUES], sum(verdict[UNREAD_DIE:]))
    pooled = tempered([a * b for a, b in zip(read, told, strict=True)], 2)
    chances = (no_die, *((1 - no_die) * chance for chance in pooled))
    return replace(candidate, chances=chances, verdict=verdict)
