"""Draws a set's colours as a sheet of dice, each with its name and its nearest neighbour."""

import math

import numpy as np
from PIL import Image, ImageDraw

from dicelens.calibration.sets.report import Report, Swatch
from dicelens.vision.draw.fonts import font_for
from dicelens.vision.pixels import Pixels

_ACROSS = 3
_WIDTH, _HEIGHT, _MARGIN, _EDGE = 420, 130, 20, 96
_PAPER, _INK, _FAINT, _WARNING = "#f4f2ee", "#1d1d1f", "#5f5f66", "#b3261e"
# Pillow does not smooth shapes, so they are drawn this much larger and reduced.
_FINE = 3


def draw_swatches(report: Report) -> Pixels:
    """The sheet, as (rows, columns, 3) RGB."""
    across = min(_ACROSS, len(report.colours))
    down = math.ceil(len(report.colours) / across)
    sheet = Image.new("RGB", (across * _WIDTH + _MARGIN, down * _HEIGHT + 3 * _MARGIN + 10), _PAPER)
    pen = ImageDraw.Draw(sheet)
    _write(pen, (_MARGIN, _MARGIN), report.set_name, 26, _INK, sheet.width - 2 * _MARGIN)
    for index, swatch in enumerate(report.colours):
        left = _MARGIN + index % across * _WIDTH
        top = 3 * _MARGIN + 10 + index // across * _HEIGHT
        sheet.paste(_die(swatch), (left, top))
        for row, (text, size, ink) in enumerate(_captions(report, swatch)):
            place = left + _EDGE + 14, top + 2 + row * 22 + (8 if row else 0)
            _write(pen, place, text, size, ink, _WIDTH - _EDGE - 28)
    return np.array(sheet)


def _captions(report: Report, swatch: Swatch) -> list[tuple[str, int, str]]:
    examples = f"{swatch.examples} example{'s' * (swatch.examples != 1)}"
    bound = f", bound to {swatch.bound_to}" if swatch.bound_to else ""
    captions = [(swatch.name, 20, _INK), (examples + bound, 14, _FAINT)]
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
