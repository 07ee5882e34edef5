"""What the tracker reports. A plain value, cheap to import."""

from dataclasses import dataclass

from dicelens.vision.types import Reading


@dataclass(frozen=True, slots=True)
class Landing:
    """The table after a throw, before colours have names. Each die has its id and `motion`.

    `hand_between` says that a hand reached in, or the video broke off, since the last landing.
    Each pair of ids in `mixed_up` is a knocked die and a thrown one that look too alike to tell
    which is which.
    """

    reading: Reading
    time_s: float
    hand_between: bool
    mixed_up: tuple[tuple[int, int], ...] = ()
