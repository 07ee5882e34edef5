"""Compares frames with the table as it last rested: what is new, what is gone, where a hand is."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.config import TrackerConfig
from dicelens.vision.track.hands import is_deep, sort_foreground
from dicelens.vision.track.motion import MotionSensor
from dicelens.vision.track.observations import (
    WIDTH_IN_EDGES,
    Activity,
    Detection,
    Look,
    Place,
    Track,
    edge,
)
from dicelens.vision.track.patches import around, discs, likeness, reached_on, tint
from dicelens.vision.track.registration import (
    NO_SHIFT,
    Shift,
    align,
    carry,
    constellation,
    rescaled,
    shifted,
    track,
    travel,
    undone,
)
from dicelens.vision.track.thumbnails import grown, relight, unlike
from dicelens.vision.track.trails import Trails
from dicelens.vision.types import Box, Die, DieDoubt, Reading, Spot

# In edges: how much of a die's place must have been in view, and how near its middle a knuckle is.
IN_VIEW, ON_KNUCKLE = 0.7, 0.3


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """The tray's part of one frame."""

    image_bgr: Pixels
    thumb: Pixels
    time_s: float


@dataclass(frozen=True, slots=True)
class Search:
    """The boxes in which anything has changed, and the dice outside them, where they now lie."""

    boxes: tuple[Box, ...]
    unmoved: tuple[Die, ...]


@dataclass(frozen=True, slots=True, eq=False)
class _Fit:
    """The settled thumbnail under a shift and the present light, and what is still different."""

    shift: Shift
    before: Pixels
    different: Pixels


