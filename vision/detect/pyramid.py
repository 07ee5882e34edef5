"""Prepares a picture for the finder: brightened, and at the sizes at which dice fit its range."""

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels

SMALLEST_PX, LARGEST_PX = 9.0, 68.0  # The edges that the finder is trained to find.
STRIDE = 4  # Pixels to a cell of its output.
MULTIPLE = 16  # Its input's sides are multiples of this.


def shrink(image_rgb: Pixels, scale: float) -> Pixels:
    """The picture at `scale` times its size, without aliasing."""
    size = max(1, round(image_rgb.shape[1] * scale)), max(1, round(image_rgb.shape[0] * scale))
    smaller = image_rgb
    # Exact halving is several times faster than area resampling at any other ratio.
    while smaller.shape[1] >= 2 * size[0] and smaller.shape[0] >= 2 * size[1]:
        height, width = smaller.shape[0] // 2, smaller.shape[1] // 2
        even = smaller[: 2 * height, : 2 * width]
        smaller = np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA), "u1")
    if smaller.shape[1::-1] == size:
        return smaller
    return np.asarray(cv2.resize(smaller, size, interpolation=cv2.INTER_LINEAR), np.uint8)


def brighten(image_rgb: Pixels) -> Pixels:
    """Lift a dim picture, by four times at most, until its brightest parts are light."""
    counts = np.bincount(image_rgb[::4, ::4].ravel(), minlength=256).cumsum()
    brightest = max(1, int(np.searchsorted(counts, 0.999 * counts[-1])))
    if brightest >= 200:
        return image_rgb
    return np.asarray(cv2.convertScaleAbs(image_rgb, alpha=min(4.0, 200 / brightest)), np.uint8)
