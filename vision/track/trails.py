"""Where hands have been, and where loose things have rolled, between two looks."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.track.config import TrackerConfig
from dicelens.vision.track.hands import is_deep, without_shadows
from dicelens.vision.track.observations import Activity, Path, Point
from dicelens.vision.track.patches import reached_on
from dicelens.vision.track.thumbnails import FAINT, PLAIN, grown, reaching_in
from dicelens.vision.types import Spot

FRAMES_KEPT = 400
MOST_LOOSE_THINGS = 40
SMALLEST_THING = np.ones((2, 2), np.uint8)


@dataclass(frozen=True, slots=True)
class _Blob:
    """Something that moved. `joined` is the area of what tied it to the border, if anything did."""

    xy: Point
    joined: int


class Trails:
    """Sorts each frame's motion into hands and loose things. Places are a thumbnail's.

    Close up, a die that skims the border is as large as a hand is from afar. So the areas of
    things are kept, to be weighed against the size of the die that is asked about.
    """

    def __init__(self, thumb: Pixels, config: TrackerConfig) -> None:
        self._config = config
        # For each pixel that has not looked as it did since: when a hand was last over it, the
        # area of that hand, and when it last moved while nothing rolled.
        self._handled_s = np.full(thumb.shape[:2], -math.inf)
        self._hand_area = np.zeros(thumb.shape[:2], np.int32)
        self._vanished_s = np.full(thumb.shape[:2], -math.inf)
        self._attached, self._attached_area = np.zeros(thumb.shape[:2], np.uint8), 0
        self._loose_s = -math.inf
        self._blobs: deque[tuple[float, list[_Blob]]] = deque(maxlen=FRAMES_KEPT)
        self._largest_deep_hand = 0

    def record(
        self,
        time_s: float,
        thumb: Pixels,
        moved: Pixels,
        before: Pixels,
        different: Pixels,
        *,
        unknown_px: int,
        watched: Sequence[Spot],
    ) -> Activity:
        """Take in what `moved`, given the table `before` and what is `different` from it.

        `unknown_px` of the border were out of view then. `watched` are dice that have just landed.
        """
        changed = different | (moved > 0)
        attached = reaching_in(grown(changed, 2), gap=unknown_px)
        area = cv2.countNonZero(attached & different)
        # Specks and hairlines are the picture's own flicker.
        solid = np.asarray(cv2.erode(different, SMALLEST_THING), np.uint8)
        things = np.asarray((moved == PLAIN) & grown(solid, 2), np.uint8)
        loose = bool((things > attached).any())
        # A die that a hand has just uncovered stands apart from it, but has not rolled.
        ties = ((attached, area), (self._attached, self._attached_area))
        blobs = [
            _Blob(xy, max((size for mask, size in ties if mask[box].any()), default=0))
            for xy, box in _boxes(things)
        ]
        self._blobs.extend([(time_s, blobs)] if blobs else [])
        self._attached, self._attached_area = attached, area
        self._loose_s = time_s if loose else self._loose_s

        as_before = changed == 0
        self._handled_s[as_before] = self._vanished_s[as_before] = -math.inf
        self._hand_area[as_before] = 0
        if time_s - self._loose_s > self._config.matching.gap_in_path_s:
            self._vanished_s[moved > 0] = time_s
        if area >= self._hand_sized(0):
            self._record_hand(time_s, without_shadows(thumb, before, attached & different), moved)

        stirred = [die for die in watched if reached_on(moved, die) >= FAINT]
        if any(area >= self._hand_sized(die.size) and reached_on(attached, die) for die in stirred):
            return Activity.GATHERING
        return Activity.LOOSE if stirred or loose else Activity.OTHER

    def take_hand_between(self, die_edge: float) -> bool:
        """Whether a hand has reached well into the picture since this was last asked."""
        area, self._largest_deep_hand = self._largest_deep_hand, 0
        return area >= self._hand_sized(die_edge)

    def handled(self, spot: Spot, since_s: float) -> bool:
        """Whether a hand has been over a place that still looks changed."""
        large = reached_on(self._hand_area, spot) >= self._hand_sized(spot.size)
        return large and reached_on(self._handled_s, spot) > since_s

    def struck(self, spot: Spot, since_s: float) -> bool:
        """Whether a place, if it has changed, did so only while something rolled."""
        return not self.handled(spot, since_s) and reached_on(self._vanished_s, spot) <= since_s

    def path(self, spot: Spot, since_s: float, time_s: float) -> Path | None:
        """The way by which a thing came to this spot, followed back while it was loose."""
        matching = self._config.matching
        here = origin = (spot.x, spot.y)
        at, at_s = here, None
        hand = self._hand_sized(spot.size)
        for frame_s, blobs in reversed(self._blobs):
            if frame_s <= since_s or (at_s and at_s - frame_s > matching.gap_in_path_s):
                break
            if not (centres := [blob.xy for blob in blobs if blob.joined < hand]):
                continue
            gap, nearest = min((math.dist(at, centre), centre) for centre in centres)
            step_edges = matching.fastest_edges_s * (at_s - frame_s) if at_s else 0.0
            if gap < (matching.let_go + step_edges) * spot.size:
                at, at_s = nearest, frame_s
                origin = max(origin, at, key=lambda point: math.dist(point, here))
        if at_s is None:
            return None
        return Path(time_s - at_s, origin, math.dist(origin, here) / spot.size)

    def _record_hand(self, time_s: float, hand: Pixels, moved: Pixels) -> None:
        area, under = cv2.countNonZero(hand), hand > 0
        self._handled_s[under] = time_s
        np.maximum(self._hand_area, area, out=self._hand_area, where=under)
        if is_deep(hand & grown(moved, 2), self._config.hands):
            self._largest_deep_hand = max(self._largest_deep_hand, area)

    def _hand_sized(self, die_edge: float) -> float:
        hands = self._config.hands
        return max(
            hands.smallest * self._attached.size, hands.smallest_moving_in_dice * die_edge**2
        )


def _boxes(mask: Pixels) -> list[tuple[Point, tuple[slice, slice]]]:
    """The middle and the box of each blob, or of none if there are too many for dice."""
    outlines, _ = cv2.findContours(grown(mask, 2), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = map(cv2.boundingRect, outlines if len(outlines) <= MOST_LOOSE_THINGS else ())
    return [((x + w / 2, y + h / 2), np.s_[y : y + h, x : x + w]) for x, y, w, h in boxes]
