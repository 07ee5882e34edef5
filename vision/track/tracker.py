"""Takes frames one by one, and hands back each throw: it feeds the state machine from pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.source import Frame
from dicelens.vision.track import state_machine
from dicelens.vision.track.background import Scene
from dicelens.vision.track.motion import MotionSensor
from dicelens.vision.track.observations import Activity
from dicelens.vision.track.state_machine import Landing
from dicelens.vision.track.thumbnails import brightness, glimpse, hardly_differ, thumbnail
from dicelens.vision.track.tray import Tray
from dicelens.vision.types import Die, Reading, Spot

Placed = TypeVar("Placed", Die, Spot)
# Takes an RGB picture, and whether to be quick about it.
Eye = Callable[[Pixels, bool], Reading]
# The nets see a little past the tray, so that a die on its edge is whole. In per cent.
TRAY_MARGIN = 8.0
# Darker than this, the camera is starting up or covered, or the light is off.
BLIND_BELOW = 8.0


@dataclass(frozen=True, slots=True)
class Sighted:
    """A throw, in the pixels of the frame on which it was last read."""

    landing: Landing
    frame: Frame


@dataclass(slots=True)
class _View:
    """What holds for as long as one connection shows one size of picture."""

    key: tuple[int, tuple[int, ...]]
    sample: Pixels
    sensor: MotionSensor
    settled: Scene
    looked_at: tuple[Frame, Scene] | None = None


class Tracker:
    """Watches one source. It keeps two frames, however long it runs."""

    def __init__(self, eye: Eye, tray: Tray, *, first_serial: int = 0) -> None:
        self._eye = eye
        self._tray = tray
        self._vigil = replace(state_machine.begin(0.0), next_serial=first_serial)
        self._view: _View | None = None
        self._time_s = 0.0

    @property
    def settled(self) -> bool:
        """Whether nothing is awaited: the table lies still and has been read, or is unseen."""
        return self._view is None or self._vigil.settled

    def step(self, frame: Frame) -> Sighted | None:
        """The throw that this frame completes, if any."""
        self._time_s = time_s = frame.time_s
        image_bgr = self._inside(frame)
        view, key = self._view, (frame.connection, frame.image_bgr.shape)
        view = view if view is not None and view.key == key else None
        sample = glimpse(image_bgr)
        if view is not None and self._vigil.settled and hardly_differ(sample, view.sample):
            return None
        thumb = thumbnail(image_bgr)
        if brightness(thumb) < BLIND_BELOW and thumb.max() < 6 * BLIND_BELOW:
            self.forget()
            return None
        if view is None:
            # Whatever lies there now was not seen to land.
            sensor = MotionSensor(thumb, time_s)
            self._view = _View(key, sample, sensor, Scene(image_bgr, thumb, time_s, sensor))
            self._vigil = state_machine.begin(time_s, self._vigil)
            return None
        view.sample = sample
        moved = view.sensor.sense(thumb, time_s)
        if moved is not None:
            activity = view.settled.activity(thumb, moved, self._vigil.thrown)
            self._vigil = state_machine.notice(self._vigil, time_s, activity)
        elif self._vigil.settled and view.settled.is_left_behind():
            self._vigil = state_machine.notice(self._vigil, time_s, Activity.OTHER)
        if state_machine.wants_look(self._vigil, time_s):
            thorough = state_machine.wants_thorough(self._vigil)
            sight = self._see(frame, fast=not thorough)
            look = view.settled.examine(image_bgr, thumb, time_s, sight, self._vigil.known)
            self._vigil = state_machine.take(self._vigil, replace(look, thorough=thorough))
            view.looked_at = frame, Scene(image_bgr, thumb, time_s, view.sensor)
        return self._conclude(last=False)

    def forget(self) -> None:
        """Treat the next frame as the first."""
        self._view = None

    def finish(self) -> Sighted | None:
        """The throw that was at rest, though not yet for long, when a video ended."""
        return self._conclude(last=True)

    def _conclude(self, *, last: bool) -> Sighted | None:
        if self._view is None or self._view.looked_at is None or not self._vigil.looks:
            return None
        self._vigil, landing = state_machine.conclude(self._vigil, self._time_s, last=last)
        if self._vigil.looks:
            return None
        frame, self._view.settled = self._view.looked_at
        if landing is None:
            return None
        left, top, _, _ = self._box(frame)
        height, width = frame.image_bgr.shape[:2]
        seen = landing.reading
        dice, others = _slid(seen.dice, left, top), _slid(seen.others, left, top)
        reading = Reading(width, height, dice, others, seen.doubts)
        return Sighted(replace(landing, reading=reading), frame)

    def _see(self, frame: Frame, *, fast: bool) -> Reading:
        """What the nets see with its centre in the tray, in the tray's own pixels."""
        left, top, right, bottom = self._box(frame)
        wide_left, wide_top, _, _ = self._box(frame, TRAY_MARGIN)
        image_rgb = cv2.cvtColor(self._inside(frame, TRAY_MARGIN), cv2.COLOR_BGR2RGB)
        sight = self._eye(np.asarray(image_rgb, np.uint8), fast)
        if self._tray == Tray():
            return sight

        def within(things: tuple[Placed, ...]) -> tuple[Placed, ...]:
            slid = _slid(things, wide_left - left, wide_top - top)
            return tuple(it for it in slid if 0 <= it.x < right - left and 0 <= it.y < bottom - top)

        return replace(sight, dice=within(sight.dice), others=within(sight.others))

    def _box(self, frame: Frame, margin: float = 0.0) -> tuple[int, int, int, int]:
        height, width = frame.image_bgr.shape[:2]
        return self._tray.box(width, height, margin=margin)

    def _inside(self, frame: Frame, margin: float = 0.0) -> Pixels:
        left, top, right, bottom = self._box(frame, margin)
        return frame.image_bgr[top:bottom, left:right]


def _slid(things: tuple[Placed, ...], right: int, down: int) -> tuple[Placed, ...]:
    return tuple(replace(thing, x=thing.x + right, y=thing.y + down) for thing in things)
