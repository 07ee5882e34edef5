"""The picture behind a roll."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dicelens.calibration.sets.model import DiceSet
from dicelens.table.turn import SeenBy, Turn
from dicelens.vision.types import Reading

if TYPE_CHECKING:
    from dicelens.vision.pixels import Pixels

_LOG_SIDE = 960
_LOG_QUALITY = 80


@dataclass(frozen=True, slots=True)
class Seen:
    """A reading with the picture that it came from. A photo's `digest` is of its pixels."""

    reading: Reading
    image_rgb: Pixels
    by: SeenBy = "photo"
    digest: str | None = None

    def drawn(self, turn: Turn, longest_side: int = _LOG_SIDE) -> bytes:
        """A JPEG, small enough to keep with every roll, with each die labelled as it counted."""
        import cv2
        import numpy as np

        from dicelens.table.photos import draw_reading
        from dicelens.vision.io.photo import encode_jpeg

        image_rgb = self.image_rgb
        if (scale := longest_side / max(image_rgb.shape)) < 1:
            size = [max(round(side * scale), 1) for side in image_rgb.shape[1::-1]]
            image_rgb = np.asarray(
                cv2.resize(image_rgb, size, interpolation=cv2.INTER_AREA), np.uint8
            )
        labels = {die.number: str(die) for die in turn.dice}
        labels |= {die.number: f"{die}, set aside" for die in turn.set_aside}
        asked = {number for question in turn.questions for number in question.dice}
        numbered = list(enumerate(self.reading.dice, start=1))
        dice = tuple(die if n in asked else replace(die, doubts=()) for n, die in numbered)
        texts = [labels.get(number, "dropped") for number, _ in numbered]
        drawing = draw_reading(image_rgb, replace(self.reading, dice=dice), texts)
        return encode_jpeg(drawing, _LOG_QUALITY)


def see_photo(photo: str | bytes, dice_set: DiceSet | None, one_each: tuple[str, ...]) -> Seen:
    """Read a photo for a roll. Its digest survives a copy under another name or with other tags."""
    from dicelens.table.photos import look

    seen = look(photo)
    digest = hashlib.sha256(seen.image_rgb.tobytes()).hexdigest()
    return Seen(seen.reading(dice_set, one_each), seen.image_rgb, "photo", digest)
