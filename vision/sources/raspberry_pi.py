"""A Raspberry Pi's ribbon camera. Its device carries raw sensor data, which OpenCV cannot take."""

import os
import re
import subprocess
from collections.abc import Mapping

from dicelens.vision.pixels import Pixels
from dicelens.vision.sources.mjpeg import JpegSplitter
from dicelens.vision.sources.source import FPS, HEIGHT, WIDTH, SourceError

PROGRAM = "rpicam-vid"
# The names of Linux's devices: up to the Pi 4, and on the Pi 5.
_RIBBON = re.compile(r"unicam(-image)?|rp1-cfe-csi2[_-]ch0")
_CHIP = re.compile(r"unicam|rp1-cfe|bcm2835-(isp|codec)|pispbe|rpivid|rpi-hevc")
_JPEG_QUALITY = 85
_PIECE_BYTES = 2**18


def is_helper(name: str) -> bool:
    """Whether a video device is one of the dozen that a Pi has for its codecs and the like."""
    return bool(_CHIP.match(name)) and not _RIBBON.fullmatch(name)


def ribbon_cameras(names: Mapping[int, str]) -> list[int]:
    """The numbers of the ribbon cameras among these."""
    return [number for number, name in names.items() if _RIBBON.fullmatch(name)]


class RibbonFeed:
    """The Pi's own camera program, sending MJPEG down a pipe. `index` counts ribbon cameras."""

    def __init__(self, index: int, title: str, *, lost: str) -> None:
        options = (
            f"--camera {index} --timeout 0 --nopreview --codec mjpeg --quality {_JPEG_QUALITY} "
            f"--width {WIDTH} --height {HEIGHT} --framerate {FPS} --flush --output -"
        )
        try:
            self._process = subprocess.Popen(
                [PROGRAM, *options.split()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError:
            raise SourceError(
                f"A Raspberry Pi's ribbon camera, as {title} is, needs the program {PROGRAM}. "
                "Run `sudo apt install rpicam-apps`."
            ) from None
        self._splitter = JpegSplitter()
        self._lost = lost
        self._complaint = (
            f"No pictures come from {title}, a Raspberry Pi's ribbon camera. "
            "Run `rpicam-hello` to see why."
        )

    def read(self, not_before_s: float = 0.0) -> Pixels:
        """Wait for the next picture."""
        assert self._process.stdout is not None
        while piece := os.read(self._process.stdout.fileno(), _PIECE_BYTES):
            if (image_bgr := self._splitter.newest_picture(piece, not_before_s)) is not None:
                self._complaint = self._lost
                return image_bgr
        raise SourceError(self._complaint)

    def close(self) -> None:
        """End the program, which releases the camera."""
        with self._process:
            self._process.kill()
