"""The default colour names, for dice that were never taught."""

from collections.abc import Sequence

import numpy as np

from dicelens.calibration.colour import perceptron
from dicelens.calibration.colour.light import Light, estimate_light, evidence
from dicelens.calibration.colour.space import Array, as_measures, pick, to_opponent

# Where too much light bleaches a top face, the ends of the range of hues still show its colour.
_PARTS = ("body", "body_dark", "all_over", "pips", "reddest", "greenest", "yellowest", "bluest")


def default_chances(appearances: Sequence[Sequence[float]]) -> Array:
    """The probability of each of `DEFAULT_COLOURS` for each die, (dice, 11)."""
    measures = as_measures(appearances)
    recorded = evidence(measures)
    scores = perceptron.run("names", naming_evidence(measures, recorded, estimate_light(recorded)))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def naming_evidence(measures: Array, recorded: Array, light: Light) -> Array:
    """The classifier's inputs: the die's `evidence`, and its colours under a white light."""
    neutral = to_opponent(light.remove(pick(measures, _PARTS)))
    return np.hstack([recorded, neutral.reshape(len(measures), -1)])
