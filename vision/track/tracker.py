"""Takes frames one by one, and hands back each throw: it feeds `throw_end` from pixels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Protocol

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.source import Frame
from dicelens.vision.track import throw_end
from dicelens.vision.track.background import Background, Picture, Search
from dicelens.vision.track.config import TrackerConfig
from dicelens.vision.track.landing import Landing
from dicelens.vision.track.motion import MotionSensor
from dicelens.vision.track.observations import Activity, edge, reach
from dicelens.vision.track.thumbnails import brightness, glimpse, hardly_differ, thumbnail
from dicelens.vision.track.trails import Trails
from dicelens.vision.track.tray import Tray
from dicelens.vision.types import Box, Die, Marks, PictureDoubt, Reading, in_reading_order

# The detector sees a little past the tray, so that a die on its edge is whole. In per cent.
TRAY_MARGIN = 8.0


class Detector(Protocol):
    """Sees the dice in an RGB picture, as `vision.detect.detector.see` does."""

    def __call__(
        self, image_rgb: Pixels, /, *, fast: bool, within: Sequence[Box], die_size: float | None
    ) -> Reading: ...


@dataclass(slots=True)
class _View:
    """What holds for as long as one connection shows one size of picture.

    `looked_at` holds, by their times, the frames that may yet become the background.
    """

    first: Frame
    sample: Pixels
    sensor: MotionSensor
    trails: Trails
    background: Background
    looked_at: dict[float, tuple[Frame, Background]] = field(default_factory=dict)
    first_dice: Sequence[Die] | None = None
    die_edge: float | None = None
    # Whether a die may have been taken or slid since the last throw.
    handled: bool = True


class Tracker:
    """Watches one source. It keeps a few frames, however long it runs.

    Dice get ids from `first_id` up. `last_look` is the last frame that was read, with its dice.
    """

    def __init__(
        self,
        detector: Detector,
        tray: Tray,
        config: TrackerConfig | None = None,
        *,
        first_id: int = 0,
    ) -> None:
        self.last_look: tuple[Frame, Reading] | None = None
        self._detector = detector
        self._tray = tray
        self._config = config or TrackerConfig()
        self._state = throw_end.TrackerState(0.0, 0.0, 0.0, next_id=first_id)
        self._view: _View | None = None
        self._time_s = 0.0

    @property
    def settled(self) -> bool:
        """Whether nothing is awaited: the table lies still and has been read, or is unseen."""
        return self._view is None or self._state.settled

    def step(self, frame: Frame) -> tuple[Landing, Frame] | None:
        """The throw that this frame completes, if any, and the frame on which it was read."""
        view, timing, sensing = self._view, self._config.timing, self._config.sensing
        image_bgr = self._inside(frame)
        sample = glimpse(image_bgr)
        gap_s = frame.time_s - self._time_s
        same_view = view is not None and _key(view.first) == _key(frame) and gap_s >= 0
        if view and same_view and self._state.settled and hardly_differ(sample, view.sample):
            self._time_s = frame.time_s
            return None
        now = Picture(image_bgr, thumbnail(image_bgr), frame.time_s)
        blind = brightness(now.thumb) < sensing.blind_mean and now.thumb.max() < sensing.blind_peak
        if view is None or not same_view or blind or gap_s > timing.longest_gap_s:
            cut_short = self.finish()
            self._time_s = frame.time_s
            self._view = None if blind else self._begin(frame, sample, now)
            return cut_short
        self._time_s, view.sample = frame.time_s, sample
        self._sense(view, now)
        if throw_end.wants_look(self._state, now.time_s, timing):
            thorough = throw_end.wants_thorough(self._state, timing)
            self._look(view, frame, now, thorough=thorough)
            if not thorough and throw_end.wants_thorough_now(self._state, gap_s, self._config):
                self._look(view, frame, now, thorough=True)
        return self._conclude(last=False)

    def forget(self) -> None:
        """Treat the next frame as the first."""
        self._view = None

    def finish(self) -> tuple[Landing, Frame] | None:
        """The throw that was at rest, though not yet for long, when the video ended."""
        return self._conclude(last=True)

    def _begin(self, frame: Frame, sample: Pixels, now: Picture) -> _View:
        """Whatever lies there now was not seen to land."""
        self._state = throw_end.begin(now.time_s, self._state)
        sensor = MotionSensor(now.thumb, now.time_s, self._config.sensing)
        trails = Trails(now.thumb, self._config)
        return _View(frame, sample, sensor, trails, Background(now, sensor, trails, self._config))

    def _sense(self, view: _View, now: Picture) -> None:
        state = self._state
        moved = view.sensor.sense(now.thumb, now.time_s)
        if moved is not None:
            watched = (*state.awaited, *state.rolled)
            activity = view.background.activity(now, moved, watched)
            if activity is Activity.LOOSE and view.background.disturbs(moved, state.rolled):
                state = throw_end.forget_rolled(state)
        elif state.settled and view.background.is_left_behind():
            activity = Activity.OTHER
        else:
            return
        self._state = throw_end.notice(state, now.time_s, activity, self._config.timing)

    def _look(self, view: _View, frame: Frame, now: Picture, *, thorough: bool) -> None:
        tracks = self._state.tracks
        search = (
            view.background.search(now, tracks, view.die_edge) if self._state.has_rested else None
        )
        # What the quick looks missed may be of another size.
        die_size = None if thorough or search is None else view.die_edge
        reading = self._read(frame, search, fast=not thorough, die_size=die_size)
        self.last_look = frame, self._in_frame(frame, reading.all_dice, reading.doubts)
        look = view.background.examine(now, reading, tracks, self._landmarks(view), view.die_edge)
        self._state = state = throw_end.take(
            self._state, replace(look, thorough=thorough), self._config
        )
        view.looked_at[now.time_s] = frame, Background(now, view.sensor, view.trails, self._config)
        needed = (looks[-1].time_s for looks in (state.looks, state.spare_looks) if looks)
        view.looked_at = {time_s: view.looked_at[time_s] for time_s in needed}

    def _landmarks(self, view: _View) -> Sequence[Die]:
        """The dice of the background. A first frame's are read only if the view has moved since."""
        if self._state.has_rested or self._state.moved_s <= view.first.time_s:
            return [track.die for track in self._state.tracks if not track.taken]
        if view.first_dice is None:
            view.first_dice = self._read(view.first, None, fast=True, die_size=None).all_dice
        return view.first_dice

    def _conclude(self, *, last: bool) -> tuple[Landing, Frame] | None:
        if (view := self._view) is None:
            return None
        self._state, rest = throw_end.conclude(self._state, self._time_s, self._config, last=last)
        if rest is None:
            return None
        frame, view.background = view.looked_at[rest.read_s]
        view.looked_at = {}
        view.handled |= rest.handled
        if not any(die.moved for die in rest.dice):
            return None
        if sure := [edge(die) for die in rest.dice if die.moved and not die.doubts]:
            view.die_edge = median(sure)
        hand_between = view.background.take_hand_between(rest.dice) or view.handled
        view.handled = False
        reading = self._in_frame(frame, rest.dice, rest.doubts)
        return Landing(reading, self._time_s, hand_between, rest.mixed_up), frame

    def _read(
        self, frame: Frame, search: Search | None, *, fast: bool, die_size: float | None
    ) -> Reading:
        """The dice with their centres in the tray, in the tray's own pixels."""
        left, top, right, bottom = self._box(frame)
        wide_left, wide_top, _, _ = self._box(frame, TRAY_MARGIN)
        across, down, width, height = left - wide_left, top - wide_top, right - left, bottom - top
        boxes, unmoved = (search.boxes, search.unmoved) if search else ((), ())
        if search and not boxes:
            return _reading(width, height, unmoved, ())
        image_rgb = frame.rgb(self._inside(frame, TRAY_MARGIN))
        wide_height, wide_width = image_rgb.shape[:2]
        # A box that meets the tray's edge goes on past it.
        within = [
            (
                x0 and x0 + across,
                y0 and y0 + down,
                wide_width if x1 >= width else x1 + across,
                wide_height if y1 >= height else y1 + down,
            )
            for x0, y0, x1, y1 in boxes
        ]
        seen = self._detector(image_rgb, fast=fast, within=within, die_size=die_size)
        same_place = self._config.matching.same_place
        found = [
            die
            for die in _slid(seen.all_dice, -across, -down)
            if 0 <= die.x < width
            and 0 <= die.y < height
            and all(
                math.dist((die.x, die.y), (old.x, old.y)) >= reach(die, old, same_place)
                for old in unmoved
            )
        ]
        return _reading(width, height, (*found, *unmoved), seen.doubts)

    def _in_frame(
        self, frame: Frame, dice: Iterable[Die], doubts: tuple[PictureDoubt, ...]
    ) -> Reading:
        height, width = frame.image_bgr.shape[:2]
        left, top, _, _ = self._box(frame)
        return _reading(width, height, _slid(dice, left, top), doubts)

    def _box(self, frame: Frame, margin: float = 0.0) -> Box:
        height, width = frame.image_bgr.shape[:2]
        return self._tray.box(width, height, margin=margin)

    def _inside(self, frame: Frame, margin: float = 0.0) -> Pixels:
        left, top, right, bottom = self._box(frame, margin)
        return frame.image_bgr[top:bottom, left:right]


def _key(frame: Frame) -> tuple[int, ...]:
    return frame.connection, *frame.image_bgr.shape


def _reading(
    width: int, height: int, dice: Sequence[Die], doubts: tuple[PictureDoubt, ...]
) -> Reading:
    pipped = in_reading_order(die for die in dice if die.marks is Marks.PIPS)
    others = in_reading_order(die for die in dice if die.marks is not Marks.PIPS)
    return Reading(width, height, pipped, others, doubts)


def _slid(dice: Iterable[Die], right: int, down: int) -> list[Die]:
    return [replace(die, x=die.x + right, y=die.y + down) for die in dice]
