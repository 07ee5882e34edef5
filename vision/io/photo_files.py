"""Which files are photos: by their first bytes, and among a folder's or a wildcard's files."""

import glob
import os
import re
from pathlib import Path

from dicelens.errors import DicelensError
from dicelens.files import explain

FORMAT_NAMES = "JPEG, PNG, WebP, AVIF, HEIC, BMP, GIF or TIFF"
HEADER_BYTES = 64

# Pillow's name for each format. AVIF comes first, since it shares the brand `mif1` with HEIF.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(....)*avi[fs]",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    "BMP": rb"BM.{13}\0\0\0",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
}
_PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jfif|mpo|png|webp|avif|hei[cf]|hif|bmp|gif|tiff?)", re.I)


class NoPhotosError(DicelensError):
    """A folder or a wildcard stands for no photo."""


def photo_format(header: bytes) -> str | None:
    """Pillow's name for the format of a file that starts so, or None if we do not read it."""
    return next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, header, re.S)), None)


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
