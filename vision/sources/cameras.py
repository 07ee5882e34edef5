"""A machine's cameras: their names, opening one well, and saying why one will not open."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import cv2

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources import raspberry_pi
from dicelens.vision.sources.capture import CaptureFeed, Opener, open_capture
from dicelens.vision.sources.source import FPS, HEIGHT, WIDTH, Feed, SourceError

# Windows' default, Media Foundation, can take 20 seconds to open a camera.
BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
PRIVACY_SETTINGS = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps under Settings > Privacy & security > Camera",
}
# Where cameras can only be found by trying, a busy one looks like a missing one.
MISSES_IN_A_ROW = 2


@dataclass(frozen=True, slots=True)
class Webcam:
    """A camera that is plugged in: a picture from it, or else the `problem` with it."""

    number: int
    name: str | None
    image_bgr: Pixels | None = field(default=None, repr=False, compare=False)
    problem: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The camera as `dicelens cameras --json` prints it."""
        height, width = (None, None) if self.image_bgr is None else self.image_bgr.shape[:2]
        return {
            "number": self.number,
            "name": self.name,
            "width": width,
            "height": height,
            "problem": self.problem,
        }


def camera_names(backend: int) -> dict[int, str] | None:
    """Each camera's name by its number, without switching any on. None if that cannot be had."""
    try:
        from cv2_enumerate_cameras import enumerate_cameras
    except ImportError:  # Its compiled part is not built for Windows on ARM.
        return None
    return {camera.index: camera.name for camera in enumerate_cameras(backend)}


def macos_allows() -> bool:
    """Whether the user has let this program, or its terminal, use cameras."""
    from AVFoundation import AVAuthorizationStatusAuthorized, AVCaptureDevice, AVMediaTypeVideo

    status = AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo)
    return bool(status == AVAuthorizationStatusAuthorized)


