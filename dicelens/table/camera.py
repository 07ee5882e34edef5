"""A camera over the table: a source's frames go in, and throws with named dice come out."""

import logging
import threading
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from itertools import count
from typing import Self

import cv2

from dicelens.calibration.colour.naming import name_dice
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.sets.store import choose_set
from dicelens.errors import DicelensError
from dicelens.table.throw import Throw
from dicelens.vision.aim import Aim, is_dark, judge_aim
from dicelens.vision.detect.detector import see
from dicelens.vision.sources.choosing import Address, choose_source
from dicelens.vision.sources.source import Frame, OnStatus, Source, SourceState, SourceStatus
from dicelens.vision.sources.video import VideoFile
from dicelens.vision.track.landing import Landing
from dicelens.vision.track.tracker import Detector, Tracker
from dicelens.vision.track.tray import parse_tray
from dicelens.vision.types import Reading

TrayArea = str | Sequence[float] | None
STOP_S = 2.0
JPEG_QUALITY = 80
# One roll may gather throws from several trackers, so no two may give a die the same id.
_FIRST_IDS = count(step=10**9)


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
    with Camera(source, dice_set=dice_set, tray=tray, on_status=on_status) as camera:
        yield from iter(camera.next_throw, None)


class Camera:
    """One source under watch, used once: in a `with` block by `next_throw`, or else by `start`.

    `source` is an address, or makes a source from the function that is to hear its status. Throws
    carry the `owner`: a seat's id, or None for the whole table. An `unattended` camera waits for a
    device that is not there, and plays a file at its own pace. Any thread may read the attributes,
    and set `dice_set` and `tray`.
    """

    def __init__(
        self,
        source: Address | Callable[[OnStatus], Source],
        *,
        detector: Detector = see,
        dice_set: DiceSet | str | None = None,
        tray: TrayArea = None,
        owner: str | None = None,
        on_status: OnStatus | None = None,
        unattended: bool = False,
    ) -> None:
        self.dice_set = choose_set(dice_set)
        self.tray = parse_tray(tray)
        self.owner = owner
        self.status = SourceStatus(SourceState.OPENING, "Opening the camera.")
        self.newest: Frame | None = None
        self.ended = False
        self._detector = detector
        self._on_status = on_status
        self._source = (
            source(self._tell)
            if callable(source)
            else choose_source(
                source, self._tell, unattended=unattended, is_idle=lambda: self.settled
            )
        )
        self._frames = self._source.frames()
        self._file = str(source) if isinstance(self._source, VideoFile) else None
        self._thread: threading.Thread | None = None
        self._encoding = threading.Lock()
        self._encoded: tuple[Frame, int, bytes] | None = None
        self._judged: tuple[Frame, Reading] | None = None
        self._aim: Aim | None = None
        self._track_anew()

    def __enter__(self) -> Self:
        self._source.open()
        return self

    def __exit__(self, *_: object) -> None:
        self._source.close()
        self._frames.close()

    @property
    def is_live(self) -> bool:
        """Whether this is a camera or a stream, and not a file."""
        return self._file is None

    @property
    def settled(self) -> bool:
        """Whether the table lies still and has been read, so that frames bring no news."""
        return self._tracker.settled

    def aim(self) -> Aim | None:
        """How well it is set up, by the last look at a still table. None before the first look."""
        if self.newest is not None and is_dark(self.newest.image_bgr):
            return Aim.TOO_DARK
        look = self._tracker.last_look
        if look and look is not self._judged and (self.settled or self._aim is None):
            frame, reading = self._judged = look
            self._aim = judge_aim(frame.rgb(), reading)
        return self._aim

    def next_throw(self, until: Callable[[], bool] = lambda: False) -> Throw | None:
        """Wait for a throw. None if the source has `ended`, or once `until` comes true."""
        for frame in self._frames:
            if frame is not None:
                self.newest = frame
                if self.tray != self._tracked_tray:
                    self._track_anew()
                if landed := self._tracker.step(frame):
                    return self._named(*landed)
            if until():
                return None
        self.ended = True
        landed = None if self.is_live else self._tracker.finish()
        return None if landed is None else self._named(*landed)

    def start_afresh(self) -> None:
        """Take the table as it now lies for granted: nothing done before this is a throw."""
        self._tracker.forget()

    def start(self, on_throw: Callable[[Throw], None]) -> None:
        """Hand over each throw from a thread of its own, until `stop`. Faults go to `status`.

        Call it on the main thread, where macOS asks for a camera's permission.
        """
        spare_cpu()
        try:
            self._source.open()
        except DicelensError as error:
            self._tell(SourceStatus(SourceState.ENDED, str(error)))
            return
        self._thread = threading.Thread(
            target=self._run, args=[on_throw], name="dicelens-camera", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        """Release the source, from any thread."""
        self._source.close()
        if self._thread is not None and self._thread is not threading.current_thread():
            self._thread.join(STOP_S)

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

    def _run(self, on_throw: Callable[[Throw], None]) -> None:
        try:
            for throw in iter(self.next_throw, None):
                try:
                    on_throw(throw)
                except Exception:  # One throw that cannot be handled must not end the evening.
                    logging.getLogger(__name__).exception("A throw could not be handled.")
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
            self._source.close()

    def _track_anew(self) -> None:
        self._tracked_tray = self.tray
        self._tracker = Tracker(self._detector, self._tracked_tray, first_id=next(_FIRST_IDS))

    def _named(self, landing: Landing, frame: Frame) -> Throw:
        reading = replace(name_dice(landing.reading, self.dice_set), file=self._file)
        return Throw(reading, frame.rgb(), landing, owner=self.owner)

    def _tell(self, status: SourceStatus) -> None:
        self.status = status
        if self._on_status is not None:
            self._on_status(status)
