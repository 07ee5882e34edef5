"""The cheap test that runs on every frame: did anything move, apart from the camera?"""

import math

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.config import Sensing
from dicelens.vision.track.registration import NO_SHIFT, Shift, shifted, track, travel
from dicelens.vision.track.thumbnails import (
    PLAIN,
    grown,
    hardly_differ,
    least_change,
    moving,
    strongest,
)


class MotionSensor:
    """Follows one view through its thumbnails.

    `drift` is the camera's shift since the first, `stirred_s` holds for each pixel the last time
    that something moved there, and `jolted_s` is when most of the picture last changed at once.
    """

    def __init__(self, thumb: Pixels, time_s: float, config: Sensing) -> None:
        self.drift: Shift = NO_SHIFT
        self.stirred_s = np.full(thumb.shape[:2], -math.inf)
        self.jolted_s = -math.inf
        self._config = config
        self._checked_s = -math.inf
        self._shifted_s = time_s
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
        mask = moving(thumb, self._anchor, slack=self._config.fixed_slack)
        jolt = self._is_jolt(thumb)
        if not jolt and not mask.any():
            return None
        steadied = self._steady(thumb, mask) if jolt or self._may_have_shifted(mask) else None
        self._anchor = thumb
        if steadied is not None:
            mask = steadied
        if jolt and (
            steadied is None or np.count_nonzero(mask) > self._config.left_by_jolt * mask.size
        ):
            self.jolted_s = time_s
            mask = np.full_like(mask, PLAIN)
        self.stirred_s[mask > 0] = time_s
        mask = self._without_scenery(mask, time_s, step_s)
        return mask if mask.any() else None

    def _is_jolt(self, thumb: Pixels) -> bool:
        """Whether most pixels have changed strongly. The sum of all changes mostly rules it out."""
        strong, most = 2 * least_change(thumb), self._config.jolted * self.stirred_s.size
        if cv2.norm(thumb, self._anchor, cv2.NORM_L1) <= strong * most:
            return False
        changes = strongest(np.asarray(cv2.absdiff(thumb, self._anchor)))
        return bool(np.count_nonzero(changes > strong) > most)

    def _may_have_shifted(self, mask: Pixels) -> bool:
        config = self._config
        return (
            self._time_s - self._shifted_s < config.fixed_after_s
            or self._time_s - self._checked_s >= config.between_shift_checks_s
            or cv2.countNonZero(mask) > config.local * mask.size
        )

    def _steady(self, thumb: Pixels, mask: Pixels) -> Pixels | None:
        """What still moves once the camera's shift is undone, or None if the camera stood still."""
        config, self._checked_s = self._config, self._time_s
        tracked = track(self._anchor, thumb)
        if tracked is None:
            return None
        pixels = travel(tracked.shift, thumb)
        if pixels < config.slowest_shake or (pixels > config.fastest_shake and not tracked.wide):
            return None
        expected = shifted(self._anchor, tracked.shift, thumb)
        left = moving(thumb, expected, slack=self._config.fixed_slack)
        before = np.count_nonzero(mask)
        if np.count_nonzero(left) > (1.0 if tracked.wide else config.left_by_narrow_shift) * before:
            return None
        # Following a hand across a bare table would set the resting dice in motion.
        added = np.count_nonzero(left[grown(mask, 1) == 0])
        if added > (config.added_by_wide_shift * before if tracked.wide else 0):
            return None
        self.drift, self._shifted_s = tracked.shift @ self.drift, self._time_s
        return moving(thumb, expected, slack=config.handheld_slack) if left.any() else left

    def _without_scenery(self, mask: Pixels, time_s: float, step_s: float) -> Pixels:
        span_s, step_s = self._config.restless_s, min(step_s, self._config.longest_step_s)
        self._restless *= math.exp((self._restless_s - time_s) / span_s)
        self._restless += (grown(mask, 2) > 0) * np.float32(step_s / span_s)
        self._restless_s = time_s
        return np.asarray(mask * (self._restless < 0.5), np.uint8)