@dataclass(frozen=True, slots=True)
class Machine:
    """The cameras of a machine, reached through these parts. The defaults are this machine's."""

    system: str = sys.platform
    list_names: Callable[[int], dict[int, str] | None] = camera_names
    opener: Opener | None = None
    macos_allows: Callable[[], bool] = macos_allows
    linux_devices: Path = Path("/dev")

    def names(self) -> dict[int, str] | None:
        """The cameras' names, in the order of their numbers. None where the system won't say."""
        names = self.list_names(BACKENDS[self.system]) if self.system in BACKENDS else None
        if names is None:
            return None
        return {n: names[n] for n in sorted(names) if not raspberry_pi.is_helper(names[n])}

    def survey(self, warm_up_frames: int = 0) -> Iterator[Webcam]:
        """Switch each camera on for one picture, after it has had some frames to find its level."""
        self.ask_permission()
        if (names := self.names()) is not None:
            yield from (self._try(number, name, warm_up_frames) for number, name in names.items())
            return
        misses = 0
        for number in count():
            webcam = self._try(number, None, warm_up_frames)
            misses = misses + 1 if webcam.problem == self._missing_or_busy(number) else 0
            if misses == MISSES_IN_A_ROW:
                return
            if not misses:
                yield webcam

    def ask_permission(self) -> None:
        """Have macOS ask whether cameras may be used, which it does only on the main thread."""
        if self._forbidden() and (capture := self._capture(0)) is not None:
            capture.release()

    def open(self, number: int) -> Feed:
        """The camera at 720p in MJPG, or as near to that as it comes."""
        names = self.names()
        name = (names or {}).get(number)
        title = camera_title(number, name)
        # OpenCV prints straight to standard error when macOS fails it, so it is not asked in vain.
        if self._forbidden():
            raise SourceError(
                f"macOS has not allowed the use of cameras. Say yes when it asks, or "
                f"{PRIVACY_SETTINGS[self.system]}. Then run the command again."
            )
        if names is not None and name is None:
            raise SourceError(self._not_listed(number))
        lost = f"No more pictures come from {title}. Check its cable."
        if names is not None and number in (ribbons := raspberry_pi.ribbon_cameras(names)):
            return raspberry_pi.RibbonFeed(ribbons.index(number), title, lost=lost)
        if (capture := self._capture(number)) is None:
            raise SourceError(self._why_not(number, name))
        for setting, value in self._settings():
            capture.set(setting, value)
        return CaptureFeed(capture, self._backend, never=self._busy(title), lost=lost)

    def no_camera_remedy(self) -> str:
        """What to do when no camera answers."""
        if privacy := PRIVACY_SETTINGS.get(self.system):
            return f"Plug one in, close other programs that use it, and {privacy}."
        return "Plug one in, or use a phone with `dicelens serve --lan`."

    @property
    def _backend(self) -> int:
        return BACKENDS.get(self.system, cv2.CAP_ANY)

    def _capture(self, number: int) -> cv2.VideoCapture | None:
        return open_capture(number, self._backend, opener=self.opener)

    def _forbidden(self) -> bool:
        return self.system == "darwin" and not self.macos_allows()

    def _try(self, number: int, name: str | None, warm_up_frames: int) -> Webcam:
        try:
            with closing(self.open(number)) as feed:
                for _ in range(warm_up_frames):
                    feed.read()
                return Webcam(number, name, feed.read())
        except SourceError as error:
            return Webcam(number, name, problem=str(error))

    def _settings(self) -> list[tuple[int, float]]:
        # Left alone, cameras open at 640x480 and in YUYV, which USB 2 carries at 10 fps in 720p.
        size = [(cv2.CAP_PROP_FRAME_WIDTH, WIDTH), (cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)]
        mjpg = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        if self.system == "linux":
            # Two buffers in place of four. With one, the driver drops every second frame.
            return [mjpg, *size, (cv2.CAP_PROP_FPS, FPS), (cv2.CAP_PROP_BUFFERSIZE, 2)]
        if self.system == "win32":
            # DirectShow forgets the format whenever the size is set.
            return [*size, mjpg]
        return [*size]

    def _not_listed(self, number: int) -> str:
        device = self.linux_devices / f"video{number}"
        if self.system == "linux" and device.exists():
            return f"{device} is a helper device, with no pictures. Pick from `dicelens cameras`."
        return f"There is no camera {number}. Plug it in, or pick one from `dicelens cameras`."

    def _why_not(self, number: int, name: str | None) -> str:
        if name is None:
            return self._missing_or_busy(number)
        title, device = camera_title(number, name), self.linux_devices / f"video{number}"
        if self.system == "linux" and not os.access(device, os.R_OK | os.W_OK):
            return (
                f"Access to {title} is denied. "
                "Run `sudo usermod -aG video $USER`, then log in again."
            )
        return self._busy(title)

    def _missing_or_busy(self, number: int) -> str:
        return f"Camera {number} is missing, busy or not allowed. {self.no_camera_remedy()}"

    def _busy(self, title: str) -> str:
        privacy = f"{PRIVACY_SETTINGS[self.system]}, " if self.system == "win32" else ""
        return (
            f"No pictures come from {title}, which may be busy. Close any program that is using "
            f"it, such as a video call, {privacy}or pick another from `dicelens cameras`."
        )


class ChosenCamera:
    """The camera that had a number when it was first seen, whatever number it comes back under.

    Numbers shift when a camera is unplugged, and the next one may be facing the player.
    """

    def __init__(self, number: int, machine: Machine) -> None:
        self._number = number
        self._machine = machine
        self._name = (machine.names() or {}).get(number)
        self.title = camera_title(number, self._name)

    def connect(self) -> Feed:
        """Open it, or raise `SourceError`."""
        names = self._machine.names() or {}
        self._name = self._name or names.get(self._number)
        if self._name not in (None, names.get(self._number)):
            namesakes = [number for number, name in names.items() if name == self._name]
            if not namesakes:
                raise SourceError(f"{self._name} is unplugged. Check its cable.")
            self._number = namesakes[0]
        return self._machine.open(self._number)


def camera_title(number: int, name: str | None) -> str:
    """A camera as messages call it."""
    return f"camera {number} ({name})" if name else f"camera {number}"
