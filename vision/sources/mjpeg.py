"""Cuts the bytes of an MJPEG stream into pictures.

Webcam apps disagree on boundaries and lengths, so this follows the JPEGs' own markers.
"""

import io
import re
import time

import cv2
import numpy as np
from PIL import Image, ImageOps

from dicelens.vision.pixels import Pixels

START, END = b"\xff\xd8\xff", b"\xff\xd9"
SCAN = 0xDA
START_OR_END = re.compile(b"\xff[\xd8\xd9]")
LARGEST_JPEG_MB = 32
LARGEST_JPEG_PIXELS = 80_000_000
# A JPEG with no end marker was cut short, unless this many in a row show that the camera omits it.
HABIT_AFTER = 3


class JpegSplitter:
    """Feed it a stream's bytes in pieces of any size. Memory is bounded whatever they hold.

    `saw_jpeg` tells a stream of broken pictures from one of something else.
    """

    def __init__(self, largest_bytes: int = LARGEST_JPEG_MB * 2**20) -> None:
        self.saw_jpeg = False
        self._largest_bytes = largest_bytes
        self._held = bytearray()
        self._searched = 0
        self._unended = 0

    def newest_picture(self, piece: bytes, not_before_s: float = 0.0) -> Pixels | None:
        """The last picture that this piece completes, as BGR. Earlier ones are stale already."""
        jpegs = self.feed(piece)
        pictures = map(_decode, reversed(jpegs if time.monotonic() >= not_before_s else []))
        return next((image_bgr for image_bgr in pictures if image_bgr is not None), None)

    def feed(self, piece: bytes) -> list[bytes]:
        """The JPEGs that this piece completes. One that was cut short is left out."""
        self._held += piece
        whole: list[bytes] = []
        while (start := self._held.find(START)) >= 0:
            if start:
                self._drop(start)
            scan = _first_scan(self._held)
            if scan == 0 or len(self._held) > self._largest_bytes:
                self._drop(len(START))
                continue
            if scan is None:
                return whole
            self.saw_jpeg = True
            marker = START_OR_END.search(self._held, max(scan, self._searched))
            if marker is None:
                self._searched = len(self._held) - 1
                return whole
            ended = marker[0] == END
            self._unended = 0 if ended else self._unended + 1
            if ended or self._unended >= HABIT_AFTER:
                whole.append(bytes(self._held[: marker.start()]) + END)
            self._drop(marker.end() if ended else marker.start())
        self._drop(max(len(self._held) - len(START), 0))
        return whole

    def _drop(self, count: int) -> None:
        del self._held[:count]
        self._searched = 0


def _first_scan(jpeg: bytearray) -> int | None:
    """Where the pixels begin, past any EXIF thumbnail; None if yet to come, 0 if malformed."""
    at = 2
    while at + 4 <= len(jpeg):
        if jpeg[at] != 0xFF:
            return 0
        if jpeg[at + 1] == SCAN:
            return at
        at += 1 if jpeg[at + 1] == 0xFF else 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return None


def _decode(jpeg: bytes) -> Pixels | None:
    """By Pillow, since OpenCV prints a warning for each frame that has bytes to spare."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            if image.width * image.height > LARGEST_JPEG_PIXELS:
                return None
            ImageOps.exif_transpose(image, in_place=True)
            image_rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    return np.asarray(cv2.cvtColor(image_rgb, cv2.COLOR_RGB2BGR), np.uint8)
