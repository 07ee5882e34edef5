"""Compares frames with the table as it last settled: what is new, what is gone, where a hand is."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.hands import find_intruders
from dicelens.vision.track.motion import MotionSensor
from dicelens.vision.track.observations import CHANGED_BELOW, Activity, Look, Lying, Seen, Trace
from dicelens.vision.track.patches import around, discs, likeness, reached_on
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
from dicelens.vision.track.thumbnails import FAINT, PLAIN, grown, reaching_in, relight, unlike
from dicelens.vision.types import Die, DieDoubt, Reading, Spot

# After a cut or a swing of the camera, the picture takes this long to steady.
AFTER_JOLT_S = 0.25
# With more of the picture than this changed, dice apart, the camera may have moved.
MISFIT = 0.015
# In thumbnail pixels.
WANDERED = 12.0


@dataclass(frozen=True, slots=True, eq=False)
class _Fit:
    """The settled thumbnail under a shift and the present light, and what is still different."""

    shift: Shift
    before: Pixels
    different: Pixels


class Scene:
    """One settled frame, and the sensor that has followed the view since."""

    def __init__(
        self, image_bgr: Pixels, thumb: Pixels, time_s: float, sensor: MotionSensor
    ) -> None:
        self._image_bgr = image_bgr
        self._thumb = thumb
        self._time_s = time_s
        self._sensor = sensor
        self._drift = sensor.drift
        self._scale = thumb.shape[1] / image_bgr.shape[1]

    def is_left_behind(self) -> bool:
        """Whether the camera has wandered so far that the table should be looked at afresh."""
        _, *followed = self._followed()
        return any(travel(shift, self._thumb) > WANDERED for shift in followed)

    def activity(self, thumb: Pixels, moved: Pixels, awaited: Sequence[Die]) -> Activity:
        """Whether what `moved` may be a die: one of those `awaited`, or a thing on its own."""
        if any(reached_on(moved, self._small(die)) >= FAINT for die in awaited):
            return Activity.LOOSE
        fit = self._fit(thumb, self._followed())
        unknown = round(min(travel(fit.shift, thumb), WANDERED))
        attached = reaching_in(grown(fit.different | (moved > 0), 2), gap=unknown)
        loose = ((moved == PLAIN) & grown(fit.different, 1)) > attached
        return Activity.LOOSE if loose.any() else Activity.OTHER

    def examine(
        self,
        image_bgr: Pixels,
        thumb: Pixels,
        time_s: float,
        sight: Reading,
        known: Sequence[Lying],
    ) -> Look:
        """Set what the nets saw in a frame beside what the video says of each place."""
        fit = self._register(thumb, sight, known)
        shift, different = rescaled(fit.shift, 1 / self._scale), fit.different
        steady = undone(rescaled(self._sensor.drift, 1 / self._scale))
        since_s = self._time_s
        if different.mean() > 0.5 and self._sensor.jolted_s > since_s:
            # This is another view, whose dice were not seen to land.
            since_s = self._sensor.jolted_s + AFTER_JOLT_S
            different = np.zeros_like(different)

        def alike(thing: Die | Spot) -> float:
            return likeness(image_bgr, self._image_bgr, shift, Spot(thing.x, thing.y, thing.size))

        def stirred(thing: Die | Spot) -> bool:
            return bool((around(self._sensor.stirred_s, self._small(thing), 1) > since_s).any())

        def rest_s(die: Die) -> float:
            return time_s - reached_on(self._sensor.stirred_s, self._small(die))

        dice = [
            Seen(die, carry(steady, die.x, die.y), alike(die), stirred(die), rest_s(die))
            for die in sight.dice
        ]
        new = [seen.sighting for seen in dice if seen.arrived]
        if new and not any(self._showed(die, shift) for die in new):
            # Dice that the camera has turned towards are thrown only in the company of others.
            dice = [replace(seen, stirred=False) for seen in dice]
        new_others = tuple(it for it in sight.others if stirred(it) and alike(it) < CHANGED_BELOW)
        old = {
            die.serial: Spot(*carry(shift, die.sighting.x, die.sighting.y), die.sighting.size)
            for die in known
        }
        found = find_intruders(
            thumb,
            fit.before,
            different,
            [self._small(die) for die in new if not _unsure(die)],
            [self._small(old[die.serial]) for die in known if not _unsure(die.sighting)],
            [*map(self._small, filter(_unsure, new)), *map(self._small, new_others)],
        )

        def meets(mask: Pixels, thing: Die | Spot, edges: float) -> bool:
            return bool(around(mask, self._small(thing), edges).any())

        def touched(die: Die) -> bool:
            # With no sure die among them, finds that lie on a large new thing are its knuckles.
            knuckle = all(map(_unsure, new)) and meets(found.cover, die, 0.3)
            return knuckle or meets(found.hand, die, 1.6)

        return Look(
            time_s,
            tuple(replace(seen, touched=touched(seen.sighting)) for seen in dice),
            {n: Trace((at.x, at.y), alike(at), meets(found.cover, at, 1)) for n, at in old.items()},
            sight.others,
            new_others,
            sight.doubts,
            hand=found.deep,
            unexplained=found.unexplained,
        )

    def _showed(self, die: Die, shift: Shift) -> bool:
        """Whether the die's place was in the settled picture."""
        x, y = carry(undone(shift), die.x, die.y)
        height, width = self._image_bgr.shape[:2]
        inset = min(0.7 * die.size, math.dist((x, y), (die.x, die.y)))
        return inset <= x <= width - inset and inset <= y <= height - inset

    def _followed(self) -> Iterator[Shift]:
        # On a bare table the sensor may have followed a hand, so standing still is always a guess.
        yield NO_SHIFT
        if self._sensor.drift is not self._drift:
            yield self._sensor.drift @ undone(self._drift)

    def _register(self, thumb: Pixels, sight: Reading, known: Sequence[Lying]) -> _Fit:
        """Lay the settled picture on this one, trying harder only while much is left over."""
        best = self._fit(thumb, self._followed())
        if not best.different.any():
            return best
        guesses = [best.shift]
        dice_now = discs(thumb, map(self._small, sight.dice))
        by_dice = constellation([die.sighting for die in known], sight.dice)
        if by_dice is not None:
            # Dice that were thrown again to the same values would not all lie at the same angles.
            fit = self._fit(thumb, [rescaled(by_dice, self._scale)])
            if (fit.different & dice_now).sum() <= 0.15 * (best.different & dice_now).sum():
                guesses.append(fit.shift)
        on_dice = dice_now | discs(thumb, (self._small(die.sighting) for die in known))
        if (best.different > on_dice).mean() > MISFIT:
            tracked = track(best.before, thumb)
            if tracked is not None and tracked.wide:
                guesses.append(tracked.shift @ best.shift)
            aligned = align(self._thumb, thumb, guesses[-1], on_dice)
            guesses += [] if aligned is None else [aligned]
        return self._fit(thumb, guesses) if len(guesses) > 1 else best

    def _fit(self, thumb: Pixels, shifts: Iterable[Shift]) -> _Fit:
        """The shift that leaves the least unexplained."""
        relit = relight(self._thumb, thumb)
        laid = ((shift, shifted(relit, shift, thumb)) for shift in shifts)
        fits = (_Fit(shift, before, unlike(thumb, before)) for shift, before in laid)
        # A shift must earn its place: it also hides all that it pushes out of the picture.
        return min(fits, key=lambda fit: fit.different.sum() * (4 if fit.shift is NO_SHIFT else 5))

    def _small(self, thing: Die | Spot) -> Spot:
        return Spot(thing.x * self._scale, thing.y * self._scale, thing.size * self._scale)


def _unsure(die: Die) -> bool:
    return DieDoubt.MAYBE_NOT_A_DIE in die.doubts
