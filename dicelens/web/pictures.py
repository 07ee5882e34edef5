"""The pictures that pages show: small, upright, and with none of a phone's metadata."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from PIL import Image

from dicelens.table.seen import Seen
from dicelens.table.turn import SeenBy, Turn
from dicelens.vision.io.photo import encode_jpeg, open_photo
from dicelens.vision.types import Reading

_LONGEST_SIDE = 1280
_QUALITY = 85


@dataclass(frozen=True, slots=True)
class Shot:
    """What was `Seen`, with its picture packed to be sent and saved, perhaps at a smaller scale."""

    reading: Reading
    jpeg: bytes = field(repr=False)
    by: SeenBy
    digest: str | None

    @classmethod
    def of(cls, seen: Seen) -> Self:
        """A photo or a camera's frame, packed."""
        image = Image.fromarray(seen.image_rgb)
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        jpeg = encode_jpeg(np.asarray(image), _QUALITY)
        return cls(replace(seen.reading, file=None), jpeg, seen.by, seen.digest)

    @property
    def name(self) -> str:
        """The picture's name under `/page/pictures`."""
        return hashlib.sha256(self.jpeg).hexdigest()[:20] + ".jpg"

    def drawn(self, turn: Turn) -> bytes:
        """The picture for the log, with each die labelled as the roll took it."""
        return Seen(self.reading, open_photo(self.jpeg)).drawn(turn)
