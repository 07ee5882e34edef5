"""A maker's logo in the place of a pip die's 1 or 6, before any set has been taught it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from dicelens.models.config import Thresholds
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.pips import VALUES

LOGO_RULE = "logo-of-the-set"
_MIDDLE_OF_FACE = np.s_[19:45, 19:45]
_LOGO_VALUES = (1, 6)
_ALSO_IN_PIPS = 0.05  # The likelihood that dice of one colour show a value both ways.


def bears_a_picture(candidate: Candidate) -> bool:
    """Whether the face shows neither pips that can be counted nor a plain numeral."""
    unread = candidate.outline is not None and candidate.outline.sides is None
    return candidate.counted < 0.5 and (0 if unread else 0.03) < candidate.pipped < 0.9


def is_of_their_set(candidate: Candidate, dice: Sequence[Candidate], limits: Thresholds) -> bool:
    """Whether pip dice of its colour are several, and outnumber the dice without pips."""
    twins = _twins(candidate, dice, limits)
    return len(twins) > max(1, sum(1 - die.pipped > limits.settled for die in dice))


def by_elimination(die: Candidate, dice: Sequence[Candidate], limits: Thresholds) -> Candidate:
    """A face that is a 1 or a 6 but shows no such pips is not the one that its twins show."""
    least, most = sorted(die.chances[value] for value in _LOGO_VALUES)
    total = sum(die.chances[VALUES])
    is_open = least > _ALSO_IN_PIPS * total and least + most > limits.plain_pips * total
    if not is_open or die.counted >= 0.5:
        return die
    shown = {twin.value for twin in _twins(die, dice, limits) if twin.counted == 1}
    if shown.intersection(_LOGO_VALUES) != {die.value}:
        return die
    chances = np.array(die.chances)
    chances[die.value] *= _ALSO_IN_PIPS
    chances[VALUES] *= total / chances[VALUES].sum()
    return replace(die, chances=tuple(chances.tolist()), overruled_by=(LOGO_RULE,))


def _twins(candidate: Candidate, dice: Sequence[Candidate], limits: Thresholds) -> list[Candidate]:
    """The pip dice of its colour."""
    middle = candidate.face.crop_rgb[_MIDDLE_OF_FACE]

    def is_twin(die: Candidate) -> bool:
        top = die.face.top
        cells = cv2.resize(die.face.crop_rgb, top.shape, interpolation=cv2.INTER_AREA)
        body = np.average(cells, axis=(0, 1), weights=top**2 + 1e-6)
        alike = np.linalg.norm(middle - body, axis=2) < limits.same_colour
        return bool(alike.mean() > limits.least_bare)

    return [die for die in dice if die.pipped > limits.settled and is_twin(die)]
