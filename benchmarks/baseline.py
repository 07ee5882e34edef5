"""The tutorials' method, as a yardstick: `SimpleBlobDetector` finds pips and DBSCAN groups them.

To be fair to it, it takes light pips as well as dark ones, drops blobs unlike the picture's usual
pip, scales its grouping distance to the pips, and has its constants tuned on the training photos.
It makes one pass of the detector, as the tutorials do. It names no colour and has no doubts.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import DBSCAN

from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, Reading

_LONGEST_SIDE = 1280
_SIZE_RANGE = 2.0  # a pip is within this factor of the median blob's diameter
_REACH = 3.2  # neighbouring pips of one face lie within this many diameters
_EDGE = 5  # a die's edge, in pip diameters


def read_blobs(image_rgb: Pixels) -> Reading:
    """Each group of one to six round blobs is a die, and their number is its value."""
    height, width = image_rgb.shape[:2]
    return Reading(width, height, _group(_find_blobs(image_rgb)))


def _find_blobs(image_rgb: Pixels) -> NDArray[np.float64]:
    """(n, 3): each round blob's x, y and diameter in the picture's pixels."""
    grey = cv2.cvtColor(image_rgb, cv2.COLOR_RGB2GRAY)
    scale: float = min(1, _LONGEST_SIDE / max(grey.shape))
    if scale < 1:
        grey = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    settings = cv2.SimpleBlobDetector.Params()
    settings.filterByColor = False
    settings.minArea = 35
    settings.minDistBetweenBlobs = 4
    settings.minInertiaRatio = 0.4
    settings.minConvexity = 0.9
    settings.filterByCircularity, settings.minCircularity = True, 0.87
    blobs = cv2.SimpleBlobDetector.create(settings).detect(cv2.medianBlur(grey, 3))
    return np.array([(*blob.pt, blob.size) for blob in blobs], np.float64).reshape(-1, 3) / scale


def _group(blobs: NDArray[np.float64]) -> tuple[Die, ...]:
    if not len(blobs):
        return ()
    pip = float(np.percentile(blobs[:, 2], 50, method="higher"))
    centres = blobs[np.abs(np.log(blobs[:, 2] / pip)) <= np.log(_SIZE_RANGE), :2]
    labels = DBSCAN(eps=_REACH * pip, min_samples=1).fit_predict(centres)
    groups = (centres[labels == label] for label in np.unique(labels))
    return tuple(
        Die(float(pips[:, 0].mean()), float(pips[:, 1].mean()), _EDGE * pip, len(pips), "", 1.0)
        for pips in groups
        if len(pips) <= 6
    )
