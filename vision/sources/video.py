"""A video file, standing in for a camera."""

import math
import threading
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import cv2

from dicelens.files import explain
from dicelens.vision.sources.capture import (
    GET_FFMPEG,
    NO_FFMPEG,
    grab,
    has_ffmpeg,
    open_capture,
    retrieve,
)
from dicelens.vision.sources.hdr import sdr_converter
from dicelens.vision.sources.source import (
    FPS,
    IDLE_GAP_S,
    Frame,
    IsIdle,
    OnStatus,
    SourceError,
    SourceState,
    SourceStatus,
)

SANE_FPS = (1, 1000)
# OpenCV fails alike on a damaged frame and at the end. A failure at the end costs nothing.
ENDED_AFTER_FAILURES = 1000
# A file that plays for less than it promised, by this share or this long, may be cut short.
SHORTFALL_SHARE, SHORTFALL_S = 0.1, 2.0


class VideoFile:
    """A file's frames: as fast as they are asked for or, if `paced`, as they were filmed."""

    def __init__(
        self,
        path: Path,
        on_status: OnStatus,
        *,
        paced: bool = False,
        is_idle: IsIdle = lambda: False,
    ) -> None:
        self._path = path
        self._on_status = on_status
        self._paced = paced
        self._is_idle = is_idle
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
        # Without FFmpeg, the system's own decoders play the usual kinds of file.
        backend = cv2.CAP_FFMPEG if has_ffmpeg() else cv2.CAP_ANY
        # An absolute path keeps FFmpeg from taking a name such as `rec:1.mp4` for a protocol.
        capture = open_capture(str(self._path.absolute()), backend)
        if capture is None:
            raise self._no_video()
        fps = capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (fps if SANE_FPS[0] <= fps <= SANE_FPS[1] else FPS)
        promised_s = capture.get(cv2.CAP_PROP_FRAME_COUNT) * step_s
        count, damaged, time_s, given_s = 0, 0, -step_s, -math.inf
        try:
            to_sdr = sdr_converter(self._path) if backend == cv2.CAP_FFMPEG else None
            began = time.monotonic()
            for count, skipped in enumerate(_grabs(capture), start=1):
                if count == 1:
                    self._on_status(SourceStatus(SourceState.LIVE, f"Playing {self._path.name}."))
                damaged += skipped
                # The file's own timestamps, since its rate may vary; even steps where it has none.
                stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                time_s = stamp_s if time_s < stamp_s < math.inf else time_s + step_s
                if time_s - given_s < IDLE_GAP_S and self._is_idle():
                    continue
                if (image_bgr := retrieve(capture)) is None:
                    damaged += 1
                    continue
                given_s = time_s
                early_s = began + time_s - time.monotonic() if self._paced else 0.0
                if self._closed.wait(max(early_s, 0.0)):
                    return
                yield Frame(image_bgr, time_s, to_sdr=to_sdr)
        finally:
            capture.release()
        if given_s == -math.inf:
            raise self._no_video()
        if count == 1:
            raise SourceError(
                f"{self._path} is a single picture, and a throw needs video. "
                "Give it as a photo instead, as in `dicelens read`."
            )
        ending = _ending(time_s + step_s, promised_s, damaged)
        self._on_status(SourceStatus(SourceState.ENDED, f"{self._path.name} {ending}"))

    def close(self) -> None:
        """End `frames`, which releases the file."""
        self._closed.set()

    def _no_video(self) -> SourceError:
        if not has_ffmpeg():
            return SourceError(
                f"{NO_FFMPEG}, and the system's own decoders cannot play {self._path}. "
                f"Save it as MP4 (H.264). {GET_FFMPEG}"
            )
        return SourceError(
            f"{self._path} is damaged, or is not a video that can be played. "
            "Copy it again, or save it as MP4 (H.264)."
        )


def _grabs(capture: cv2.VideoCapture) -> Iterator[int]:
    """Grab each frame, and give the number of damaged ones that were skipped just before it."""
    skipped = 0
    while skipped < ENDED_AFTER_FAILURES:
        if grab(capture):
            yield skipped
            skipped = 0
        else:
            skipped += 1


def _ending(played_s: float, promised_s: float, damaged: int) -> str:
    # For some formats the promise is only an estimate, so a shortfall is no error.
    short = promised_s - played_s > min(SHORTFALL_SHARE * promised_s, SHORTFALL_S) > 0
    early = " early, and may be cut short" if short else ""
    lost = f" It has damaged frames ({damaged}), so a throw may be missing." if damaged else ""
    return f"has ended{early}.{lost}"
