"""Runs a film past a tracker, whose eye is either the nets or the film's own truth."""

from dicelens.vision.detect.detector import see
from dicelens.vision.track.tracker import Tracker
from dicelens.vision.track.tray import Tray
from dicelens.vision.types import Die, Reading


def sighting(value, x, y, size=36.0, doubts=(), appearance=()):
    chances = tuple(0.95 if face == value else 0.01 for face in range(1, 7))
    return Die(x, y, size, value, None, 0.95, tuple(doubts), appearance, chances=chances)


def _holds(box, die):
    left, top, right, bottom = box
    return left <= die.x < right and top <= die.y < bottom


class Audience:
    """`landings` and `looks` of a film. `fault(number, dice)` may spoil what a true look sees."""

    def __init__(self, film, *, nets=False, fault=lambda number, dice: dice):
        self.looks, self.landings = [], []

        def eye(image_rgb, *, fast, within, die_size):
            self.looks.append(frame.time_s)
            if nets:
                return see(image_rgb, fast=fast, within=within, die_size=die_size)
            dice = fault(len(self.looks), list(shown))
            dice = [die for die in dice if not within or any(_holds(box, die) for box in within)]
            seen = tuple(sighting(die.value, die.x, die.y, die.size, die.doubts) for die in dice)
            return Reading(image_rgb.shape[1], image_rgb.shape[0], seen)

        tracker = Tracker(eye, Tray())
        for frame, shown in film.frames():  # noqa: B007
            self._keep(tracker.step(frame))
        self._keep(tracker.finish())

    def _keep(self, sighted):
        if sighted is not None:
            self.landings.append(sighted[0])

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
