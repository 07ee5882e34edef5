"""What dice and tables are made in: each colour name's range, and how common it is."""

import cv2
import numpy as np
from numpy.typing import NDArray

from dicelens.calibration.colour.space import LUMINANCE, Array, to_linear
from dicelens.calibration.sets.model import DEFAULT_COLOURS

Indices = NDArray[np.int64]
Range = tuple[float, float]
# A share, then ranges of sRGB hue (degrees), saturation and value under a white light.
Paint = tuple[float, Range, Range, Range]

_ANY_HUE = (0, 360)
# People give these shades either name, so the classifier must learn to doubt them.
_BORDERS: tuple[tuple[tuple[str, str], Paint], ...] = (
    (("red", "orange"), (0.003, (11, 18), (0.7, 1.0), (0.85, 1.0))),
    (("red", "brown"), (0.003, (3, 17), (0.55, 0.95), (0.25, 0.55))),
    (("red", "pink"), (0.002, (335, 360), (0.48, 0.66), (0.85, 1.0))),
    (("red", "purple"), (0.003, (318, 345), (0.45, 0.9), (0.25, 0.6))),
    (("orange", "yellow"), (0.004, (35, 43), (0.65, 1.0), (0.75, 1.0))),
    (("orange", "brown"), (0.002, (20, 38), (0.6, 1.0), (0.66, 0.84))),
    (("yellow", "white"), (0.012, (34, 60), (0.26, 0.44), (0.85, 1.0))),
    (("yellow", "green"), (0.004, (66, 77), (0.55, 1.0), (0.7, 1.0))),
    (("yellow", "green"), (0.003, (52, 70), (0.55, 1.0), (0.45, 0.75))),
    (("green", "blue"), (0.004, (174, 186), (0.45, 1.0), (0.4, 0.9))),
    (("blue", "purple"), (0.003, (245, 257), (0.45, 0.9), (0.35, 0.85))),
    (("blue", "white"), (0.002, (190, 225), (0.1, 0.28), (0.8, 0.98))),
    (("grey", "white"), (0.002, _ANY_HUE, (0.0, 0.08), (0.68, 0.84))),
    (("grey", "black"), (0.002, _ANY_HUE, (0.0, 0.1), (0.23, 0.36))),
)
_BODIES: tuple[tuple[str, Paint], ...] = (
    ("red", (0.115, (-12, 9), (0.68, 0.98), (0.58, 0.98))),
    ("red", (0.03, (-14, 5), (0.65, 0.98), (0.36, 0.6))),
    ("red", (0.01, (-8, 8), (0.58, 0.72), (0.7, 1.0))),
    ("orange", (0.05, (18, 36), (0.72, 1.0), (0.85, 1.0))),
    ("yellow", (0.07, (44, 64), (0.65, 1.0), (0.78, 1.0))),
    ("yellow", (0.03, (37, 60), (0.42, 0.68), (0.85, 1.0))),
    ("green", (0.075, (115, 172), (0.5, 1.0), (0.25, 0.8))),
    ("green", (0.025, (78, 150), (0.35, 0.9), (0.45, 0.92))),
    ("blue", (0.075, (205, 240), (0.58, 1.0), (0.3, 0.9))),
    ("blue", (0.03, (187, 218), (0.3, 0.95), (0.6, 0.98))),
    ("purple", (0.05, (260, 305), (0.35, 0.92), (0.38, 0.82))),
    ("purple", (0.025, (262, 315), (0.4, 0.85), (0.19, 0.4))),
    ("pink", (0.014, (318, 338), (0.45, 1.0), (0.85, 1.0))),
    ("pink", (0.01, (322, 352), (0.22, 0.48), (0.88, 1.0))),
    ("brown", (0.025, (17, 38), (0.48, 0.85), (0.28, 0.68))),
    ("black", (0.1, _ANY_HUE, (0.0, 0.14), (0.04, 0.22))),
    ("grey", (0.035, _ANY_HUE, (0.0, 0.08), (0.38, 0.66))),
    ("white", (0.16, _ANY_HUE, (0.0, 0.04), (0.88, 0.98))),
    ("white", (0.12, (34, 58), (0.04, 0.25), (0.86, 0.98))),
    *((name, paint) for names, paint in _BORDERS for name in names),
)
_WHITE: Paint = (1, (30, 60), (0.0, 0.07), (0.86, 0.98))
_BLACK: Paint = (1, _ANY_HUE, (0.0, 0.15), (0.03, 0.2))
_GOLD: Paint = (1, (38, 56), (0.5, 0.95), (0.65, 0.98))
_RED: Paint = (1, (-8, 8), (0.75, 0.98), (0.55, 0.9))
_BRIGHT: Paint = (1, _ANY_HUE, (0.5, 0.95), (0.45, 0.9))
_FELT: Paint = (1, _ANY_HUE, (0.5, 0.95), (0.25, 0.75))
_TABLES: tuple[Paint, ...] = (
    (0.26, _ANY_HUE, (0.0, 0.04), (0.75, 0.97)),  # paper, a white desk
    (0.10, _ANY_HUE, (0.0, 0.1), (0.3, 0.75)),
    (0.12, _ANY_HUE, (0.0, 0.08), (0.07, 0.3)),  # black cloth
    (0.03, _ANY_HUE, (0.0, 0.25), (0.07, 0.3)),
    (0.09, (22, 48), (0.08, 0.35), (0.5, 0.92)),  # beige
    (0.11, (24, 45), (0.35, 0.8), (0.55, 0.9)),  # pale wood
    (0.08, (8, 32), (0.4, 0.85), (0.22, 0.65)),  # dark wood
    (0.06, (105, 170), (0.45, 0.95), (0.22, 0.65)),  # felt
    (0.05, (-22, 8), (0.55, 0.95), (0.3, 0.85)),
    (0.04, (200, 240), (0.35, 0.9), (0.22, 0.75)),
    (0.06, _ANY_HUE, (0.15, 0.9), (0.2, 0.92)),
)


