"""A browser's camera, whose page posts its frames one JPEG at a time."""

import io
import threading
import time
from collections.abc import Callable, Generator

import cv2
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from dicelens.vision.sources.source import Frame, OnStatus, SourceError, SourceState, SourceStatus

LONGEST_SIDE = 1920
# A still table is sent once a second, so a longer gap than this is a break in the film.
STALL_S = 4.0
_END_OF_JPEG = b"\xff\xd9"
_LIVE = SourceStatus(SourceState.LIVE, "Watching a browser's camera.")
_LOST = SourceStatus(
    SourceState.LOST,
    "No picture comes from the device that is the camera. "
    "Unlock it, bring its page to the front, and check its Wi-Fi.",
)


class BrowserSource:
    """Frames that are `put` from any thread. Only the newest waits, and it is decoded when taken.

    Frames keep the spacing of the browser's own timestamps, so a slow network changes no timing.
    """

    def __init__(self, on_status: OnStatus, clock: Callable[[], float] = time.monotonic) -> None:
        self._on_status = on_status
        self._clock = clock
        self._news = threading.Condition()
        self._closed = False
        self._waiting: tuple[bytes, float, int] | None = None
        self._arrived_s = clock()
        # Of the last frame: the browser's stream and timestamp, and what they became here.
        self._stream: int | None = None
        self._stamp_s = self._time_s = 0.0
        self._connection = 0

    @property
    def silent_s(self) -> float:
        """Seconds since a frame last came."""
        return self._clock() - self._arrived_s

    def put(self, jpeg: bytes, stamp_s: float, stream: int) -> None:
        """Take a frame that was filmed at `stamp_s`. One that was overtaken on its way is dropped.

        `stream` changes whenever the browser has stopped filming, and its clock may have too.
        """
        with self._news:
            step_s = stamp_s - self._stamp_s
            if stream != self._stream or step_s > STALL_S:
                self._connection += 1
                step_s = self.silent_s
            elif step_s <= 0:
                return
            self._stream, self._stamp_s, self._arrived_s = stream, stamp_s, self._clock()
            self._time_s += step_s
            self._waiting = jpeg, self._time_s, self._connection
            self._news.notify()

    def open(self) -> None:
        """Nothing is needed: the browser has opened the camera."""

    def frames(self) -> Generator[Frame | None, None, None]:
        """The newest frame each time that one is asked for, never the same one twice."""
        told = None
        while not self._closed:
            with self._news:
                self._news.wait_for(lambda: self._waiting or self._closed, 0.25)
                waiting, self._waiting = self._waiting, None
            status = _LOST if self.silent_s > STALL_S else _LIVE
            if status != told:
                self._on_status(told := status)
            yield _decoded(*waiting) if waiting else None

    def close(self) -> None:
        """End `frames`."""
        with self._news:
            self._closed = True
            self._news.notify()


def frame_size(jpeg: bytes) -> tuple[int, int]:
    """Width and height, without decoding. `SourceError` unless it is a whole JPEG of a fit size."""
    try:
        size = JpegImageFile(io.BytesIO(jpeg)).size
    except (OSError, SyntaxError, ValueError):
        size = None
    if size is None or max(size) > LONGEST_SIDE or not jpeg.endswith(_END_OF_JPEG):
        raise SourceError(
            f"A frame must be one whole JPEG, at most {LONGEST_SIDE} pixels a side. "
            "Reload the page."
        )
    return size


def _decoded(jpeg: bytes, time_s: float, connection: int) -> Frame | None:
    image_bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    return None if image_bgr is None else Frame(np.asarray(image_bgr, np.uint8), time_s, connection)
