"""The layout of an appearance. Plain values: importing them loads neither NumPy nor OpenCV.

Dice sets store these measures by name, so a name keeps its meaning for good. A new measure goes
at the end, and `calibration.sets.file` must say how to fill it in for older examples.
"""

from collections.abc import Sequence

MEASURES = (
    "body",  # The top face, clear of pips, glare and shadow.
    "body_dark",  # Its darkest and lightest parts: marbling.
    "body_light",
    "all_over",  # All of the body that shows, sides included.
    "reddest",  # The four ends of its range of hues: a second tone.
    "greenest",
    "yellowest",
    "bluest",
    "pips",
    "glint",  # The brightest spot on the die, apart from the top face's pips.
    "table",  # The ground around the die, clear of its shadow.
    "dice_white",  # The whitest bodies or pips among all the picture's dice.
    "dice_mean",  # The mean body of all the picture's dice.
    "picture_dark",
    "picture_middle",
    "picture_bright",
    "picture_vivid",  # The most colourful spot; grey only in a greyscale picture.
)

# JPEG and video coding leave a grey picture's channels at most about a level apart.
_GREY_WITHIN = 2.0


def measure(appearance: Sequence[float], name: str) -> tuple[float, ...]:
    """One of an appearance's colours, as red, green and blue."""
    start = 3 * MEASURES.index(name)
    return tuple(appearance[start : start + 3])


def is_greyscale(appearance: Sequence[float]) -> bool:
    """Whether the picture that the die was seen in holds no colour at all."""
    vivid = measure(appearance, "picture_vivid")
    return max(vivid) - min(vivid) < _GREY_WITHIN
