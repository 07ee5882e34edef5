"""OpenCV's `VideoCapture`, kept quiet and read with care."""

import ctypes
import os
import sys
import time
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.source import SourceError

# Takes an address, a backend and the open-only settings, as `cv2.VideoCapture` does.
Opener = Callable[[int | str, int, list[int]], cv2.VideoCapture]
# A camera may begin with an empty frame, or send a damaged one now and then.
READ_TRIES = 3
NO_FFMPEG = "This build of OpenCV has no FFmpeg"
GET_FFMPEG = (
    "On Windows on ARM, install dicelens under an x64 Python; elsewhere, install it afresh."
)
_QUIET = {"OPENCV_FFMPEG_LOGLEVEL": "-8", "OPENCV_LOG_LEVEL": "SILENT"}


def has_ffmpeg() -> bool:
    """Whether this OpenCV has FFmpeg, which the wheel for Windows on ARM leaves out."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def open_capture(
    address: int | str, backend: int, settings: Sequence[int] = (), opener: Opener | None = None
) -> cv2.VideoCapture | None:
    """An open capture, or None. `settings` are pairs of an open-only property and its value."""
    if any("\ud800" <= letter <= "\udfff" for letter in str(address)):  # OpenCV would crash
        raise SourceError(
            "The video's path or address is not UTF-8 text. Rename the file, or type it again."
        )
    silence_opencv()
    if backend == cv2.CAP_FFMPEG:
        # Further decoding threads cost CPU, and each holds one more frame of a stream back.
        settings = [*settings, cv2.CAP_PROP_N_THREADS, 1]
    try:
        capture = (opener or cv2.VideoCapture)(address, backend, list(settings))
    except cv2.error:
        return None
    if not capture.isOpened():
        return None
    # Phones store upright video on its side, and OpenCV's default for this has changed.
    if isinstance(address, str):
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def silence_opencv(system: str = sys.platform) -> None:
    """Stop OpenCV's and FFmpeg's own complaints, which quote a URL with its password.

    A level that the user has set in the environment stands.
    """
    for name, quiet in _QUIET.items():
        level = os.environ.setdefault(name, quiet)
        if system == "win32":
            # OpenCV's FFmpeg DLL reads msvcrt's copy of the environment, which Python leaves alone.
            ctypes.cdll.msvcrt._putenv(f"{name}={level}".encode())
    if os.environ["OPENCV_LOG_LEVEL"] == _QUIET["OPENCV_LOG_LEVEL"]:
        logging = getattr(cv2.utils, "logging", cv2)  # Before 4.13 the call is in `cv2` itself.
        logging.setLogLevel(0)


def grab(capture: cv2.VideoCapture) -> bool:
    """Move on to the next picture.

    This and `retrieve` stand in for OpenCV's `read`, which ignores a failed retrieve, and on
    Windows then hands over pixels that were never filled in.
    """
    try:
        return capture.grab()
    except cv2.error:
        return False


def retrieve(capture: cv2.VideoCapture) -> Pixels | None:
    """The grabbed picture as BGR, even from a monochrome camera, or None."""
    try:
        got, image = capture.retrieve()
    except cv2.error:
        return None
    if not got or image is None or not image.size:
        return None
    if image.ndim == 2:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    return np.asarray(image, np.uint8)


class CaptureFeed:
    """A live capture. The user is told `never` if it gives no picture, and `lost` if they stop."""

    def __init__(self, capture: cv2.VideoCapture, backend: int, *, never: str, lost: str) -> None:
        self._capture = capture
        # DirectShow fails one grab, and only one, to say that the device is gone.
        self._one_grab_tells = backend == cv2.CAP_DSHOW
        self._complaint = never
        self._lost = lost

    def read(self, not_before_s: float = 0.0) -> Pixels:
        """Wait for the next picture."""
        for _ in range(READ_TRIES):
            while (grabbed := grab(self._capture)) and time.monotonic() < not_before_s:
                pass
            if not grabbed:
                if self._one_grab_tells:
                    break
            elif (image_bgr := retrieve(self._capture)) is not None:
                self._complaint = self._lost
                return image_bgr
        raise SourceError(self._complaint)

    def close(self) -> None:
        """Release the capture."""
        self._capture.release()
