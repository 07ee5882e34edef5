"""Tells a set's colours apart, and knows a die from outside the set.

Each example becomes one class of a quadratic discriminant, so a name may cover several looks.
scikit-learn fits it; what it found is kept as arrays and applied with NumPy alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicelens.calibration.colour.features import Features, features_of
from dicelens.calibration.colour.space import Array
from dicelens.calibration.colour.spreads import ENOUGH_EXAMPLES, shipped_spreads
from dicelens.calibration.sets.model import Example

_FIRST_KEPT, _LATEST_KEPT = 8, 24
# A step is a straight line only so many deviations far. Followed further, dimming turns any die
# black, and black would be every stranger's nearest colour.
_STRAIGHT_FOR, _OVERREACH_COST = 7, 10


@dataclass(frozen=True, slots=True)
class Classifier:
    """For each example: its colour's index, its look, and a matrix that whitens its variation."""

    labels: NDArray[np.intp]
    means: Array
    whiteners: Array

    def distances(self, looks: Features) -> Array:
        """Squared distances, (dice, examples), under the light and glare that suit each pair."""
        offsets = (looks.points - self.means[:, None]) @ self.whiteners
        steps = shipped_spreads().deviations(looks.ways_of_sighting())
        whitened = (np.concatenate(steps) @ self.whiteners).reshape(-1, *steps.shape)
        pull = whitened @ offsets[..., None]
        shift = np.linalg.solve(whitened @ whitened.mT + np.eye(steps.shape[1]), pull)
        left = np.square(offsets).sum(axis=-1) - (pull * shift).sum(axis=(-1, -2))
        overreach = np.square(np.maximum(np.abs(shift) - _STRAIGHT_FOR, 0)).sum(axis=(-1, -2))
        return np.asarray((np.maximum(left, 0) + _OVERREACH_COST * overreach).T)

    def nearest(self, looks: Features) -> Array:
        """The squared distance to each colour's nearest example, (dice, colours)."""
        distances = self.distances(looks)
        colours = range(self.labels.max() + 1)
        return np.stack([distances[:, self.labels == n].min(axis=1) for n in colours], axis=1)

    def chances(self, looks: Features) -> Array:
        """The probability of each colour and, last, of a stranger: (dice, colours + 1)."""
        nearest, spreads = self.nearest(looks), shipped_spreads()
        odds = spreads.likelihood(np.insert(nearest, nearest.shape[1], spreads.stranger, axis=1))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit(examples: Sequence[Example]) -> Classifier:
    """Fit to examples. Colours are numbered in the order in which their names first appear."""
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    names = list(dict.fromkeys(example.name for example in examples))
    kept = [each for name in names for each in _thinned([e for e in examples if e.name == name])]
    labels = np.array([names.index(example.name) for example in kept])
    looks = features_of([example.appearance for example in kept])
    spreads = shipped_spreads()
    narrower = np.minimum(np.bincount(labels)[labels], ENOUGH_EXAMPLES) ** spreads.narrowing
    steps = spreads.deviations(looks.ways_of_die()) / narrower[:, None, None]
    # Two copies of an example for each way in which it may vary, placed to give just that spread.
    copies = looks.points[:, None] + np.hstack([steps, -steps]) * np.sqrt(steps.shape[1])
    # The discriminant wants two classes at least, so a lone example is fitted twice.
    copies = np.tile(copies, (2 if len(kept) == 1 else 1, 1, 1))
    fitted = QuadraticDiscriminantAnalysis(tol=0).fit(
        np.concatenate(copies), np.repeat(np.arange(len(copies)), copies.shape[1])
    )
    whiteners = np.array(fitted.rotations_) / np.sqrt(fitted.scalings_)[:, None]
    return Classifier(labels, fitted.means_[: len(kept)], whiteners[: len(kept)])


def _thinned(examples: list[Example]) -> list[Example]:
    """A colour's first and latest examples, so that years of corrections do not slow reading."""
    return examples[:_FIRST_KEPT] + examples[_FIRST_KEPT:][-_LATEST_KEPT:]
