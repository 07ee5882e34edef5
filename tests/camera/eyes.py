"""Runs a film past a tracker, whose detector is either the nets or the film's own truth."""

import math
from dataclasses import dataclass

from dicelens.vision.detect.detector import see
from dicelens.vision.track.tracker import Tracker
from dicelens.vision.track.tray import Tray
from dicelens.vision.types import Die, Marks, Reading, Spot


@dataclass(frozen=True)
class Call:
    """One run of the detector, and the values of the dice that it read."""

    time_s: float
    fast: bool
    die_size: float | None
    values: list


def detected(die):
    """A film's die as a perfect detector gives it."""
    if die.value is None:
        return Die.unread(Spot(die.x, die.y, 1.3 * die.size))
    faces = range(0, 100, 10) if die.sides == 100 else range(1, (die.sides or 6) + 1)
    return Die(
        die.x,
        die.y,
        die.size * (1.3 if die.sides else 1),
        die.value,
        confidence=0.95,
        doubts=die.doubts,
        sides=die.sides or 6,
        marks=Marks.NUMERALS if die.sides else Marks.PIPS,
        chances=tuple(0.95 if face == die.value else 0.05 / (len(faces) - 1) for face in faces),
    )


class Audience:
    """`landings` and detector `calls` of a film.

    `fault(number, dice)` may spoil what a true look sees, and `blind` dice are seen by thorough
    looks only. Frames come no sooner than `gap_s(tracker)` after one another.
    """

    def __init__(
        self, film, *, nets=False, fault=lambda number, dice: dice, blind=(), gap_s=lambda _: 0
    ):
        self.calls, self.landings = [], []

        def truth(image_rgb, *, fast, within, die_size):
            dice = [
                detected(die)
                for die in fault(len(self.calls) + 1, list(shown))
                if not (fast and die in blind)
                and (not within or any(_holds(box, die) for box in within))
            ]
            pipped = tuple(die for die in dice if die.marks is Marks.PIPS)
            others = tuple(die for die in dice if die not in pipped)
            return Reading(image_rgb.shape[1], image_rgb.shape[0], pipped, others)

        def detector(image_rgb, **asked):
            reading = (see if nets else truth)(image_rgb, **asked)
            values = [die.value for die in reading.all_dice]
            self.calls.append(Call(frame.time_s, asked["fast"], asked["die_size"], values))
            return reading

        tracker, sent_s = Tracker(detector, Tray()), -math.inf
        for frame, shown in film.frames():  # noqa: B007
            if frame.time_s - sent_s >= gap_s(tracker):
                sent_s = frame.time_s
                self._keep(tracker.step(frame))
        self._keep(tracker.finish())

    def _keep(self, landed):
        if landed is not None:
            self.landings.append(landed[0])

    @property
    def throws(self):
        """For each throw, the values that were thrown and those that stayed, each sorted."""
        return [
            tuple(
                sorted(die.value for die in it.reading.all_dice if die.moved == which)
                for which in (True, False)
            )
            for it in self.landings
        ]

    @property
    def motions(self):
        """For each throw, what became of the die of each value."""
        return [{die.value: die.motion for die in it.reading.all_dice} for it in self.landings]


def _holds(box, die):
    left, top, right, bottom = box
    return left <= die.x < right and top <= die.y < bottom
