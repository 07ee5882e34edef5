"""What every source of frames has in common. Plain values, cheap to import."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from dicelens.errors import DicelensError

if TYPE_CHECKING:
    from dicelens.vision.pixels import Pixels

# What a camera is asked for.
WIDTH, HEIGHT, FPS = 1280, 720, 30
# While a source's reader is idle, pictures that come sooner than this after the last are dropped
# before they are decoded or converted, which is most of what a still table costs.
IDLE_GAP_S = 0.075


class SourceError(DicelensError):
    """A camera, video or stream that gives no pictures. The message never holds a password."""


class SourceState(StrEnum):
    """How a source is doing."""

    OPENING = "opening"
    LIVE = "live"
    LOST = "lost"
    FROZEN = "frozen"
    ENDED = "ended"


@dataclass(frozen=True, slots=True)
class SourceStatus:
    """A source's state, with a sentence for the user that gives any fault's cause and remedy."""

    state: SourceState
    message: str


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One upright (height, width, 3) picture, at the source's own time.

    `connection` goes up each time the source is opened anew: nothing is known of the gap.
    `image_bgr` is as decoded, which will do for motion. Colours are true only through `rgb`.
    """

    image_bgr: Pixels = field(repr=False)
    time_s: float
    connection: int = 0
    to_sdr: Callable[[Pixels], Pixels] | None = field(default=None, repr=False)

    def rgb(self, part_bgr: Pixels | None = None) -> Pixels:
        """The picture, or a part cut from it, in RGB. HDR video pays for its colours only here."""
        import cv2
        import numpy as np

        image_bgr = self.image_bgr if part_bgr is None else part_bgr
        image_rgb = np.asarray(cv2.cvtColor(image_bgr, cv2.COLOR_BGR2RGB), np.uint8)
        return image_rgb if self.to_sdr is None else self.to_sdr(image_rgb)


OnStatus = Callable[[SourceStatus], None]
IsIdle = Callable[[], bool]


class Source(Protocol):
    """Frames in order of time. A live source skips those that its reader was too slow for."""

    def open(self) -> None:
        """Begin, or raise `SourceError`. Call it on the main thread, where macOS asks the user."""

    def frames(self) -> Generator[Frame | None, None, None]:
        """Frames until the source ends or is closed, and None now and then while none comes."""

    def close(self) -> None:
        """Release the source and end `frames`. Any thread may call it, any number of times."""


class Feed(Protocol):
    """One connection to a camera or a stream. One thread makes, reads and closes it."""

    def read(self, not_before_s: float = 0.0) -> Pixels:
        """The first BGR picture from that `time.monotonic` on; `SourceError` if they stop."""

    def close(self) -> None:
        """Release the connection."""


def sentence(text: str) -> str:
    """The text with a capital at its start, and the rest as it is."""
    return text[:1].upper() + text[1:]
