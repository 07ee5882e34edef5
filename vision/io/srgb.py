"""From any of Pillow's pixel formats and colour profiles to 8-bit sRGB."""

import io
import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from dicelens.vision.pixels import Pixels

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_STRIP_ROWS = 64
_BACKDROP = 128  # behind transparent pixels; neither black dice nor white ones vanish on it


def to_srgb(image: Image.Image, factor: int = 1) -> Pixels:
    """A loaded image as (rows, columns, 3), reduced by a whole `factor`.

    Strips stay in the processor's cache and need no second full-size copy, and two threads halve
    the wait for a colour profile, which costs three times as much as decoding a JPEG.
    """
    width, height = image.size
    image_rgb = np.empty((-(-height // factor), -(-width // factor), 3), np.uint8)
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    profile = _profile_to_srgb(image.info.get("icc_profile"), mode)
    white = _white_level(image)

    def convert(top: int) -> None:
        strip = image.crop((0, top, width, min(top + _STRIP_ROWS * factor, height)))
        strip = _eight_bit(strip, mode, white)
        if factor > 1:
            strip = strip.reduce(factor)
        if profile is not None:
            strip = profile.apply(strip)
        elif mode != "RGB":
            strip = strip.convert("RGB")
        image_rgb[top // factor :][: strip.height] = np.asarray(strip)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(convert, range(0, height, _STRIP_ROWS * factor)))
    return image_rgb


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a greyscale mode that Pillow would clip, not scale, to eight bits."""
    if image.mode not in ("I", "F") and not image.mode.startswith("I;16"):
        return None
    peak = float(np.nanmax(np.asarray(image)))
    return next((level for level in (1, 255, 4095, 65535) if peak <= level), peak)


def _eight_bit(strip: Image.Image, mode: str, white: float | None) -> Image.Image:
    if white is not None:
        levels = np.nan_to_num(np.asarray(strip, np.float32)) * (255 / white)
        strip = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
    elif strip.has_transparency_data:
        backdrop = Image.new("RGBA", strip.size, (_BACKDROP, _BACKDROP, _BACKDROP, 255))
        strip = Image.alpha_composite(backdrop, strip.convert("RGBA"))
    return strip if strip.mode == mode else strip.convert(mode)


def _profile_to_srgb(icc: bytes | None, mode: str) -> "ImageCmsTransform | None":
    """None where the profile is absent, is sRGB already, is for greys, or is damaged."""
    if not icc:
        return None
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(
            io.BytesIO(icc), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return None
    if mode == "RGB":
        probe = np.array([list(itertools.product((0, 60, 130, 200, 255), repeat=3))], np.uint8)
        moved = np.asarray(transform.apply(Image.fromarray(probe)), np.int16) - probe
        if np.abs(moved).mean() < 0.5:
            return None
    return transform
