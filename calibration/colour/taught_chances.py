"""Tells a taught set's colours apart, and knows a die from outside the set.

Each example is a Gaussian of its own, so a name may cover unlike dice. Its covariance follows from
the ways in which a die varies between throws, so one example is enough and nothing is stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dicelens.calibration.colour.features import Features, features_of
from dicelens.calibration.colour.space import Array
from dicelens.calibration.colour.spreads import ENOUGH_EXAMPLES, LEAST_VARIANCE, shipped_spreads
from dicelens.calibration.sets.model import DiceSet, DiceSetError, Example
from dicelens.vision.types import Die, Marks

# Of each colour's examples, so that years of corrections do not slow reading.
_FIRST_KEPT, _LATEST_KEPT = 8, 24
# A step is a straight line only so many deviations far. Followed further, dimming turns any die
# black, and black would be every stranger's nearest colour.
_STRAIGHT_FOR, _OVERREACH_COST = 7, 10


@dataclass(frozen=True, slots=True)
class Classifier:
    """For each example, colour by colour: its features, and a matrix that whitens its variation.

    `starts` is where each colour's examples begin.
    """

    starts: NDArray[np.intp]
    means: Array
    whiteners: Array

    def distances(self, dice: Features) -> Array:
        """Squared distances, (dice, examples), under the light and glare that suit each pair."""
        offsets = (dice.points - self.means[:, None]) @ self.whiteners
        steps = np.hstack([shipped_spreads().deviations(dice.ways_of_photo()), dice.ink_steps()])
        whitened = (np.concatenate(steps) @ self.whiteners).reshape(-1, *steps.shape)
        pull = whitened @ offsets[..., None]
        shift = np.linalg.solve(whitened @ whitened.mT + np.eye(steps.shape[1]), pull)
        left = np.square(offsets).sum(axis=-1) - (pull * shift).sum(axis=(-1, -2))
        overreach = np.square(np.maximum(np.abs(shift) - _STRAIGHT_FOR, 0)).sum(axis=(-1, -2))
        return np.asarray((np.maximum(left, 0) + _OVERREACH_COST * overreach).T)

    def nearest(self, dice: Features) -> Array:
        """The squared distance to each colour's nearest example, (dice, colours)."""
        return np.asarray(np.minimum.reduceat(self.distances(dice), self.starts, axis=1))

    def chances(self, dice: Features) -> Array:
        """The probability of each colour and, last, of a stranger: (dice, colours + 1)."""
        nearest, spreads = self.nearest(dice), shipped_spreads()
        stranger = np.full((len(nearest), 1), spreads.stranger)
        odds = spreads.likelihood(np.hstack([nearest, stranger]))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def taught_chances(dice: Sequence[Die], dice_set: DiceSet) -> Array:
    """The probability of each of the set's colours and, last, of a stranger, for each die."""
    numerals = [die.marks is not Marks.PIPS for die in dice]
    return classifier_for(dice_set).chances(features_of([die.appearance for die in dice], numerals))


@lru_cache(maxsize=8)
def classifier_for(dice_set: DiceSet) -> Classifier:
    """The classifier of a set's colours, in their order."""
    if not (examples := dice_set.examples):
        raise DiceSetError(f'The dice set "{dice_set.name}" has no examples. Teach it some first.')
    return fit(
        [_thinned([e for e in examples if e.name == name]) for name in dice_set.taught_colours]
    )


def fit(colours: Sequence[Sequence[Sequence[float]]]) -> Classifier:
    """The classifier of some colours, each given as the appearances of its examples."""
    counts = np.array([len(appearances) for appearances in colours])
    examples = features_of([each for appearances in colours for each in appearances])
    spreads = shipped_spreads()
    narrower = np.minimum(counts, ENOUGH_EXAMPLES).repeat(counts) ** spreads.narrowing
    steps = spreads.deviations(examples.ways_of_die()) / narrower[:, None, None]
    covariances = steps.mT @ steps + LEAST_VARIANCE * np.eye(steps.shape[2])
    whiteners = np.ascontiguousarray(np.linalg.inv(np.linalg.cholesky(covariances)).mT, float)
    return Classifier(counts.cumsum() - counts, examples.points, whiteners)


def _thinned(examples: list[Example]) -> list[tuple[float, ...]]:
    kept = examples[:_FIRST_KEPT] + examples[_FIRST_KEPT:][-_LATEST_KEPT:]
    return [example.appearance for example in kept]
