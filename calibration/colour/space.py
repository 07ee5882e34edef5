"""Colour arithmetic on arrays whose last axis is red, green and blue."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from dicelens.vision.detect.measures import MEASURES

Array = NDArray[np.float64]

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Rows: lightness, red against green, and yellow against blue.
_OPPONENTS = np.array([[0.3, 0.55, 0.15], [1.0, -1.0, 0.0], [0.4, 0.4, -0.8]])
# Keeps the noise in a nearly black channel from passing for colour.
_BLACK_LEVEL = 0.004


def as_measures(appearances: Sequence[Sequence[float]]) -> Array:
    """Appearances as (dice, measures, 3), in linear light."""
    return to_linear(np.array(appearances, float).reshape(-1, len(MEASURES), 3))


def pick(measures: Array, names: tuple[str, ...]) -> Array:
    """The named measures out of (..., measures, 3)."""
    return measures.take(_places(names), axis=-2)


@cache
def _places(names: tuple[str, ...]) -> NDArray[np.intp]:
    return np.array([MEASURES.index(name) for name in names])


def to_linear(srgb: Array) -> Array:
    """sRGB from 0 to 255, as linear light from 0 to 1."""
    unit = srgb / 255
    return np.where(unit <= 0.04045, unit / 12.92, ((unit + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Array) -> Array:
    """Linear light as sRGB from 0 to 255, clipped."""
    unit = np.clip(linear, 0, 1)
    return 255 * np.where(unit <= 0.0031308, unit * 12.92, 1.055 * unit ** (1 / 2.4) - 0.055)


def to_opponent(linear: Array) -> Array:
    """Lightness, red-green and yellow-blue, in which equal steps look roughly equal."""
    roots = np.cbrt(np.maximum(linear, 0) + _BLACK_LEVEL)
    return np.asarray(roots.reshape(-1, 3) @ _OPPONENTS.T).reshape(linear.shape)


def to_hex(linear: Array) -> str:
    """One colour as `#rrggbb`."""
    return "#" + bytes(to_srgb(linear).round().astype(np.uint8)).hex()
