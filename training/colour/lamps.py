"""Lamps and cameras, applied to measured colours and not to pixels, which makes them cheap."""

import numpy as np

from dicelens.calibration.colour.light import AXES
from dicelens.calibration.colour.space import LUMINANCE, Array, to_linear, to_srgb


def casts(rng: np.random.Generator, count: int) -> Array:
    """What a camera's white balance leaves of the lamp, as (count, 3) coordinates of a light."""
    kind = rng.choice(4, count, p=[0.55, 0.27, 0.08, 0.10])
    warmth = np.choose(
        kind,
        [
            rng.normal(0.05, 0.14, count),
            rng.uniform(0.2, 1.2, count),
            rng.uniform(1.0, 2.0, count),
            -np.abs(rng.normal(0.25, 0.35, count)),
        ],
    )
    tint = rng.normal(0, 0.04 + 0.09 * np.abs(warmth))
    return np.stack([np.zeros(count), warmth, tint], axis=1)


def dimming(rng: np.random.Generator, count: int) -> Array:
    """The logarithm of an exposure's error: mostly small, and at times a dim room's."""
    dim = rng.random(count) < 0.18
    return np.where(dim, -rng.uniform(0.5, 2.6, count), rng.normal(0, 0.3, count))


def record(rng: np.random.Generator, colours: Array, lights: Array, variety: float = 1.0) -> Array:
    """(scenes, ..., 3) linear colours under (scenes, 3) lights, as cameras would record them.

    `variety` scales how far the cameras' hues, saturation, contrast and highlights differ.
    """
    shape = (len(colours),) + (1,) * (colours.ndim - 1)
    gain = np.exp(lights @ AXES).reshape(*shape[:-1], 3)
    lit = colours * gain
    grey = (lit @ LUMINANCE)[..., None]
    lit = np.maximum(grey + (lit - grey) * np.exp(rng.normal(0, 0.08 * variety, shape)), 0)
    # Makers' colour matrices differ, and turn a hue by some degrees.
    turn = rng.normal(0, 0.02 * variety, shape)
    lit = np.maximum(lit + turn * (np.roll(lit, 1, axis=-1) - np.roll(lit, -1, axis=-1)), 0)
    # Contrast pivots on white under this light, so that the light itself keeps its strength.
    white = (gain @ LUMINANCE)[..., None] * 0.8
    lit = white * (lit / white) ** np.exp(rng.normal(0.03 * variety, 0.1 * variety, shape))
    # A sensor that is nearly full spills into its other channels: red turns pink or orange.
    excess = np.maximum(lit.max(axis=-1, keepdims=True) - 0.9, 0)
    lit = lit + excess * rng.uniform(0, 0.25, shape) * rng.uniform(
        (1, 0.5, 0), (1, 1.6, 1.2), gain.shape
    )
    knee = 1 - rng.uniform(0.01, 0.45 * variety, shape)
    lit = np.where(lit > knee, knee + (1 - knee) * np.tanh((lit - knee) / (1 - knee)), lit)
    noise = rng.normal(0, 1.2, lit.shape) + rng.normal(0, 1.0, (*shape[:-1], 3))
    return to_linear(np.clip(to_srgb(lit) + noise, 0, 255))
