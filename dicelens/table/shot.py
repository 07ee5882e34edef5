"""One picture and the dice in it, from a photo or a camera."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from dicelens.calibration.sets.model import DiceSet
from dicelens.vision.types import Reading

if TYPE_CHECKING:
    from dicelens.table.turn import SeenBy, Turn
    from dicelens.vision.pixels import Pixels

_PACKED_SIDE, _PACKED_QUALITY = 1280, 85
_LOG_SIDE, _LOG_QUALITY = 960, 80


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """A reading, and the upright `picture` that it came from, at any scale.

    The picture is RGB pixels, a JPEG once `packed`, or None where only a reading was given.
    A photo's `digest` is of its pixels. `throw` counts the roll's throws before the one it shows.
    """

    reading: Reading
    picture: Pixels | bytes | None = field(default=None, repr=False)
    by: SeenBy = "photo"
    digest: str | None = None
    throw: int = 0

    @property
    def image_rgb(self) -> Pixels:
        """The picture's pixels."""
        from dicelens.vision.io.photo import open_photo

        assert self.picture is not None
        return open_photo(self.picture) if isinstance(self.picture, bytes) else self.picture

    @property
    def jpeg(self) -> bytes:
        """The picture as pages show it: small, and with none of a phone's metadata."""
        if isinstance(self.picture, bytes):
            return self.picture
        from dicelens.vision.io.photo import encode_jpeg

        return encode_jpeg(self._reduced(_PACKED_SIDE), _PACKED_QUALITY)

    @property
    def name(self) -> str:
        """A file name that changes with the picture."""
        return _digest(self.jpeg)[:20] + ".jpg"

    def packed(self) -> Self:
        """Small enough to hold for a whole evening, and to save."""
        return replace(self, reading=replace(self.reading, file=None), picture=self.jpeg)

    def drawn(self, turn: Turn, longest_side: int = _LOG_SIDE) -> bytes | None:
        """A JPEG, small enough to keep with every roll, with each die labelled as it counted."""
        if self.picture is None:
            return None
        from dicelens.rules.core.dice import in_words
        from dicelens.table.photos import draw_reading
        from dicelens.vision.io.photo import encode_jpeg

        is_latest = self.throw == len(turn.answers.rethrows)
        counted = turn.dice if is_latest else turn.answers.rethrows[self.throw].lay
        labels = {die.number: name for die, name in zip(counted, in_words(counted), strict=True)}
        labels |= {die.number: f"{die}, set aside" for die in turn.set_aside}
        asked = {number for question in turn.questions for number in question.dice}
        dice, texts, pips = [], [], len(self.reading.dice)
        for number, die in enumerate(self.reading.all_dice, start=1):
            dice.append(die if number in asked else replace(die, doubts=()))
            left_out = "not read" if die.value is None else "not counted"
            left_out = "dropped" if number in turn.answers.drops else left_out
            texts.append(labels.get(number, left_out))
        reading = replace(self.reading, dice=tuple(dice[:pips]), others=tuple(dice[pips:]))
        drawing = draw_reading(self._reduced(longest_side), reading, texts)
        return encode_jpeg(drawing, _LOG_QUALITY)

    def _reduced(self, longest_side: int) -> Pixels:
        import cv2
        import numpy as np

        image_rgb = self.image_rgb
        if (scale := longest_side / max(image_rgb.shape)) >= 1:
            return image_rgb
        size = [max(round(side * scale), 1) for side in image_rgb.shape[1::-1]]
        return np.asarray(cv2.resize(image_rgb, size, interpolation=cv2.INTER_AREA), np.uint8)


def see_photo(
    photo: str | bytes, dice_set: DiceSet | None, one_each: tuple[str, ...], tray: str | None = None
) -> Shot:
    """Read a photo for a roll. Its digest survives a copy under another name or with other tags."""
    from dicelens.table.photos import look
    from dicelens.vision.track.tray import parse_tray

    shot = look(photo, dice_set, one_each=one_each, tray=(area := parse_tray(tray)))
    digest = _digest(shot.image_rgb.tobytes())
    return replace(shot, picture=area.shade(shot.image_rgb), digest=digest)


def _digest(data: bytes) -> str:
    from hashlib import sha256  # A plain read need not wait for OpenSSL to load.

    return sha256(data).hexdigest()
