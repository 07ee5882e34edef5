"""Watching on a background thread, for a program that has other things to do."""

import logging
import threading
from collections.abc import Callable
from typing import Self

import cv2

from dicelens.calibration.sets.model import DiceSet
from dicelens.errors import DicelensError
from dicelens.table.throw import Throw
from dicelens.table.watching import TrayArea, Watch, spare_cpu
from dicelens.vision.sources.choosing import Address
from dicelens.vision.sources.source import Frame, OnStatus, SourceState, SourceStatus

STOP_S = 2.0
JPEG_QUALITY = 80


class Watcher:
    """Calls `on_throw` and `on_status` from its own thread, between `start` and `stop`.

    A source that is not there raises nothing: `status` says so, and a camera is tried until it
    comes. A video file is played once, at its own pace.
    """

    def __init__(
        self,
        source: Address,
        *,
        dice_set: DiceSet | str | None = None,
        tray: TrayArea = None,
        on_throw: Callable[[Throw], None] | None = None,
        on_status: OnStatus | None = None,
    ) -> None:
        self.status = SourceStatus(SourceState.OPENING, "Opening the camera.")
        self._watch = Watch(
            source, dice_set=dice_set, tray=tray, on_status=self._tell, unattended=True
        )
        self._on_throw = on_throw
        self._on_status = on_status
        self._thread = threading.Thread(target=self._run, name="dicelens-watcher", daemon=True)
        self._encoding = threading.Lock()
        self._encoded: tuple[Frame, int, bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def dice_set(self) -> DiceSet | None:
        """The set that names the colours of the next throw; None for the default names."""
        return self._watch.dice_set

    @dice_set.setter
    def dice_set(self, dice_set: DiceSet | None) -> None:
        self._watch.dice_set = dice_set

    @property
    def newest(self) -> Frame | None:
        """The last frame that was examined."""
        return self._watch.newest

    def newest_jpeg(self, longest_side: int = 960) -> bytes | None:
        """The newest frame, reduced to fit. Any number of viewers cost one encoding a frame."""
        with self._encoding:
            frame = self.newest
            if frame is None:
                return None
            if self._encoded is None or self._encoded[:2] != (frame, longest_side):
                scale = min(longest_side / max(frame.image_bgr.shape), 1.0)
                small = cv2.resize(frame.image_bgr, None, fx=scale, fy=scale)
                _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
                self._encoded = (frame, longest_side, jpeg.tobytes())
            return self._encoded[2]

    def start(self) -> None:
        """Begin, without waiting for a picture. Call it on the main thread, for macOS's sake."""
        spare_cpu()
        try:
            self._watch.open()
        except DicelensError as error:
            self._tell(SourceStatus(SourceState.ENDED, str(error)))
        else:
            self._thread.start()

    def stop(self) -> None:
        """Release the source."""
        self._watch.close()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(STOP_S)

    def _run(self) -> None:
        try:
            for throw in iter(self._watch.next_throw, None):
                self._pass_on(throw)
        except DicelensError as error:
            self._tell(SourceStatus(SourceState.ENDED, str(error)))
        except Exception:
            self._tell(
                SourceStatus(
                    SourceState.ENDED, "Watching stopped on a fault. Start dicelens again."
                )
            )
            raise
        finally:
            self._watch.close()

    def _pass_on(self, throw: Throw) -> None:
        try:
            if self._on_throw is not None:
                self._on_throw(throw)
        except Exception:  # One throw that cannot be handled must not end the evening.
            logging.getLogger(__name__).exception("A throw could not be handled.")

    def _tell(self, status: SourceStatus) -> None:
        self.status = status
        if self._on_status is not None:
            self._on_status(status)