def bodies(rng: np.random.Generator, count: int) -> tuple[Array, Indices]:
    """Linear body colours, (count, 3), and each one's index in `DEFAULT_COLOURS`."""
    chosen = _choose(rng, [paint for _, paint in _BODIES], count)
    names = np.array([DEFAULT_COLOURS.index(name) for name, _ in _BODIES])
    return _mix(rng, [paint for _, paint in _BODIES], chosen), names[chosen]


def pips(rng: np.random.Generator, body: Array, names: Indices) -> Array:
    """Pip colours to go with bodies: mostly white on dark dice and black on pale ones."""
    paints = [_WHITE, _BLACK, _GOLD, _RED, _BRIGHT]
    count = len(body)
    on_dark = rng.choice(5, count, p=[0.77, 0.02, 0.12, 0.04, 0.05])
    on_middling = rng.choice(5, count, p=[0.62, 0.28, 0.07, 0.0, 0.03])
    on_pale = rng.choice(5, count, p=[0.2, 0.67, 0.0, 0.08, 0.05])
    on_white = rng.choice(5, count, p=[0.0, 0.83, 0.01, 0.08, 0.08])
    chosen = np.choose(np.digitize(body @ LUMINANCE, [0.09, 0.45]), [on_dark, on_middling, on_pale])
    named = np.array(DEFAULT_COLOURS)[names]
    chosen = np.where(named == "brown", rng.choice(3, count, p=[0.4, 0.45, 0.15]), chosen)
    chosen = np.where((named == "red") & (rng.random(count) < 0.7), 0, chosen)
    return _mix(rng, paints, np.where(named == "white", on_white, chosen))


def tables(rng: np.random.Generator, count: int) -> Array:
    """Linear colours of tables, cloths and trays."""
    return _mix(rng, list(_TABLES), _choose(rng, list(_TABLES), count))


def trays(rng: np.random.Generator, count: int) -> Array:
    """Linear colours of strongly dyed felt, which tints the dice that lie on it."""
    return _mix(rng, [_FELT], np.zeros(count, np.int64))


def _choose(rng: np.random.Generator, paints: list[Paint], count: int) -> Indices:
    shares = np.array([paint[0] for paint in paints])
    return np.asarray(rng.choice(len(paints), count, p=shares / shares.sum()))


def _mix(rng: np.random.Generator, paints: list[Paint], chosen: Indices) -> Array:
    ranges = np.array([paint[1:] for paint in paints], float)[chosen]
    hsv = rng.uniform(ranges[..., 0], ranges[..., 1])
    hsv[:, 0] %= 360
    rgb = cv2.cvtColor(hsv[None].astype(np.float32), cv2.COLOR_HSV2RGB)[0]
    return to_linear(255 * np.asarray(rgb, float))
