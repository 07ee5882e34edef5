"""The part of the picture in which throws count."""

from collections.abc import Sequence
from dataclasses import dataclass

from dicelens.errors import DicelensError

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


def parse_tray(given: str | Sequence[float] | None) -> Tray:
    """A tray from four numbers, or from text such as "10,20,90,80". None is the whole picture."""
    if given is None:
        return Tray()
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
