"""Draws sheets of dice with captions: a set's colours and faces, or the groups of a throw."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from dicelens.calibration.sets.report import Report, Swatch
from dicelens.vision.detect.close_up import crop_rgb
from dicelens.vision.draw.fonts import font_for
from dicelens.vision.pixels import Pixels

# Lines of text, each with its size and its colour.
Captions = list[tuple[str, int, str]]

_ACROSS = 3
_WIDTH, _HEIGHT, _MARGIN, _EDGE = 420, 130, 20, 96
_PAPER, _INK, _FAINT, _WARNING = "#f4f2ee", "#1d1d1f", "#5f5f66", "#b3261e"
# Pillow does not smooth shapes, so they are drawn this much larger and reduced.
_FINE = 3


def draw_swatches(report: Report) -> Pixels:
    """A set's sheet, as (rows, columns, 3) RGB."""
    tiles = [(_die(swatch), _captions(report, swatch)) for swatch in report.colours]
    tiles += [(_close_up(f.crop), _titled(str(f), _examples(f.examples))) for f in report.faces]
    return np.array(_sheet(report.set_name, tiles))


def with_close_ups(picture_rgb: Pixels, groups: Sequence[tuple[bytes, str, str]]) -> Pixels:
    """A picture above a sheet of its groups, each given as a die's crop, a title and a remark."""
    tiles = [(_close_up(crop), _titled(title, remark)) for crop, title, remark in groups if crop]
    if not tiles:
        return picture_rgb
    sheet, picture = _sheet("Groups", tiles), Image.fromarray(picture_rgb)
    if picture.width > sheet.width:
        sheet = sheet.resize((picture.width, sheet.height * picture.width // sheet.width))
    both = Image.new("RGB", (sheet.width, picture.height + sheet.height), _PAPER)
    both.paste(picture, ((sheet.width - picture.width) // 2, 0))
    both.paste(sheet, (0, picture.height))
    return np.array(both)


def _sheet(title: str, tiles: Sequence[tuple[Image.Image, Captions]]) -> Image.Image:
    down = math.ceil(len(tiles) / _ACROSS)
    size = _ACROSS * _WIDTH + _MARGIN, down * _HEIGHT + 3 * _MARGIN + 10
    sheet = Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(sheet)
    _write(pen, (_MARGIN, _MARGIN), title, 26, _INK, sheet.width - 2 * _MARGIN)
    for index, (picture, captions) in enumerate(tiles):
        left = _MARGIN + index % _ACROSS * _WIDTH
        top = 3 * _MARGIN + 10 + index // _ACROSS * _HEIGHT
        sheet.paste(picture, (left, top))
        for row, (text, height, ink) in enumerate(captions):
            place = left + _EDGE + 14, top + 2 + row * 22 + (8 if row else 0)
            _write(pen, place, text, height, ink, _WIDTH - _EDGE - 28)
    return sheet


def _close_up(crop: bytes) -> Image.Image:
    return Image.fromarray(crop_rgb(crop)).resize((_EDGE, _EDGE), Image.Resampling.LANCZOS)


def _titled(title: str, remark: str) -> Captions:
    return [(title, 20, _INK), (remark, 14, _FAINT)]


def _examples(count: int) -> str:
    return f"{count} example{'s' * (count != 1)}"


def _captions(report: Report, swatch: Swatch) -> Captions:
    bound = f", bound to {swatch.bound_to}" if swatch.bound_to else ""
    captions = _titled(swatch.name, _examples(swatch.examples) + bound)
    if nearest := report.most_like(swatch.name):
        other, pair = nearest
        captions.append((f"{pair.percent} apart from {other}", 14, _FAINT))
        if pair.too_close:
            captions.append(("too close", 14, _WARNING))
    return captions


def _die(swatch: Swatch) -> Image.Image:
    side = _EDGE * _FINE
    die = Image.new("RGB", (side, side), _PAPER)
    pen = ImageDraw.Draw(die)
    pen.rounded_rectangle((0, 0, side - 1, side - 1), side // 6, swatch.body, _FAINT, _FINE)
    for share in (0.26, 0.5, 0.74):
        pen.circle((side * share, side * (1 - share)), side * 0.095, swatch.pips)
    return die.reduce(_FINE)


def _write(
    pen: ImageDraw.ImageDraw, xy: tuple[int, int], text: str, size: int, ink: str, room: int
) -> None:
    font = font_for(text, size)
    while font.getlength(text) > room:
        text = text.removesuffix("...")[:-1] + "..."
    pen.text(xy, text, ink, font)
