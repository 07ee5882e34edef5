"""Estimates the light on each die, so that its colours can be judged as if under a white lamp."""

from dataclasses import dataclass

import numpy as np

from dicelens.calibration.colour import perceptron
from dicelens.calibration.colour.space import LUMINANCE, Array, pick, to_opponent

# A light's logarithm is `coordinates @ AXES`: brightness, warm against cool, green against magenta.
AXES = np.array([[1.0, 1.0, 1.0], [0.4, 0.0, -0.6], [-0.5, 0.5, -0.5]])

_EVIDENCE = (
    "body", "body_dark", "all_over", "pips", "glint", "table",
    "dice_white", "dice_mean", "picture_dark", "picture_middle", "picture_bright",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Light:
    """Each die's light as (dice, 3) coordinates on `AXES`, and their standard deviations."""

    coordinates: Array
    spread: Array

    def remove(self, measures: Array) -> Array:
        """(dice, measures, 3) as they would be under a white light of unit strength."""
        return np.asarray(measures / np.exp(self.coordinates @ AXES)[:, None])


def estimate_light(inputs: Array) -> Light:
    """The light on each die, from its `evidence`."""
    coordinates = perceptron.run("light", inputs)
    spread = np.exp(perceptron.run("light_spread", np.hstack([inputs, coordinates])))
    return Light(coordinates, spread)


def evidence(measures: Array) -> Array:
    """The models' inputs, (dice, features): brightnesses, hues, and the body's contrasts."""
    colours = pick(measures, _EVIDENCE)
    luminance = colours @ LUMINANCE
    # Dividing by a colour's own brightness gives the same hue in a dim room as in a bright one.
    hues = to_opponent(colours / (colours.max(axis=2, keepdims=True) + 0.01))[..., 1:]
    each = np.dstack([np.log(luminance + 0.003) / 3, hues * 2])
    against_body = (
        each[:, [_EVIDENCE.index(m) for m in ("pips", "table", "dice_white")]] - each[:, :1]
    )
    return np.hstack([each, against_body]).reshape(len(measures), -1)
