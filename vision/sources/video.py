"""A video file, standing in for a camera."""

import math
import threading
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import cv2

from dicelens.files import explain
from dicelens.vision.sources.capture import open_capture, read_capture
from dicelens.vision.sources.source import Frame, OnStatus, SourceError, SourceState, SourceStatus

USUAL_FPS = 30.0


class VideoFile:
    """Every frame of a file: as fast as they are asked for or, if `paced`, as they were filmed."""

    def __init__(self, path: Path, on_status: OnStatus, *, paced: bool = False) -> None:
        self._path = path
        self._on_status = on_status
        self._paced = paced
        self._closed = threading.Event()

    def open(self) -> None:
        """Check that the file can be read."""
        if self._path.is_dir():
            raise SourceError(f"{self._path} is a folder. Name a video file in it.")
        try:
            self._path.open("rb").close()
        except FileNotFoundError:
            raise SourceError(
                f"There is no video file {self._path}. A source is a camera's number, "
                "a video file, or a URL that starts with http://, https:// or rtsp://."
            ) from None
        except OSError as error:
            raise SourceError(f"Cannot read {self._path}: {explain(error)}") from error

    def frames(self) -> Generator[Frame, None, None]:
        """The file's frames. One that holds no video raises `SourceError`."""
        # An absolute path keeps FFmpeg from taking a name such as `rec:1.mp4` for a protocol.
        capture = open_capture(str(self._path.absolute()), cv2.CAP_FFMPEG)
        if capture is None:
            raise self._no_video()
        count, promised = 0, capture.get(cv2.CAP_PROP_FRAME_COUNT)
        try:
            began = time.monotonic()
            for count, frame in enumerate(_timed(capture), start=1):
                if count == 1:
                    self._on_status(SourceStatus(SourceState.LIVE, f"Playing {self._path.name}."))
                early_s = began + frame.time_s - time.monotonic() if self._paced else 0.0
                if self._closed.wait(max(early_s, 0.0)):
                    return
                yield frame
        finally:
            capture.release()
        if count == 0:
            raise self._no_video()
        if count == 1:
            raise SourceError(
                f"{self._path} is a single picture, and a throw needs video. "
                "Give it as a photo instead, as in `dicelens read`."
            )
        # For some formats the promise is only an estimate, so a shortfall is no error.
        early = " early, and may be cut short" if count < 0.9 * promised else ""
        self._on_status(SourceStatus(SourceState.ENDED, f"{self._path.name} has ended{early}."))

    def close(self) -> None:
        """End `frames`, which releases the file."""
        self._closed.set()

    def _no_video(self) -> SourceError:
        return SourceError(
            f"{self._path} is damaged, or is not a video that can be played. "
            "Copy it again, or save it as MP4 (H.264)."
        )


def _timed(capture: cv2.VideoCapture) -> Iterator[Frame]:
    """Frames at the file's own timestamps, since its rate may vary; evenly where it has none."""
    fps = capture.get(cv2.CAP_PROP_FPS)
    step_s = 1 / (fps if 1 <= fps <= 1000 else USUAL_FPS)
    last_s = -step_s
    while (image_bgr := read_capture(capture)) is not None:
        time_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        last_s = time_s if last_s < time_s < math.inf else last_s + step_s
        yield Frame(image_bgr, last_s)
