"""What was seen in one picture. Plain values: importing them loads neither OpenCV nor a net."""

from dataclasses import dataclass
from enum import StrEnum


class DieDoubt(StrEnum):
    """Why one die needs a second look."""

    VALUE = "value"
    COLOUR = "colour"
    MAYBE_NOT_A_DIE = "maybe-not-a-die"
    CUT_OFF = "cut-off"
    COCKED = "cocked"


class PictureDoubt(StrEnum):
    """Why a whole picture needs a second look."""

    NO_DICE = "no-dice"
    TOO_DARK = "too-dark"
    BLURRED = "blurred"
    MAYBE_MISSED = "maybe-missed"


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a die lies: the centre of its top face and one edge's length, in pixels."""

    x: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class Sighting:
    """One pip d6, before its colour has a name.

    `chances` are the probabilities of the faces 1 to 6, given that this is a die.
    `appearance` is the vector that `vision.detect.appearance` lays out.
    """

    x: float
    y: float
    size: float
    value: int
    confidence: float
    chances: tuple[float, ...]
    appearance: tuple[float, ...]
    doubts: tuple[DieDoubt, ...] = ()


@dataclass(frozen=True, slots=True)
class Sight:
    """Everything seen in one upright picture; `dice` are in the order that drawings number."""

    width: int
    height: int
    dice: tuple[Sighting, ...] = ()
    others: tuple[Spot, ...] = ()
    doubts: tuple[PictureDoubt, ...] = ()
