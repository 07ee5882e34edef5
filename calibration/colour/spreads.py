"""How far features vary: the figures that `python -m training.colour` fits for every taught set."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from dicelens.calibration.colour.features import Ways
from dicelens.calibration.colour.perceptron import FOLDER
from dicelens.calibration.colour.space import Array

# More examples of a colour than this no longer narrow what passes for it.
ENOUGH_EXAMPLES = 6
# Added in every direction, so that a covariance can always be inverted.
LEAST_VARIANCE = 1e-7


@dataclass(frozen=True, slots=True)
class Spreads:
    """`ways` gives the standard deviation of each way to vary, in units of its step.

    With n examples of a colour, each one's deviations shrink by `n ** narrowing`. `usual` is the
    median squared distance from a die to its colour's nearest example, and beyond `stranger` it is
    more likely from outside the set. `core` and `tails` shape the curve of `likelihood`.
    """

    ways: Mapping[str, float]
    narrowing: float
    usual: float
    stranger: float
    core: float
    tails: float

    def deviations(self, ways: Ways) -> Array:
        """Every step at the length of one standard deviation, (dice, steps, features)."""
        return np.concatenate([steps * self.ways[name] for name, steps in ways.items()], axis=1)

    def likelihood(self, distances: Array) -> Array:
        """How well squared distances fit, up to a factor. Dice stray further than a bell curve."""
        return np.asarray((1 + distances / self.core) ** -self.tails)


@cache
def shipped_spreads() -> Spreads:
    """The figures in the wheel."""
    return Spreads(**json.loads((FOLDER / "spreads.json").read_text(encoding="utf-8")))
