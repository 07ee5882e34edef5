"""The part of the picture in which dice count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.errors import DicelensError
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Die, PictureDoubt, Reading

SMALLEST_SIDE = 5.0


class TrayError(DicelensError):
    """A tray area that is not a part of the picture."""


@dataclass(frozen=True, slots=True)
class Tray:
    """A rectangle's edges, in per cent of the picture from its top left corner."""

    left: float = 0.0
    top: float = 0.0
    right: float = 100.0
    bottom: float = 100.0

    def box(self, width: int, height: int, *, margin: float = 0.0) -> tuple[int, int, int, int]:
        """Left, top, right and bottom in pixels, widened by `margin` per cent; never empty."""
        left = int(width * max(self.left - margin, 0) / 100)
        top = int(height * max(self.top - margin, 0) / 100)
        right = round(width * min(self.right + margin, 100) / 100)
        bottom = round(height * min(self.bottom + margin, 100) / 100)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def keep(self, reading: Reading) -> Reading:
        """The reading of a whole picture, less each die whose centre is outside."""
        if self == WHOLE_PICTURE:
            return reading
        left, top, right, bottom = self.box(reading.width, reading.height)

        def inside(dice: tuple[Die, ...]) -> tuple[Die, ...]:
            return tuple(die for die in dice if left <= die.x < right and top <= die.y < bottom)

        kept = replace(reading, dice=inside(reading.dice), others=inside(reading.others))
        if reading.all_dice and not kept.all_dice:
            return replace(kept, doubts=tuple(dict.fromkeys([PictureDoubt.NO_DICE, *kept.doubts])))
        return kept

    def shade(self, image: Pixels) -> Pixels:
        """The picture with all that is outside darkened, to show why dice there do not count."""
        if self == WHOLE_PICTURE:
            return image
        left, top, right, bottom = self.box(image.shape[1], image.shape[0])
        shaded = image // 3
        shaded[top:bottom, left:right] = image[top:bottom, left:right]
        return shaded


WHOLE_PICTURE = Tray()


def parse_tray(given: str | Sequence[float] | None) -> Tray:
    """A tray from four numbers, or from text such as "10,20,90,80". None is the whole picture."""
    if given is None:
        return WHOLE_PICTURE
    parts = given.replace(",", " ").replace("%", " ").split() if isinstance(given, str) else given
    try:
        left, top, right, bottom = (float(part) for part in parts)
        spans = ((left, right), (top, bottom))
        if all(0 <= start <= end - SMALLEST_SIDE and end <= 100 for start, end in spans):
            return Tray(left, top, right, bottom)
    except (TypeError, ValueError):
        pass
    raise TrayError(
        f"{given!r} is not a tray area. Give its left, top, right and bottom edges in per cent "
        f"of the picture, at least {SMALLEST_SIDE:g} apart, such as 10,20,90,80."
    )
