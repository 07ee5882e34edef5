"""What is known of a frame once its pixels have been examined. Plain values, with no pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from dicelens.vision.types import Die, Marks, PictureDoubt

Point = tuple[float, float]
Tint = tuple[float, ...]
# A die's whole width over the edge of a cube that covers as much of the table.
WIDTH_IN_EDGES = 1.3
SAME_DIE_SIZES = 1.7


class Activity(Enum):
    """What moves in a frame that is not still."""

    OTHER = auto()  # An arm or anything else that is joined to the picture's border, or a flicker.
    LOOSE = auto()  # Something on its own, as a rolling die is.
    GATHERING = auto()  # A hand, or its shadow, over dice that have just landed.


@dataclass(frozen=True, slots=True)
class Path:
    """How a thing came, clear of any hand: how long ago it set off, and the farthest it was."""

    ago_s: float
    origin: Point
    edges: float


@dataclass(frozen=True, slots=True)
class Detection:
    """A die in one look, with what the video says of its place since the table last rested."""

    die: Die
    # Its place with the camera's drift taken out.
    steady_xy: Point
    tint: Tint
    # Something moved there and left the place looking different: wholly, or at least in its face.
    arrived: bool = False
    turned: bool = False
    rest_s: float = math.inf
    path: Path | None = None
    # A hand has been over the place; a hand is at it now.
    from_hand: bool = False
    touched: bool = False

    @property
    def travel(self) -> float:
        """How many edges it went clear of any hand."""
        return self.path.edges if self.path else 0.0


@dataclass(frozen=True, slots=True)
class Track:
    """A die of the table as it last rested. `thrown` says that it was seen to come."""

    die: Die
    tint: Tint
    thrown: bool = False
    # It was under something; it has left the view; it is from before a break in the video.
    hidden: bool = False
    taken: bool = False
    unconfirmed: bool = False


@dataclass(frozen=True, slots=True)
class Place:
    """Where a track's die should be in this look, and what shows there.

    A `struck` place was disturbed only while something rolled, and by no hand.
    """

    xy: Point
    changed: bool = False
    covered: bool = False
    struck: bool = False


@dataclass(frozen=True, slots=True)
class Look:
    """One run of the detector on a frame. `places` run beside the tracks.

    `hand` says that one reaches well into the picture. `unexplained` are things of a die's size
    that have arrived where the detector sees none.
    """

    time_s: float
    detections: tuple[Detection, ...]
    places: tuple[Place, ...]
    doubts: tuple[PictureDoubt, ...] = ()
    hand: bool = False
    unexplained: tuple[Detection, ...] = ()
    thorough: bool = False


def edge(die: Die) -> float:
    """The one measure of size for dice of every kind, in pixels."""
    return die.size if die.marks is Marks.PIPS else die.size / WIDTH_IN_EDGES


def reach(one: Die, other: Die, edges: float) -> float:
    """So many edges in pixels, or nothing if the two differ too much in size to be one die."""
    small, large = sorted((edge(one), edge(other)))
    return edges * small if large < SAME_DIE_SIZES * small else 0.0


def pair_up(costs: Sequence[Sequence[float]]) -> dict[int, int]:
    """Pair rows with columns, cheapest first. An infinite cost forbids a pair."""
    pairs: dict[int, int] = {}
    for cost, i, j in sorted((c, i, j) for i, row in enumerate(costs) for j, c in enumerate(row)):
        if cost < math.inf and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def gap_within(one: Point, other: Point, limit: float) -> float:
    """The distance between two points, or infinity if it is not under the limit."""
    gap = math.dist(one, other)
    return gap if gap < limit else math.inf
