"""The cheap test that runs on every frame: did anything move, apart from the camera?"""

import math

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.registration import NO_SHIFT, Shift, shifted, track, travel
from dicelens.vision.track.thumbnails import (
    PLAIN,
    grown,
    hardly_differ,
    least_change,
    moving,
    strongest,
)

FIXED_SLACK = 0.2
HANDHELD_SLACK = 0.45
# With little to go by, anything faster is taken for a sliding die. In thumbnail pixels a frame.
FASTEST_SHAKE = 5.0
# A spot that moves half of the time over this span, such as a screen or a fan, is scenery.
RESTLESS_S = 6.0


class MotionSensor:
    """Follows one view through its thumbnails.

    `drift` is the camera's shift since the first, `stirred_s` holds for each pixel the last time
    that something moved there, and `jolted_s` is when most of the picture last changed at once.
    """

    def __init__(self, thumb: Pixels, time_s: float) -> None:
        self.drift: Shift = NO_SHIFT
        self.stirred_s = np.full(thumb.shape[:2], -math.inf)
        self.jolted_s = -math.inf
        # Frames are compared with the last that differed, so that a slow creep adds up.
        self._anchor = self._last_tested = thumb
        self._time_s = time_s
        self._restless = np.zeros(thumb.shape[:2], np.float32)
        self._restless_s = time_s

    def sense(self, thumb: Pixels, time_s: float) -> Pixels | None:
        """What moved since the last frame, as `moving` marks it, or None if nothing did."""
        step_s, self._time_s = time_s - self._time_s, time_s
        if hardly_differ(thumb, self._last_tested):
            return None
        self._last_tested = thumb
        mask = moving(thumb, self._anchor, slack=FIXED_SLACK)
        strong = strongest(np.asarray(cv2.absdiff(thumb, self._anchor))) > 2 * least_change(thumb)
        jolt = np.count_nonzero(strong) > strong.size / 2
        if not jolt and not mask.any():
            return None
        steadied = self._steady(thumb, mask)
        self._anchor = thumb
        if steadied is not None:
            mask = steadied
        if jolt and (steadied is None or np.count_nonzero(mask) > 0.1 * mask.size):
            self.jolted_s = time_s
            mask = np.full_like(mask, PLAIN)
        self.stirred_s[mask > 0] = time_s
        mask = self._without_scenery(mask, time_s, step_s)
        return mask if mask.any() else None

    def _steady(self, thumb: Pixels, mask: Pixels) -> Pixels | None:
        """What still moves once the camera's shift is undone, or None if the camera stood still."""
        tracked = track(self._anchor, thumb)
        if tracked is None:
            return None
        pixels = travel(tracked.shift, thumb)
        if pixels < 0.15 or (pixels > FASTEST_SHAKE and not tracked.wide):
            return None
        expected = shifted(self._anchor, tracked.shift, thumb)
        left = moving(thumb, expected, slack=FIXED_SLACK)
        before = np.count_nonzero(mask)
        if np.count_nonzero(left) > (1.0 if tracked.wide else 0.3) * before:
            return None
        # Following a hand across a bare table would set the resting dice in motion.
        if np.count_nonzero(left[grown(mask, 1) == 0]) > (0.05 * before if tracked.wide else 0):
            return None
        self.drift = tracked.shift @ self.drift
        return moving(thumb, expected, slack=HANDHELD_SLACK) if left.any() else left

    def _without_scenery(self, mask: Pixels, time_s: float, step_s: float) -> Pixels:
        self._restless *= math.exp((self._restless_s - time_s) / RESTLESS_S)
        self._restless += (grown(mask, 2) > 0) * np.float32(min(step_s, 0.2) / RESTLESS_S)
        self._restless_s = time_s
        return np.asarray(mask * (self._restless < 0.5), np.uint8)
