"""A picture's dice with their colours named. Plain values, cheap to import."""

from dataclasses import dataclass, field
from typing import Any

from dicelens.vision.types import DieDoubt, PictureDoubt, Spot


@dataclass(frozen=True, slots=True)
class Die:
    """One pip d6. `value` and `colour` are the best guess, whatever the `doubts`.

    `x` and `y` are the centre of the top face and `size` an edge, in the upright picture's pixels.
    Where the colour is doubted, `could_be` names those that are not ruled out; empty means any.
    """

    x: float
    y: float
    size: float
    value: int
    colour: str
    confidence: float
    doubts: tuple[DieDoubt, ...] = ()
    appearance: tuple[float, ...] = field(default=(), repr=False)
    could_be: tuple[str, ...] = field(default=(), repr=False)

    def to_json(self) -> dict[str, Any]:
        """The die as `dicelens read --json` prints it."""
        return _place(self) | {
            "value": self.value,
            "colour": self.colour,
            "confidence": round(self.confidence, 4),
            "doubts": [str(doubt) for doubt in self.doubts],
        }


@dataclass(frozen=True, slots=True)
class Reading:
    """The dice in one picture. `others` are dice that are seen but not read."""

    width: int
    height: int
    dice: tuple[Die, ...] = ()
    others: tuple[Spot, ...] = ()
    doubts: tuple[PictureDoubt, ...] = ()
    file: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The reading as `dicelens read --json` prints it."""
        return {
            "file": self.file,
            "width": self.width,
            "height": self.height,
            "doubts": [str(doubt) for doubt in self.doubts],
            "dice": [die.to_json() for die in self.dice],
            "others": [_place(other) for other in self.others],
        }


def _place(thing: Die | Spot) -> dict[str, Any]:
    return {"x": round(thing.x), "y": round(thing.y), "size": round(thing.size)}
