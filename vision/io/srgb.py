"""From any of Pillow's pixel formats and colour profiles to 8-bit sRGB."""

import io
import itertools
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageFile

from dicelens.vision.pixels import Pixels

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

_STRIP_ROWS = 64
_BACKDROP = 128  # behind transparent pixels; neither black dice nor white ones vanish on it


def scale_transparency(png: ImageFile.ImageFile) -> None:
    """Before loading: Pillow brings a PNG's levels to eight bits, but not its transparent one."""
    clear: Any = png.info.get("transparency")
    packing = png.tile[0].args if clear is not None and png.tile else None
    if brightest := {"1": 1, "L;2": 3, "L;4": 15}.get(str(packing)):
        png.info["transparency"] = clear * (255 // brightest) if clear <= brightest else clear
    elif packing == "RGB;16B":
        png.info["transparency"] = tuple(level >> 8 for level in clear)


def flattened(image: Image.Image, factor: int) -> Image.Image:
    """A loaded image as opaque 8-bit RGB or CMYK with its own metadata, reduced by `factor`."""
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    if image.mode == mode and not image.has_transparency_data:
        return image.reduce(factor) if factor > 1 else image
    width, height = image.size
    flat = Image.new(mode, (-(-width // factor), -(-height // factor)))
    flat.info = {key: value for key, value in image.info.items() if key != "transparency"}
    white = _white_level(image)
    for top in range(0, height, _STRIP_ROWS * factor):  # strips need no second full-size copy
        strip = image.crop((0, top, width, min(top + _STRIP_ROWS * factor, height)))
        flat.paste(_opaque(strip, white).reduce(factor), (0, top // factor))
    return flat


def to_srgb(image: Image.Image) -> Pixels:
    """A `flattened` image as (rows, columns, 3).

    Strips stay in the processor's cache, and two threads halve the wait for a colour profile,
    which costs several times as much as decoding a JPEG.
    """
    width, height = image.size
    image_rgb = np.empty((height, width, 3), np.uint8)
    profile = _profile_to_srgb(image.info.get("icc_profile"), image.mode)

    def convert(top: int) -> None:
        strip = image.crop((0, top, width, min(top + _STRIP_ROWS, height)))
        if profile is not None:
            strip = profile.apply(strip)
        elif strip.mode != "RGB":
            strip = strip.convert("RGB")
        image_rgb[top:][: strip.height] = np.asarray(strip)

    tops = range(0, height, _STRIP_ROWS)
    if profile is None:
        for top in tops:
            convert(top)
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(2) as threads:
            list(threads.map(convert, tops))
    return image_rgb


def _white_level(image: Image.Image) -> float | None:
    """The value of white in a greyscale mode that Pillow would clip, not scale, to eight bits."""
    if image.mode not in ("I", "F") and not image.mode.startswith("I;16"):
        return None
    levels = np.asarray(image)
    # As a float: NumPy 2.0 crashes comparing big-endian levels with an integer out of range.
    opaque = levels != float(image.info.get("transparency", np.nan))
    peak = float(np.nanmax(levels, initial=0, where=opaque))
    return next((level for level in (1, 255, 4095, 65535) if peak <= level), peak)


def _opaque(strip: Image.Image, white: float | None) -> Image.Image:
    if white is not None:
        stored = np.nan_to_num(np.asarray(strip, np.float32))
        levels = (stored * (255 / white)).round().clip(0, 255).astype(np.uint8)
        levels[stored == strip.info.get("transparency", np.nan)] = _BACKDROP
        strip = Image.fromarray(levels)
    elif strip.has_transparency_data:
        backdrop = Image.new("RGBA", strip.size, (_BACKDROP, _BACKDROP, _BACKDROP, 255))
        strip = Image.alpha_composite(backdrop, strip.convert("RGBA"))
    return strip.convert("RGB")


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
