"""Opening a photo, as people really have them, into upright sRGB pixels."""

import io
import math
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageFile, ImageOps

from dicelens.errors import DicelensError
from dicelens.files import explain
from dicelens.vision.io.photo_files import FORMAT_NAMES, HEADER_BYTES, photo_format
from dicelens.vision.io.srgb import flattened, scale_transparency, to_srgb
from dicelens.vision.pixels import Pixels

MOST_PIXELS = 250_000_000
MOST_PIXELS_KEPT = 17_000_000
LONGEST_JPEG_SIDE = 65_500

_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations
_pillow_settings = threading.Lock()


class PhotoError(DicelensError):
    """A photo is missing, damaged, too large or not a photo at all."""


@dataclass(frozen=True, slots=True)
class Photo:
    """A decoded photo that is `width` by `height` pixels when upright.

    `image` is not yet turned by its EXIF `orientation`, or in sRGB: both cost far less
    once it is reduced.
    """

    image: Image.Image
    width: int
    height: int
    orientation: int

    def pixels(self, most_pixels: int = MOST_PIXELS_KEPT) -> Pixels:
        """Upright sRGB, (rows, columns, 3), reduced by a whole factor to about `most_pixels`."""
        image, factor = self.image, _reduction(self.image.size, most_pixels)
        if factor > 1 or self.orientation != 1:
            image = image.reduce(factor)  # a copy, at any factor
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                ImageOps.exif_transpose(image, in_place=True)  # it may trip on other tags after
        return to_srgb(image)


def open_photo(source: str | os.PathLike[str] | bytes) -> Pixels:
    """The pixels of `load_photo`, for callers that do not need its full size."""
    return load_photo(source).pixels()


def load_photo(source: str | os.PathLike[str] | bytes) -> Photo:
    """Open a path or a file's bytes. The content decides the format, never the extension."""
    name = "the photo" if isinstance(source, bytes) else os.fspath(source)
    try:
        with _open_file(source if isinstance(source, bytes) else Path(source)) as file:
            kind = _format_of(file)
            with _pillow_errors(kind):
                # Not Image.open, which imports five plugins and hides why a file was refused.
                opener, _ = Image.OPEN[kind]
                return _decode(opener(file, ""))
    except PhotoError as error:
        raise PhotoError(f"Cannot read {name}: {error}") from error.__cause__


def encode_jpeg(image_rgb: Pixels, quality: int = 90) -> bytes:
    """The picture as a JPEG file's bytes."""
    if max(image_rgb.shape) > LONGEST_JPEG_SIDE:
        raise PhotoError(
            f"A JPEG can be at most {LONGEST_JPEG_SIDE:,} pixels wide or tall, and this picture is "
            f"{image_rgb.shape[1]:,} by {image_rgb.shape[0]:,}. Crop the photo to its dice."
        )
    file = io.BytesIO()
    Image.fromarray(image_rgb).save(file, "JPEG", quality=quality)
    return file.getvalue()


def _decode(image: ImageFile.ImageFile) -> Photo:
    width, height = image.size
    if width * height > MOST_PIXELS:
        raise Image.DecompressionBombError
    if (factor := _reduction(image.size, MOST_PIXELS_KEPT)) > 1:
        halvings = math.ceil(math.log2(factor))  # a JPEG can be decoded straight to 1/2, 1/4 or 1/8
        image.draft(None, (max(1, width >> halvings), max(1, height >> halvings)))
    if image.format == "PNG":
        scale_transparency(image)
    image.load()
    if (orientation := _orientation(image)) in _ON_ITS_SIDE:
        width, height = height, width
    flat = flattened(image, _reduction(image.size, MOST_PIXELS_KEPT))
    return Photo(flat, width, height, orientation)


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
    if kind == "AVIF":
        import_module("PIL.AvifImagePlugin")
    elif kind == "HEIF":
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
def _pillow_errors(kind: str) -> Iterator[None]:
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
            if kind == "AVIF":  # whose errors do not tell damage from what the decoder lacks
                raise PhotoError(
                    f"Pillow cannot decode this AVIF ({error}). If other programs open it, save it "
                    "as a JPEG. If not, it may be truncated: copy it again."
                ) from error
            raise PhotoError(
                "the file is truncated or damaged. Copy it again, or save it again as a JPEG."
            ) from error
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _reduction(size: tuple[int, int], most_pixels: int) -> int:
    return max(1, math.ceil(math.sqrt(size[0] * size[1] / most_pixels)))


def _orientation(image: Image.Image) -> int:
    """Ask after loading: the TIFF and HEIF decoders turn the picture and then clear the tag."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged metadata is no reason to refuse whole pixels
        return 1
