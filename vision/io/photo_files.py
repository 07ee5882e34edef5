"""Which files are photos: by their first bytes, and among a folder's or a wildcard's files."""

import glob
import os
import re
from importlib import import_module
from pathlib import Path

from dicelens.errors import DicelensError
from dicelens.files import explain

FORMAT_NAMES = "JPEG, PNG, WebP, AVIF, HEIC, BMP, GIF or TIFF"
HEADER_BYTES = 64

# The formats that Pillow tells from their first bytes, by the names of its plugins.
_PLUGINS = ("Jpeg", "Png", "WebP", "Gif", "Bmp", "Tiff")
# These two share a container, and Pillow knows HEIF only with the extra. The brands tell.
_BRANDS = {"AVIF": rb"(....)*avi[fs]", "HEIF": rb"hei[cxms]|hev[cxms]|mif1|msf1"}
_PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jfif|mpo|png|webp|avif|hei[cf]|hif|bmp|gif|tiff?)", re.I)


class NoPhotosError(DicelensError):
    """A folder or a wildcard stands for no photo."""


def photo_format(header: bytes) -> str | None:
    """Pillow's name for the format of a file that starts so, or None if we do not read it."""
    from PIL import Image

    for kind, brands in _BRANDS.items():
        if header[4:8] == b"ftyp" and re.match(brands, header[8:], re.S):
            return kind
    for plugin in _PLUGINS:  # one at a time: importing them all would slow every start
        import_module(f"PIL.{plugin}ImagePlugin")
        _, accepts = Image.OPEN[kind := plugin.upper()]
        if accepts and accepts(header):
            # Text may begin "BM" too, but holds no zero byte.
            return None if kind == "BMP" and 0 not in header else kind
    return None


def find_photos(typed: str) -> list[str]:
    """The photos that one argument stands for: a folder's, a wildcard's, or the file itself.

    A folder is not searched deeper. A plain name comes back whether or not it exists.
    Windows' shells expand neither wildcards nor `~`, so both are expanded here.
    """
    name = typed if os.path.lexists(typed) else os.path.expanduser(typed)  # noqa: PTH111
    try:
        if not os.path.lexists(name) and re.search(r"[*?[]", name):
            return _matching(name)
        return _in_folder(Path(name)) if name and Path(name).is_dir() else [name]
    except OSError as error:
        raise NoPhotosError(f"Cannot read {typed}: {explain(error)}") from error


def _in_folder(folder: Path) -> list[str]:
    photos = sorted(str(path) for path in folder.iterdir() if _is_photo(path))
    if not photos:
        raise NoPhotosError(
            f"There is no photo in {folder}. Give a folder of {FORMAT_NAMES} files."
        )
    return photos


def _matching(pattern: str) -> list[str]:
    # Brackets are more often part of a folder's name than a class of characters.
    for attempt in (pattern.replace("[", "[[]"), pattern):
        matches = sorted(glob.glob(attempt, recursive=True))  # noqa: PTH207
        if photos := [match for match in matches if _is_photo(Path(match))]:
            return photos
    raise NoPhotosError(f"No photo matches {pattern}. Check the folder and the pattern.")


def _is_photo(path: Path) -> bool:
    """A damaged file with a photo's extension counts, so that its error is heard."""
    if path.name.startswith(".") or not path.is_file():
        return False
    if _PHOTO_SUFFIX.fullmatch(path.suffix):
        return True
    try:
        with path.open("rb") as file:
            # Cameras' raw files start as TIFF does, and would yield only their thumbnails.
            return photo_format(file.read(HEADER_BYTES)) not in (None, "TIFF")
    except OSError:
        return False
