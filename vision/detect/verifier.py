"""The verifier: a second opinion, from a wider crop, on whatever the reader leaves in doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicelens.models.config import labels
from dicelens.models.runtime import Net
from dicelens.vision.detect import shapes
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.crops import CROP_SIDE, UPRIGHT, View, crop_to_picture, cut
from dicelens.vision.detect.pips import VALUES
from dicelens.vision.detect.scores import softmax, tempered
from dicelens.vision.detect.shapes import Outline
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import Spot

# They start as the reader's do, but tell its "other die" apart by shape.
CLASSES = labels("verifier")
UNREAD_DIE = CLASSES.index("unread die")
CLASS_OF_SIDES = {sides: CLASSES.index(f"d{sides}") for sides in shapes.CLASS_OF_SIDES}
MARGIN = 8  # Pixels more than the reader's crop has, on each side.
SIDE = CROP_SIDE + 2 * MARGIN
_POOLED_POWER = 0.7  # Two nets that saw the same renders are more than one witness, but not two.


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


def with_outline(candidate: Candidate, outline: Outline) -> Candidate:
    """The candidate with its outline, and on its shape the verifier's word pooled with that."""
    if candidate.verdict is None:
        return replace(candidate, outline=outline)
    chances, places = np.array(outline.chances), list(shapes.CLASS_OF_SIDES.values())
    told = np.take(candidate.verdict, list(CLASS_OF_SIDES.values()))
    pooled = (chances[places] * told + 1e-12) ** _POOLED_POWER
    chances[places] = chances[places].sum() * pooled / pooled.sum()
    return replace(candidate, outline=replace(outline, chances=tuple(chances.tolist())))


def with_verdict(candidate: Candidate, verdict: tuple[float, ...]) -> Candidate:
    """The candidate with the reader's and the verifier's word on its face pooled, as equals.

    Whether it is a die at all is weighed later, with the other nets' word.
    """
    no_die, *read = candidate.chances
    told = (*verdict[VALUES], sum(verdict[UNREAD_DIE:]))
    pooled = tempered([a * b for a, b in zip(read, told, strict=True)], 2)
    chances = (no_die, *((1 - no_die) * chance for chance in pooled))
    return replace(candidate, chances=chances, verdict=verdict)
