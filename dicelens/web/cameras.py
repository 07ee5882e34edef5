"""The table's cameras: the one that all share, and any that players hold for their own seats."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass
from http import HTTPStatus
from typing import Any

from dicelens.calibration.sets.store import NO_SET
from dicelens.models.runtime import shipped
from dicelens.table.camera import Camera
from dicelens.table.errors import Overtaken
from dicelens.table.throw import Throw
from dicelens.vision.detect.detector import see
from dicelens.vision.sources.browser import BrowserSource, frame_size
from dicelens.vision.sources.choosing import Address
from dicelens.vision.sources.source import OnStatus, Source, SourceState, SourceStatus
from dicelens.vision.track.tracker import Detector
from dicelens.vision.track.tray import Tray, parse_tray
from dicelens.web.errors import PageError

SHARED = None
RELEASE_AFTER_S = 60.0
MOST_BROWSERS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Posted:
    """A frame from a browser. It says all about its camera, so a restarted server needs no more.

    `sender` names the tab, and `stream` goes up each time that it starts to film. `owner` is the
    seat that it films for, or `SHARED`. Only with `claim`, which a player's tap sets, does it take
    the place of another browser. `tray` is the one that it last heard of.
    """

    jpeg: bytes
    stamp_s: float
    sender: str
    stream: int
    owner: str | None = SHARED
    claim: bool = False
    tray: str | None = None


@dataclass(slots=True)
class _Browser:
    """A tab that is a camera."""

    sender: str
    source: BrowserSource
    stream: int
    upright: bool


class Cameras:
    """Starts, swaps and releases the cameras, each of which has one owner: a seat, or `SHARED`.

    The shared one is at `address`, except while a browser stands in for it. `on_trouble` hears
    what goes wrong with that one. Make every change from the main thread, where macOS asks for a
    camera's permission; `of` and `view` may be called from any.
    """

    def __init__(
        self,
        address: Address | None,
        on_throw: Callable[[Throw], None],
        *,
        tray: str | None = None,
        on_trouble: Callable[[str], None] = lambda _: None,
        detector: Detector = see,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._address = address
        # Unlike `Path`, this does not raise on a URL that is no possible path.
        self._is_file = os.path.isfile(str(address))  # noqa: PTH113
        self._on_throw = on_throw
        self._on_trouble = on_trouble
        self._detector = detector
        self._clock = clock
        self._tray = parse_tray(tray)
        self._cameras: dict[str | None, Camera] = {}
        self._browsers: dict[str | None, _Browser] = {}
        self._unstarted: Camera | None = None
        self._followers = 0
        self._followed_s = clock()
        self._views: list[object] = []
        self._fill_shared()

    def of(self, seat: str) -> Camera | None:
        """The camera that serves this seat: its own, or else the shared one."""
        return self._cameras.get(seat) or self._cameras.get(SHARED)

    def has_own(self, seat: str) -> bool:
        """Whether this seat has a camera to itself."""
        return seat in self._cameras

    def view(self, seat: str) -> dict[str, Any] | None:
        """That camera as a page shows it. `sender` is the tab that it comes from, if any."""
        camera = self.of(seat)
        return None if camera is None else self._view(camera)

    def start(self, *, video: bool = False) -> None:
        """Open the camera at `address`. A file plays only once, so it waits until `video`."""
        self._fill_shared()
        camera = self._unstarted
        if camera is not None and (video or camera.is_live or not self._is_file):
            self._unstarted = None
            self._start(camera)

    @contextmanager
    def followed(self, *, video: bool = True) -> Iterator[None]:
        """Keep the camera open for a page or a listener, and `start` it if need be."""
        self._followers += 1
        try:
            self.start(video=video)
            yield
        finally:
            self._followers -= 1
            self._followed_s = self._clock()

    def tend(self) -> bool:
        """Release what has been idle for a minute. True if a `view` has changed since last time."""
        for owner, browser in list(self._browsers.items()):
            if browser.source.silent_s > RELEASE_AFTER_S:
                self._release(owner)
        idle = not self._followers and self._clock() - self._followed_s > RELEASE_AFTER_S
        shared = self._cameras.get(SHARED)
        if idle and shared is not None and shared.is_live and SHARED not in self._browsers:
            self._release(SHARED)
        before, self._views = self._views, [self._view(each) for each in self._cameras.values()]
        return self._views != before

    def take(self, posted: Posted) -> Camera:
        """Give a frame to its camera, which is started if it is new."""
        width, height = frame_size(posted.jpeg)
        browser = self._browsers.get(posted.owner)
        if browser is None or browser.sender != posted.sender:
            if browser is not None and not posted.claim:
                raise Overtaken("Another device has become the camera.")
            browser = self._admit(posted, upright=height > width)
        elif posted.stream < browser.stream:
            raise Overtaken("A copy of this tab has become the camera.")
        camera = self._cameras[posted.owner]
        if browser.upright != (height > width):
            camera.tray = Tray()  # The phone was turned, so the tray is somewhere else.
        browser.stream, browser.upright = posted.stream, height > width
        browser.source.put(posted.jpeg, posted.stamp_s, posted.stream)
        return camera

    def hang_up(self, sender: str) -> None:
        """Release this tab's camera, if it still is one."""
        for owner, browser in list(self._browsers.items()):
            if browser.sender == sender:
                self._release(owner)

    def set_tray(self, seat: str, tray: Tray) -> None:
        """Count only the dice in this part of the picture, under the camera that serves a seat."""
        camera = self.of(seat)
        if camera is None:
            raise Overtaken("There is no camera now. Start one, and mark its tray then.")
        camera.tray = tray
        if camera.owner not in self._browsers:
            self._tray = tray

    def close(self) -> None:
        """Release every camera, and wait for that."""
        while self._cameras:
            self._cameras.popitem()[1].stop()

    def _admit(self, posted: Posted, *, upright: bool) -> _Browser:
        # `--tray` describes the camera at `address`, if there is one.
        given = self._tray if self._address is None and posted.owner is SHARED else Tray()
        tray = parse_tray(posted.tray) if posted.tray else given
        self.hang_up(posted.sender)
        if posted.owner not in self._browsers and len(self._browsers) >= MOST_BROWSERS:
            raise PageError(
                f"The table takes {MOST_BROWSERS} devices' cameras at once. Stop another first.",
                HTTPStatus.TOO_MANY_REQUESTS,
            )
        self._release(posted.owner)

        def source(on_status: OnStatus) -> Source:
            frames = BrowserSource(on_status, self._clock)
            self._browsers[posted.owner] = _Browser(posted.sender, frames, posted.stream, upright)
            return frames

        self._start(self._make(source, posted.owner, tray))
        return self._browsers[posted.owner]

    def _fill_shared(self) -> None:
        if self._address is not None and SHARED not in self._cameras:
            self._unstarted = self._make(self._address, SHARED, self._tray, self._report)

    def _make(
        self,
        source: Address | Callable[[OnStatus], Source],
        owner: str | None,
        tray: Tray,
        on_status: OnStatus | None = None,
    ) -> Camera:
        self._cameras[owner] = Camera(
            source,
            detector=self._detector,
            dice_set=NO_SET,  # A roll names its own dice, by the set in use at the time.
            tray=astuple(tray),
            owner=owner,
            on_status=on_status,
            unattended=True,
        )
        return self._cameras[owner]

    def _start(self, camera: Camera) -> None:
        def pass_on(throw: Throw) -> None:
            # One that has just been replaced may be finishing a throw that the next sees too.
            if self._cameras.get(camera.owner) is camera:
                self._on_throw(throw)

        # The first throw should not have to wait for the larger nets.
        for live in (True, False):
            threading.Thread(target=shipped(live=live).load_all).start()
        camera.start(pass_on)

    def _release(self, owner: str | None) -> None:
        self._browsers.pop(owner, None)
        if (camera := self._cameras.pop(owner, None)) is None:
            return
        if camera is self._unstarted:
            self._unstarted = None
        if not camera.is_live:
            self._address = None  # Played again, a video's throws would count twice.
        # A driver may take seconds to let go.
        threading.Thread(target=camera.stop, daemon=True).start()

    def _report(self, status: SourceStatus) -> None:
        if status.state not in (SourceState.OPENING, SourceState.LIVE):
            self._on_trouble(status.message)

    def _view(self, camera: Camera) -> dict[str, Any]:
        aim, browser = camera.aim(), self._browsers.get(camera.owner)
        return asdict(camera.status) | {
            "own": camera.owner is not SHARED,
            "sender": browser and browser.sender,
            "tray": tray_edges(camera.tray),
            "aim": aim and {"verdict": aim, "advice": aim.advice},
        }


def tray_edges(tray: Tray) -> list[float] | None:
    """Left, top, right and bottom in per cent, or None for the whole picture."""
    return None if tray == Tray() else list(astuple(tray))
