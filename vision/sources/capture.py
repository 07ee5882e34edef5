"""OpenCV's `VideoCapture`, kept quiet."""

import os
from collections.abc import Sequence

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.source import SourceError


def open_capture(
    address: int | str, backend: int, settings: Sequence[int] = ()
) -> cv2.VideoCapture | None:
    """An open capture, or None. `settings` are pairs of an open-only property and its value."""
    if any("\ud800" <= letter <= "\udfff" for letter in str(address)):  # OpenCV would crash
        raise SourceError(
            "The video's path or address is not UTF-8 text. Rename the file, or type it again."
        )
    # OpenCV and FFmpeg would print their own complaints, which quote a URL with its password.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        logging = getattr(cv2.utils, "logging", cv2)  # Before 4.13 the call is in `cv2` itself.
        logging.setLogLevel(0)
    if backend == cv2.CAP_FFMPEG:
        # Further decoding threads cost CPU, and each holds one more frame of a stream back.
        settings = [*settings, cv2.CAP_PROP_N_THREADS, 1]
    try:
        capture = cv2.VideoCapture(address, backend, list(settings))
    except cv2.error:
        return None
    if not capture.isOpened():
        return None
    # Phones store upright video on its side, and OpenCV's default for this has changed.
    if backend == cv2.CAP_FFMPEG:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def read_capture(capture: cv2.VideoCapture) -> Pixels | None:
    """The next picture as BGR, even from a monochrome camera, or None."""
    try:
        got, image = capture.read()
    except cv2.error:
        return None
    if not got or image is None or not image.size:
        return None
    if image.ndim == 2:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    return np.asarray(image, np.uint8)


class CaptureFeed:
    """A live capture. The user is told `never` if it gives no picture, and `lost` if they stop."""

    def __init__(self, capture: cv2.VideoCapture, *, never: str, lost: str) -> None:
        self._capture = capture
        self._complaint = never
        self._lost = lost

    def read(self) -> Pixels:
        """Wait for the next picture."""
        # A camera may begin with an empty frame, or send a damaged one now and then.
        for _ in range(3):
            image = read_capture(self._capture)
            if image is not None:
                self._complaint = self._lost
                return image
        raise SourceError(self._complaint)

    def close(self) -> None:
        """Release the capture."""
        self._capture.release()