class Background:
    """One settled picture, with the sensor and the trails that have followed the view since."""

    def __init__(
        self, picture: Picture, sensor: MotionSensor, trails: Trails, config: TrackerConfig
    ) -> None:
        self._picture = picture
        self._sensor = sensor
        self._trails = trails
        self._config = config
        self._drift = sensor.drift
        self._scale = picture.thumb.shape[1] / picture.image_bgr.shape[1]

    def is_left_behind(self) -> bool:
        """Whether the camera has wandered so far that the table should be looked at afresh."""
        _, *followed = self._followed()
        farthest = self._config.comparing.wandered_px
        return any(travel(shift, self._picture.thumb) > farthest for shift in followed)

    def activity(self, now: Picture, moved: Pixels, watched: Sequence[Die]) -> Activity:
        """What kind of thing `moved`. `watched` are the dice that have just landed."""
        fit = self._fit(now.thumb, self._followed())
        return self._trails.record(
            now.time_s,
            now.thumb,
            moved,
            fit.before,
            fit.different,
            unknown_px=round(min(travel(fit.shift, now.thumb), self._config.comparing.wandered_px)),
            watched=[self._small(die) for die in watched],
        )

    def take_hand_between(self, dice: Sequence[Die]) -> bool:
        """Whether a hand, by the size of these dice, has reached in since this was last asked."""
        return self._trails.take_hand_between(median(self._small(die).size for die in dice))

    def disturbs(self, moved: Pixels, dice: Sequence[Die]) -> bool:
        """Whether what `moved` lies on any of these dice."""
        return any(reached_on(moved, self._small(die)) > 0 for die in dice)

    def search(
        self, now: Picture, tracks: Sequence[Track], die_edge: float | None
    ) -> Search | None:
        """Where the detector need look, or None for everywhere."""
        config = self._config.comparing
        if self._sensor.jolted_s > self._picture.time_s or self.is_left_behind():
            return None
        fit = self._fit(now.thumb, self._followed())
        stirred = np.asarray(self._sensor.stirred_s > self._picture.time_s, np.uint8)
        lying = self._carried(fit.shift, [each for each in tracks if not each.taken])
        suspect = [
            self._small(each.die)
            for each in lying
            if each.hidden or around(stirred, self._small(each.die), 1).any()
        ]
        changed = (fit.different & grown(stirred, 2)) | discs(stirred, suspect)
        margin = config.search_margin_edges * (die_edge or 0) * self._scale
        wide = grown(changed, max(round(margin), config.search_margin_px))
        outlines, _ = cv2.findContours(wide, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [cv2.boundingRect(outline) for outline in outlines]
        if sum(width * height for _, _, width, height in boxes) > config.widest_search * wide.size:
            return None
        height, width = now.image_bgr.shape[:2]
        across, down = width / wide.shape[1], height / wide.shape[0]
        return Search(
            tuple(
                (int(x * across), int(y * down), round((x + w) * across), round((y + h) * down))
                for x, y, w, h in boxes
            ),
            tuple(
                each.die for each in lying if not around(changed, self._small(each.die), 1).any()
            ),
        )

    def examine(
        self,
        now: Picture,
        reading: Reading,
        tracks: Sequence[Track],
        landmarks: Sequence[Die],
        die_edge: float | None,
    ) -> Look:
        """Set what the detector saw in a picture beside what the video says of each place.

        `landmarks` are the dice of the settled picture, by which to tell how the camera has moved.
        """
        config = self._config
        fit = self._register(now.thumb, reading.all_dice, landmarks)
        shift, different = rescaled(fit.shift, 1 / self._scale), fit.different
        since_s = self._picture.time_s
        if different.mean() > config.sensing.jolted and self._sensor.jolted_s > since_s:
            # This is another view, whose dice were not seen to land.
            since_s = self._sensor.jolted_s + config.sensing.after_jolt_s
            different = np.zeros_like(different)

        detections = [self._detection(now, die, shift, since_s) for die in reading.all_dice]
        new = [found.die for found in detections if found.arrived]
        if new and not any(self._showed(die, shift) for die in new):
            # Dice that the camera has turned towards are thrown only in the company of others.
            detections = [replace(found, arrived=False, turned=False) for found in detections]
        tracks = self._carried(fit.shift, tracks)
        old = [each.die for each in tracks if not (each.taken or _unsure(each.die))]
        sure = [die for die in new if not _unsure(die)]
        die_edge = median(map(edge, (*sure, *old))) if sure or old else die_edge
        foreground = sort_foreground(
            now.thumb,
            fit.before,
            different,
            [self._small(die) for die in sure],
            [self._small(die) for die in (*old, *filter(_unsure, new))],
            die_edge and die_edge * self._scale,
            config.hands,
        )

        def meets(mask: Pixels, die: Die, edges: float) -> bool:
            return bool(around(mask, self._small(die), edges).any())

        rolled = any(
            found.travel >= config.matching.rolled for found in detections if found.arrived
        )

        def touched(found: Detection) -> bool:
            die, near = found.die, config.hands.touching_edges
            # With no sure die among them, finds that lie on a large new thing are its knuckles.
            knuckle = not sure and meets(foreground.cover, die, ON_KNUCKLE)
            # Fingers that fill the picture have no outline to be known by, but they keep moving.
            stirred_s = around(self._sensor.stirred_s, self._small(die), near).max(
                initial=-math.inf
            )
            fidgeting = now.time_s - stirred_s < config.hands.fidgeting_s
            held = (
                found.from_hand and not rolled and fidgeting and meets(foreground.cover, die, near)
            )
            return knuckle or held or meets(foreground.hand, die, near)

        def place(die: Die) -> Place:
            changed = self._likeness(now, die, shift, fit) < config.comparing.changed_below
            struck = self._trails.struck(self._small(die), since_s)
            return Place((die.x, die.y), changed, meets(foreground.cover, die, 1), struck)

        # What lay still well before the dice did was not thrown with them.
        rests_s = [found.rest_s for found in detections if found.arrived]
        longest_s = max(rests_s, default=math.inf) + config.timing.pause_in_roll_s
        unread = (
            self._detection(now, self._unread(at), shift, since_s) for at in foreground.unexplained
        )
        return Look(
            now.time_s,
            tuple(replace(found, touched=touched(found)) for found in detections),
            tuple(place(each.die) for each in tracks),
            reading.doubts,
            hand=is_deep(foreground.hand, config.hands),
            unexplained=tuple(it for it in unread if it.rest_s < longest_s or it.travel),
        )

    def _detection(self, now: Picture, die: Die, shift: Shift, since_s: float) -> Detection:
        small, stirred_s = self._small(die), self._sensor.stirred_s
        steady = undone(rescaled(self._sensor.drift, 1 / self._scale))
        found = Detection(die, carry(steady, die.x, die.y), tint(now.image_bgr, _footprint(die)))
        if not (around(stirred_s, small, 1) > since_s).any():
            return found
        alike = likeness(now.image_bgr, self._picture.image_bgr, shift, _footprint(die))
        path = self._trails.path(small, since_s, now.time_s)
        if path is not None:
            path = replace(
                path, origin=(path.origin[0] / self._scale, path.origin[1] / self._scale)
            )
        return replace(
            found,
            arrived=alike < self._config.comparing.changed_below,
            turned=alike < self._config.comparing.turned_below,
            rest_s=now.time_s - reached_on(stirred_s, small),
            path=path,
            from_hand=self._trails.handled(small, since_s),
        )

    def _likeness(self, now: Picture, die: Die, shift: Shift, fit: _Fit) -> float:
        if not around(fit.different, self._small(die), 1).any() and self._is_still(die):
            return 1.0
        return likeness(now.image_bgr, self._picture.image_bgr, shift, _footprint(die))

    def _is_still(self, die: Die) -> bool:
        return not (
            around(self._sensor.stirred_s, self._small(die), 1) > self._picture.time_s
        ).any()

    def _showed(self, die: Die, shift: Shift) -> bool:
        """Whether the die's place was in the settled picture."""
        x, y = carry(undone(shift), die.x, die.y)
        height, width = self._picture.image_bgr.shape[:2]
        inset = min(IN_VIEW * edge(die), math.dist((x, y), (die.x, die.y)))
        return inset <= x <= width - inset and inset <= y <= height - inset

    def _carried(self, shift: Shift, tracks: Iterable[Track]) -> list[Track]:
        """The tracks where a shift of the thumbnail takes them."""
        whole = rescaled(shift, 1 / self._scale)
        places = ((each, *carry(whole, each.die.x, each.die.y)) for each in tracks)
        return [replace(each, die=replace(each.die, x=x, y=y)) for each, x, y in places]

    def _followed(self) -> Iterator[Shift]:
        # On a bare table the sensor may have followed a hand, so standing still is always a guess.
        yield NO_SHIFT
        if self._sensor.drift is not self._drift:
            yield self._sensor.drift @ undone(self._drift)

    def _register(self, thumb: Pixels, dice: Sequence[Die], lying: Sequence[Die]) -> _Fit:
        """Lay the settled picture on this one, trying harder only while much is left over."""
        config = self._config.comparing
        best = self._fit(thumb, self._followed())
        if not best.different.any():
            return best
        guesses = [best.shift]
        dice_now = discs(thumb, map(self._small, dice))
        by_dice = constellation(lying, dice)
        if by_dice is not None:
            # Dice that were thrown again to the same values would not all lie at the same angles.
            fit = self._fit(thumb, [rescaled(by_dice, self._scale)])
            left, before = ((each.different & dice_now).sum() for each in (fit, best))
            if left <= config.left_on_dice * before:
                guesses.append(fit.shift)
        on_dice = dice_now | discs(thumb, map(self._small, lying))
        if (best.different > on_dice).mean() > config.misfit:
            tracked = track(best.before, thumb)
            if tracked is not None and tracked.wide:
                guesses.append(tracked.shift @ best.shift)
            aligned = align(self._picture.thumb, thumb, guesses[-1], on_dice)
            guesses += [] if aligned is None else [aligned]
        return self._fit(thumb, guesses) if len(guesses) > 1 else best

    def _fit(self, thumb: Pixels, shifts: Iterable[Shift]) -> _Fit:
        """The shift that leaves the least unexplained."""

        def misfit(fit: _Fit) -> float:
            handicap = 1 if fit.shift is NO_SHIFT else self._config.comparing.shift_handicap
            return handicap * cv2.countNonZero(fit.different)

        relit = relight(self._picture.thumb, thumb)
        laid = ((shift, shifted(relit, shift, thumb)) for shift in shifts)
        return min((_Fit(shift, then, unlike(thumb, then)) for shift, then in laid), key=misfit)

    def _small(self, die: Die) -> Spot:
        """Its footprint in the thumbnail."""
        return Spot(die.x * self._scale, die.y * self._scale, edge(die) * self._scale)

    def _unread(self, small: Spot) -> Die:
        x, y, size = (each / self._scale for each in (small.x, small.y, small.size))
        die = Die.unread(Spot(x, y, size * WIDTH_IN_EDGES))
        return replace(die, doubts=(DieDoubt.MAYBE_NOT_A_DIE,))


def _footprint(die: Die) -> Spot:
    return Spot(die.x, die.y, edge(die))


def _unsure(die: Die) -> bool:
    return die.value is None or DieDoubt.MAYBE_NOT_A_DIE in die.doubts
