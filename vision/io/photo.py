"""Opening a photo, as people really have them, into upright sRGB pixels."""

import io
import math
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

import cv2
from PIL import ExifTags, Image

from dicelens.errors import DicelensError
from dicelens.files import explain
from dicelens.vision.io.photo_files import FORMAT_NAMES, HEADER_BYTES, photo_format
from dicelens.vision.io.srgb import to_srgb
from dicelens.vision.pixels import Pixels

MOST_PIXELS = 250_000_000
MOST_PIXELS_KEPT = 17_000_000

# For each EXIF orientation: whether to mirror left to right, then how to turn.
_UPRIGHT = {
    2: (True, None),
    3: (False, cv2.ROTATE_180),
    4: (True, cv2.ROTATE_180),
    5: (True, cv2.ROTATE_90_COUNTERCLOCKWISE),
    6: (False, cv2.ROTATE_90_CLOCKWISE),
    7: (True, cv2.ROTATE_90_CLOCKWISE),
    8: (False, cv2.ROTATE_90_COUNTERCLOCKWISE),
}
_pillow_settings = threading.Lock()


class PhotoError(DicelensError):
    """A photo is missing, damaged, too large or not a photo at all."""


@dataclass(frozen=True, slots=True)
class Photo:
    """An upright photo of `width` by `height` pixels.

    `image_rgb` is (rows, columns, 3) sRGB. Past `MOST_PIXELS_KEPT` it is reduced by a whole factor.
    """

    image_rgb: Pixels
    width: int
    height: int


def open_photo(source: str | os.PathLike[str] | bytes) -> Pixels:
    """The pixels of `load_photo`, for callers that do not need the full size."""
    return load_photo(source).image_rgb


def load_photo(source: str | os.PathLike[str] | bytes) -> Photo:
    """Open a path or a file's bytes. The content decides the format, never the extension."""
    name = "the photo" if isinstance(source, bytes) else os.fspath(source)
    try:
        return _decode(source if isinstance(source, bytes) else Path(source))
    except PhotoError as error:
        raise PhotoError(f"Cannot read {name}: {error}") from error.__cause__


def encode_jpeg(image_rgb: Pixels, quality: int = 90) -> bytes:
    """The picture as a JPEG file's bytes."""
    file = io.BytesIO()
    Image.fromarray(image_rgb).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _decode(source: Path | bytes) -> Photo:
    with _open_file(source) as file:
        kind = _format_of(file)
        with _pillow_errors(), Image.open(file, formats=[kind]) as image:
            width, height = image.size
            if width * height > MOST_PIXELS:
                raise Image.DecompressionBombError
            factor = _reduction(width, height)
            if factor > 1:  # a JPEG can be decoded straight to a half, a quarter or an eighth
                halvings = math.ceil(math.log2(factor))
                image.draft(None, (max(1, width >> halvings), max(1, height >> halvings)))
            image.load()
            mirrored, turn = _UPRIGHT.get(_orientation(image), (False, None))
            image_rgb = to_srgb(image, _reduction(*image.size))
    if mirrored:
        image_rgb = cast(Pixels, cv2.flip(image_rgb, 1))
    if turn is not None:
        image_rgb = cast(Pixels, cv2.rotate(image_rgb, turn))
    if turn in (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE):
        width, height = height, width
    return Photo(image_rgb, width, height)


def _open_file(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    try:
        if source.is_dir():  # Windows would call this a denied permission
            raise PhotoError("it is a folder. Give the name of one photo.")
        file = source.open("rb")
        if file.seekable():
            return file
        with file:
            return io.BytesIO(file.read())
    except OSError as error:
        raise PhotoError(explain(error)) from error
    except ValueError as error:
        raise PhotoError("no file can have that name. Check its spelling.") from error


def _format_of(file: BinaryIO) -> str:
    header = file.read(HEADER_BYTES)
    file.seek(0)
    if not header:
        raise PhotoError("the file is empty. Copy or download it again.")
    kind = photo_format(header)
    if kind is None:
        raise PhotoError(f"it is not a photo. Give a {FORMAT_NAMES} file.")
    if kind == "HEIF":
        try:
            import pillow_heif
        except ImportError:
            raise PhotoError(
                "a HEIC photo needs the heic extra. "
                f'Install it with: {_quoted(sys.executable)} -m pip install "dicelens[heic]"'
            ) from None
        pillow_heif.register_heif_opener(thumbnails=False)
    return kind


def _quoted(path: str) -> str:
    return f'"{path}"' if " " in path else path


@contextmanager
def _pillow_errors() -> Iterator[None]:
    """Put our size limit in place of Pillow's, which is global, and its errors in our words."""
    with _pillow_settings, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of sizes that we check, and of damaged metadata
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MOST_PIXELS
        try:
            yield
        except Image.DecompressionBombError:
            raise PhotoError(
                f"it has over {MOST_PIXELS // 10**6} megapixels. Save a smaller copy and read that."
            ) from None
        except MemoryError:
            raise PhotoError("it does not fit in memory. Read a smaller copy.") from None
        except Exception as error:  # each decoder reports damage with exceptions of its own choice
            raise PhotoError(
                "the file is truncated or damaged. Copy it again, or save it again as a JPEG."
            ) from error
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _reduction(width: int, height: int) -> int:
    return max(1, math.ceil(math.sqrt(width * height / MOST_PIXELS_KEPT)))


def _orientation(image: Image.Image) -> int:
    """Ask after loading: the TIFF and HEIF decoders turn the picture and then clear the tag."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata is no reason to refuse whole pixels
        return 1
