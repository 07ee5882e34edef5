"""What the state machine is told about a frame. Plain values, with no pictures in them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from dicelens.vision.types import Die, PictureDoubt

Point = tuple[float, float]
# Likeness under which a place holds something else, or at least shows another face.
CHANGED_BELOW = 0.7
TURNED_BELOW = 0.88


class Activity(Enum):
    """What moves in a frame that is not still."""

    OTHER = auto()  # An arm or anything else that is joined to the picture's border, or a flicker.
    LOOSE = auto()  # Something on its own, as a rolling die is.


@dataclass(frozen=True, slots=True)
class Seen:
    """A die in one look, with what the video says of its place since the table last settled.

    `steady_xy` is its place with the camera's drift taken out. `likeness` compares the place with
    how it looked then (1 is the same), `stirred` says that something has moved there since, and
    `rest_s` is how long nothing has. A hand is at a `touched` die.
    """

    sighting: Die
    steady_xy: Point
    likeness: float = 0.0
    stirred: bool = True
    rest_s: float = math.inf
    touched: bool = False

    @property
    def arrived(self) -> bool:
        """Whether something moved at its place and left it looking different."""
        return self.stirred and self.likeness < CHANGED_BELOW


@dataclass(frozen=True, slots=True)
class Lying:
    """A die of the settled table. It keeps its `serial` until it is thrown again.

    A `hidden` one was under something; an `unconfirmed` one is from before a break in the video.
    """

    sighting: Die
    serial: int
    thrown: bool = False
    hidden: bool = False
    unconfirmed: bool = False


@dataclass(frozen=True, slots=True)
class Trace:
    """Where a die of the settled table should be in this look, and what shows there."""

    xy: Point
    likeness: float = 0.0
    covered: bool = False


@dataclass(frozen=True, slots=True)
class Look:
    """One run of the nets. `traces` are by serial; `new_others` are the `others` that just came.

    `hand` says that one reaches well into the picture, and `unexplained` that something of a
    die's size has arrived where the nets see none.
    """

    time_s: float
    dice: tuple[Seen, ...]
    traces: dict[int, Trace]
    others: tuple[Die, ...] = ()
    new_others: tuple[Die, ...] = ()
    doubts: tuple[PictureDoubt, ...] = ()
    hand: bool = False
    unexplained: bool = False
    thorough: bool = False


def reach(one: Die, other: Die, edges: float) -> float:
    """So many edges in pixels, or nothing if the two differ too much in size to be one die."""
    small, large = sorted((one.size, other.size))
    return edges * small if large < 1.7 * small else 0.0


def pair_up(
    these: Sequence[Point], those: Sequence[Point], within: Sequence[Sequence[float]]
) -> dict[int, int]:
    """Pair indices of `these` with indices of `those`, nearest first, inside `within[i][j]`."""
    gaps = sorted(
        (gap, i, j)
        for i, this in enumerate(these)
        for j, that in enumerate(those)
        if (gap := math.dist(this, that)) < within[i][j]
    )
    pairs: dict[int, int] = {}
    for _, i, j in gaps:
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs
