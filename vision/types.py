"""A die, and a picture's dice. Plain values: importing them loads neither OpenCV nor a net."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

NOT_READ = "not read; type it"  # what stands for the value of a die that has none
# Left, top, right and bottom, in pixels.
Box = tuple[int, int, int, int]


class DieDoubt(StrEnum):
    """Why one die needs a second look."""

    VALUE = "value"
    COLOUR = "colour"
    MAYBE_NOT_A_DIE = "maybe-not-a-die"
    CUT_OFF = "cut-off"
    COCKED = "cocked"
    SIDES = "sides"


class PictureDoubt(StrEnum):
    """Why a whole picture needs a second look."""

    NO_DICE = "no-dice"
    TOO_DARK = "too-dark"
    BLURRED = "blurred"
    MAYBE_MISSED = "maybe-missed"
    LOW_CAMERA = "low-camera"


class Marks(StrEnum):
    """How a die shows its values."""

    PIPS = "pips"
    NUMERALS = "numerals"


class Motion(StrEnum):
    """What became of a die under a camera, since the table was last at rest."""

    STAYED = "stayed"
    THROWN = "thrown"
    KNOCKED = "knocked"  # By a thrown die. It is the same die, whatever face it now shows.
    SLID = "slid"  # Pushed or carried by a hand, with the same face up.
    UNCLEAR = "unclear"  # It may have been thrown again, or only handled.


def faces_of(sides: int) -> range:
    """A die's values, lowest first. A tens die has 100 for its `sides`."""
    return range(0, 100, 10) if sides == 100 else range(1, sides + 1)


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a die lies, in the upright picture's pixels: the centre of its top face, and its size.

    `size` is an edge of a pip die, and about the whole width of any other.
    """

    x: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class Die(Spot):
    """One die, from the detector to the table. Each stage fills in what it knows.

    `value`, `sides` and `colour` are the best guess, whatever the `doubts`, and None where there
    is no sensible one, as on a die of symbols. `sides` is 100 for a tens die, which shows 0 to 90.
    """

    value: int | None = None
    colour: str | None = None
    confidence: float | None = None
    doubts: tuple[DieDoubt, ...] = ()
    # The colours of the die and around it, as `detect.measures` lays them out.
    appearance: tuple[float, ...] = field(default=(), repr=False)
    # Where the colour is doubted, the names that are not ruled out. Empty means any.
    could_be: tuple[str, ...] = field(default=(), repr=False)
    sides: int | None = 6
    marks: Marks | None = Marks.PIPS
    # The chance of each of its faces, lowest first, given that it is a die of these `sides`.
    chances: tuple[float, ...] = field(default=(), repr=False)
    # Where `sides` is doubted, how it reads as each other shape that is not ruled out.
    other_shapes: tuple["Die", ...] = field(default=(), repr=False)
    # The names of the rules that overruled the nets about it.
    overruled_by: tuple[str, ...] = field(default=(), repr=False)
    # Under a camera only. A die keeps its `track_id` until it is thrown again.
    track_id: int | None = field(default=None, repr=False)
    motion: Motion | None = field(default=None, repr=False)
    # A small square picture of it, as RGB bytes: see `detect.close_up`.
    crop: bytes = field(default=b"", repr=False, compare=False)

    @property
    def moved(self) -> bool:
        """Whether a camera saw it come to rest in this throw, perhaps on another face."""
        return self.motion in (Motion.THROWN, Motion.KNOCKED, Motion.UNCLEAR)

    @classmethod
    def unread(cls, spot: Spot) -> Self:
        """A die of which only the place is known."""
        return cls(spot.x, spot.y, spot.size, sides=None, marks=None)

    @property
    def shape(self) -> str | None:
        """`d6`, `d20`, or `d%` for a tens die."""
        return None if self.sides is None else f"d{'%' if self.sides == 100 else self.sides}"

    @property
    def face(self) -> str:
        """The value as people are shown it: a tens die's 0 is `00`."""
        return "?" if self.value is None else f"{self.value:0{1 + (self.sides == 100)}}"

    def to_json(self) -> dict[str, Any]:
        """The die as `dicelens read --json` prints it."""
        return {
            "x": round(self.x),
            "y": round(self.y),
            "size": round(self.size),
            "sides": self.sides,
            "marks": self.marks and str(self.marks),
            "value": self.value,
            "colour": self.colour,
            "confidence": None if self.confidence is None else round(self.confidence, 4),
            "doubts": [str(doubt) for doubt in self.doubts],
        }


@dataclass(frozen=True, slots=True)
class Reading:
    """The dice in one upright picture: pip d6 in `dice`, and every other kind in `others`."""

    width: int
    height: int
    dice: tuple[Die, ...] = ()
    others: tuple[Die, ...] = ()
    doubts: tuple[PictureDoubt, ...] = ()
    file: str | None = None

    def __post_init__(self) -> None:
        # Programs may give bare `Spot`s for `others`.
        others = tuple(each if isinstance(each, Die) else Die.unread(each) for each in self.others)
        object.__setattr__(self, "others", others)

    @property
    def all_dice(self) -> tuple[Die, ...]:
        """Every die, in the order in which they are numbered."""
        return (*self.dice, *self.others)

    def to_json(self) -> dict[str, Any]:
        """The reading as `dicelens read --json` prints it."""
        return {
            "file": self.file,
            "width": self.width,
            "height": self.height,
            "doubts": [str(doubt) for doubt in self.doubts],
            "dice": [die.to_json() for die in self.dice],
            "others": [die.to_json() for die in self.others],
        }


def in_reading_order(dice: Iterable[Die]) -> tuple[Die, ...]:
    """In rows from the top left. A row is as deep as a die, so that a crooked line stays one."""
    rows: list[list[Die]] = []
    for die in sorted(dice, key=lambda die: die.y):
        if not rows or die.y - rows[-1][0].y > die.size:
            rows.append([])
        rows[-1].append(die)
    return tuple(die for row in rows for die in sorted(row, key=lambda die: die.x))
