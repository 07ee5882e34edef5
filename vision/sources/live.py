"""Keeps the newest frame of a camera or a stream, and reconnects to one that is lost."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.source import (
    IDLE_GAP_S,
    Feed,
    Frame,
    IsIdle,
    OnStatus,
    SourceError,
    SourceState,
    SourceStatus,
    sentence,
)

RELEASE_S = 1.0
# Short waits notice a stall, and let Ctrl-C through on Windows.
WAKE_S = 0.1
_SAMPLED_ROWS = slice(None, None, 64)


@dataclass(frozen=True, slots=True)
class Timeouts:
    """How long a source may send nothing, or one picture over and over, and the pause to retry."""

    stall_s: float = 2.0
    frozen_s: float = 5.0
    retry_s: float = 1.0


class LiveSource:
    """A thread drains the feed, so that a slow reader gets the newest frame and never a backlog.

    If the first attempt fails, `frames` raises, unless the source is `patient`. Later faults go to
    `on_status`, on the reader's thread, and are retried. `prepare` runs on the opener's thread.
    A `device` that repeats one picture is opened anew: an unplugged camera does that, whereas a
    stream of a still table may do it in good health.
    """

    def __init__(
        self,
        connect: Callable[[], Feed],
        name: str,
        on_status: OnStatus,
        *,
        patient: bool = False,
        device: bool = False,
        prepare: Callable[[], None] = lambda: None,
        is_idle: IsIdle = lambda: False,
        timeouts: Timeouts | None = None,
    ) -> None:
        self._connect = connect
        self._name = name
        self._on_status = on_status
        self._patient = patient
        self._device = device
        self._prepare = prepare
        self._is_idle = is_idle
        self._timeouts = timeouts or Timeouts()
        self._thread = threading.Thread(target=self._keep_up, name="dicelens-source", daemon=True)
        self._closed = threading.Event()
        self._news = threading.Condition()
        self._newest: Frame | None = None
        self._status = SourceStatus(SourceState.OPENING, f"Opening {name}.")
        self._failure: Exception | None = None
        self._began = self._arrived = self._changed = time.monotonic()
        self._connection = 0

    def open(self) -> None:
        """Start the thread. It does not wait for a picture."""
        self._prepare()
        self._thread.start()

    def frames(self) -> Generator[Frame | None, None, None]:
        """The newest frame each time that one is asked for, never the same one twice."""
        given: Frame | None = None
        told: SourceStatus | None = None
        while not self._closed.is_set():
            with self._news:
                if self._newest is given and self._status == told:
                    self._news.wait(WAKE_S)
                if self._status.state is SourceState.LIVE and self._stalled(time.monotonic()):
                    self._status = self._frozen("No new picture comes")
                frame, status = self._newest, self._status
            if self._failure is not None:
                raise self._failure
            if status != told:
                self._on_status(told := status)
            yield None if frame is given else frame
            given = frame

    def close(self) -> None:
        """Release the feed. A thread stuck in a driver is left to let go when it can."""
        self._closed.set()
        if self._thread.is_alive():
            self._thread.join(RELEASE_S)

    def _keep_up(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._connect()) as feed:
                    self._drain(feed)
            except SourceError as error:
                if self._newest is None and not self._patient:
                    self._failure = error
                    return
                with self._news:
                    self._status = SourceStatus(SourceState.LOST, f"{error} Trying again.")
                    self._news.notify()
            except Exception as error:  # A bug must reach the reader, not end in silence here.
                self._failure = error
                return
            self._connection += 1
            self._closed.wait(self._timeouts.retry_s)

    def _drain(self, feed: Feed) -> None:
        connected = time.monotonic()
        while not self._closed.is_set():
            image_bgr = feed.read(self._arrived + IDLE_GAP_S if self._is_idle() else 0.0)
            now = time.monotonic()
            if self._newest is None or not _same(image_bgr, self._newest.image_bgr):
                self._changed = now
            frozen = now - self._changed > self._timeouts.frozen_s
            with self._news:
                self._connection += self._stalled(now)
                self._arrived = now
                self._newest = Frame(image_bgr, now - self._began, self._connection)
                self._status = (
                    self._frozen("The same picture keeps coming")
                    if frozen
                    else SourceStatus(SourceState.LIVE, f"Watching {self._name}.")
                )
                self._news.notify()
            if frozen and self._device and now - connected > self._timeouts.frozen_s:
                return

    def _stalled(self, now: float) -> bool:
        return now - self._arrived > self._timeouts.stall_s

    def _frozen(self, symptom: str) -> SourceStatus:
        remedy = "Check its cable and cover" if self._device else "Check the app and the network"
        return SourceStatus(
            SourceState.FROZEN, f"{sentence(self._name)} seems frozen. {symptom}. {remedy}."
        )


def _same(one: Pixels, other: Pixels) -> bool:
    """Whether no pixel differs, which a sensor's noise never allows. A few rows mostly tell."""
    return np.array_equal(one[_SAMPLED_ROWS], other[_SAMPLED_ROWS]) and np.array_equal(one, other)
