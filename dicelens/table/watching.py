"""Watching a source for throws."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Self

import cv2
import numpy as np

from dicelens.calibration.naming import name_dice
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.table.throw import Throw
from dicelens.vision.detect import detector
from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.choosing import Address, choose_source
from dicelens.vision.sources.source import Frame, OnStatus
from dicelens.vision.sources.video import VideoFile
from dicelens.vision.track.tracker import Sighted, Tracker
from dicelens.vision.track.tray import parse_tray
from dicelens.vision.types import Reading

TrayArea = str | Sequence[float] | None


def spare_cpu() -> None:
    """Keep OpenCV to one thread, for the whole process: on thumbnails more only burn time."""
    cv2.setNumThreads(1)


def watch(
    source: Address = 0,
    *,
    dice_set: DiceSet | str | None = None,
    tray: TrayArea = None,
    on_status: OnStatus | None = None,
) -> Generator[Throw, None, None]:
    """Each throw under a camera, once, as soon as the dice rest and the hand is gone.

    `source` is a camera's number, a video file, or the URL of an MJPEG or RTSP stream. `dice_set`
    is as for `read`. `tray` is (left, top, right, bottom) in per cent of the picture; dice outside
    it are left out. A source that cannot be opened raises `DicelensError`. One that is lost later
    is tried until it returns, and `on_status` is called with each change of its `state` and
    `message`. A file's end ends the throws; closing the generator releases a camera.
    """
    with Watch(source, dice_set=dice_set, tray=tray, on_status=on_status) as opened:
        yield from iter(opened.next_throw, None)


class Watch:
    """A source under watch. Another thread may read `newest`, set `dice_set`, or `close` it."""

    def __init__(
        self,
        source: Address,
        *,
        dice_set: DiceSet | str | None = None,
        tray: TrayArea = None,
        on_status: OnStatus | None = None,
        unattended: bool = False,
    ) -> None:
        self.dice_set = choose_set(dice_set)
        self.newest: Frame | None = None
        self.ended = False
        self._tracker = Tracker(_see, parse_tray(tray))
        self._source = choose_source(source, on_status or (lambda _: None), unattended=unattended)
        self._frames = self._source.frames()
        self._file = str(source) if isinstance(self._source, VideoFile) else None

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._frames.close()

    @property
    def is_live(self) -> bool:
        """Whether this is a camera or a stream, and not a file."""
        return self._file is None

    def open(self) -> None:
        """Start the source. On macOS only the main thread can ask for a camera's permission."""
        self._source.open()

    def close(self) -> None:
        """Release the source, which ends any wait for a throw."""
        self._source.close()

    def start_afresh(self) -> None:
        """Take the table as it now lies for granted: nothing done before this is a throw."""
        self._tracker.forget()

    def next_throw(self, until: Callable[[], bool] = lambda: False) -> Throw | None:
        """Wait for a throw. None if the source has `ended`, or once `until` comes true."""
        for frame in self._frames:
            if frame is not None:
                self.newest = frame
                if sighted := self._tracker.step(frame):
                    return self._named(sighted)
            if until():
                return None
        self.ended = True
        sighted = None if self.is_live else self._tracker.finish()
        return None if sighted is None else self._named(sighted)

    def _named(self, sighted: Sighted) -> Throw:
        landing, image_bgr = sighted.landing, sighted.frame.image_bgr
        reading = replace(name_dice(landing.reading, self.dice_set), file=self._file)
        image_rgb = np.asarray(cv2.cvtColor(image_bgr, cv2.COLOR_BGR2RGB), np.uint8)
        return Throw(reading, image_rgb, landing)


def _see(image_rgb: Pixels, fast: bool) -> Reading:
    return detector.see(image_rgb, fast=fast)
