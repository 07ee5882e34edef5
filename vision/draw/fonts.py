"""Finding an installed font that can write a label, whatever its script."""

import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Parts of file names, best first: each platform's bold sans, then its widest-reaching fonts.
_PREFERRED = (
    *("dejavusans-bold.", "segoeuib.", "arial bold.", "notosans-bold.", "liberationsans-bold."),
    *("notosanscjk", "msyh", "malgun", "nirmala", "arial unicode", "hiragino", "sans"),
)
_NEVER_ASSIGNED = "\U0010ffff"


def font_for(text: str, size: int) -> Font:
    """The first font that has every character of `text`, or else the one that has the most.

    With no font installed this is Pillow's own, which writes little beyond ASCII.
    """
    return _load(_best_file(frozenset(text) - {" "}), size)


@lru_cache(maxsize=256)
def _best_file(letters: frozenset[str]) -> Path | None:
    best, most = None, -1
    for path in _candidates():
        try:
            font = _load(path, 16)
            missing = _shape(font, _NEVER_ASSIGNED)
            known = sum(_shape(font, letter) != missing for letter in letters)
        except OSError:  # unreadable, or a bitmap font without this size
            continue
        if known == len(letters):
            return path
        if known > most:
            best, most = path, known
    return best


def _candidates() -> Iterator[Path | None]:
    preferred, rest = _installed()
    yield from preferred
    yield None
    yield from rest


@cache
def _installed() -> tuple[list[Path], list[Path]]:
    """The font files that `_PREFERRED` names, in its order, and all the others."""
    files = sorted(
        Path(folder, name)
        for root in _font_folders()
        for folder, _, names in os.walk(os.path.expandvars(os.path.expanduser(root)))  # noqa: PTH111
        for name in names
        if name.lower().endswith((".ttf", ".ttc", ".otf"))
    )
    preferred = {path: None for part in _PREFERRED for path in files if part in path.name.lower()}
    return list(preferred), [path for path in files if path not in preferred]


def _font_folders() -> tuple[str, ...]:
    return {
        "win32": ("%WINDIR%/Fonts", "%LOCALAPPDATA%/Microsoft/Windows/Fonts"),
        "darwin": ("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    }.get(
        sys.platform,
        ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    )


@lru_cache(maxsize=32)
def _load(path: Path | None, size: int) -> Font:
    return ImageFont.load_default(size) if path is None else ImageFont.FreeTypeFont(path, size)


def _shape(font: Font, letter: str) -> bytes:
    return bytes(font.getmask(letter))
