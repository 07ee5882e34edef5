"""Drawing a ring, a number and a label on each die of a picture."""

import math
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image, ImageDraw

from dicelens.vision.draw.fonts import font_for
from dicelens.vision.draw.label_layout import Box, place_badges, place_labels, ring_radii
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot

_INK = (22, 25, 33)
_PAPER = (255, 255, 255)
_SURE = (94, 234, 212)
_DOUBTED = (255, 184, 48)
_LEAST_HEIGHT = 16  # of a label, in pixels: smaller text cannot be read
_MOST_LETTERS = 32
_SHIFT = 4  # OpenCV takes coordinates in sixteenths of a pixel
_SMOOTHING = 3  # labels are drawn this many times too large, then reduced


@dataclass(frozen=True, slots=True)
class Mark:
    """What to draw on one die. A `doubted` one gets a broken ring, and amber in place of teal."""

    spot: Spot
    badge: str
    label: str = ""
    doubted: bool = False


def draw_dice(image_rgb: Pixels, marks: Sequence[Mark]) -> Pixels:
    """A copy of the picture with every mark on it.

    Where the dice are too crowded for labels beside them, each keeps only its badge, and the labels
    go in a key added below the picture.
    """
    canvas = np.array(image_rgb, order="C")
    if not marks:
        return canvas
    rows, columns = canvas.shape[:2]
    edge = statistics.median(mark.spot.size for mark in marks)
    longest = max(rows, columns)
    largest = min(max(0.55 * edge, longest / 42), longest / 22)
    spots = [mark.spot for mark in marks]
    radii = ring_radii(spots)
    for mark, radius in zip(marks, radii, strict=True):
        _draw_ring(canvas, mark, radius, stroke=max(1, min(edge / 24, longest / 300)))
    for shrink in (1, 0.85, 0.7):
        height = max(_LEAST_HEIGHT, round(largest * shrink))
        tags = [_tag(mark, height) for mark in marks]
        boxes = place_labels(spots, [tag.width for tag in tags], height, (columns, rows))
        if boxes is not None:
            for mark, radius, box in zip(marks, radii, boxes, strict=True):
                _draw_leader(canvas, mark, radius, box)
            return _pasted(canvas, tags, [(box.left, box.top) for box in boxes])
    badge_height = max(_LEAST_HEIGHT, round(min(largest, 0.4 * edge)))
    return np.vstack([_with_badges(canvas, marks, radii, badge_height), _key(tags, columns)])


def _with_badges(
    canvas: Pixels, marks: Sequence[Mark], radii: Sequence[float], height: int
) -> Pixels:
    badges = [_tag(replace(mark, label=""), height) for mark in marks]
    widest = max(badge.width for badge in badges)
    boxes = place_badges([mark.spot for mark in marks], widest, (canvas.shape[1], canvas.shape[0]))
    for mark, radius, box in zip(marks, radii, boxes, strict=True):
        _draw_leader(canvas, mark, radius, box)
    corners = [
        (box.left + (widest - badge.width) / 2, box.top + (widest - height) / 2)
        for badge, box in zip(badges, boxes, strict=True)
    ]
    return _pasted(canvas, badges, corners)


def _key(tags: Sequence[Image.Image], width: int) -> Pixels:
    margin = tags[0].height // 3
    pitch_x, pitch_y = max(tag.width for tag in tags) + margin, tags[0].height + margin
    across = max(1, (width - margin) // pitch_x)
    panel = np.full((math.ceil(len(tags) / across) * pitch_y + margin, width, 3), _INK, np.uint8)
    corners = [
        (margin + index % across * pitch_x, margin + index // across * pitch_y)
        for index in range(len(tags))
    ]
    return _pasted(panel, tags, corners)


def _pasted(
    canvas: Pixels, tags: Sequence[Image.Image], corners_xy: Sequence[tuple[float, float]]
) -> Pixels:
    picture = Image.fromarray(canvas)
    for tag, (left, top) in zip(tags, corners_xy, strict=True):
        picture.paste(tag, (round(left), round(top)), tag)
    return np.array(picture)


def _draw_ring(canvas: Pixels, mark: Mark, radius: float, stroke: float) -> None:
    centre, axes = _fine(mark.spot.x, mark.spot.y), _fine(radius, radius)
    arcs = [(start, start + 18) for start in range(0, 360, 30)] if mark.doubted else [(0, 360)]
    for colour, width in ((_INK, round(1.5 * stroke) + 1), (_accent(mark), round(stroke))):
        for start, end in arcs:
            cv2.ellipse(canvas, centre, axes, 0, start, end, colour, width, cv2.LINE_AA, _SHIFT)


def _draw_leader(canvas: Pixels, mark: Mark, radius: float, box: Box) -> None:
    """A line from the ring to the nearest point of the label's middle line."""
    spot, inset = mark.spot, box.height / 2
    x, y = min(max(spot.x, box.left + inset), box.left + box.width - inset), box.top + inset
    along = radius / max(math.hypot(x - spot.x, y - spot.y), 1)
    start = _fine(spot.x + (x - spot.x) * along, spot.y + (y - spot.y) * along)
    width = max(2, round(box.height / 12))
    cv2.line(canvas, start, _fine(x, y), _accent(mark), width, cv2.LINE_AA, _SHIFT)


def _tag(mark: Mark, height: int) -> Image.Image:
    """An RGBA pill `height` pixels tall: the badge in a disc, then the label."""
    tall = height * _SMOOTHING
    label = _one_line(mark.label)
    badge_font = font_for(mark.badge, round(tall * (0.6 if len(mark.badge) < 2 else 0.52)))
    label_font = font_for(label, round(tall * 0.58))
    disc = max(tall, round(badge_font.getlength(mark.badge) + 0.25 * tall))
    wide = disc + (round(label_font.getlength(label) + 0.55 * tall) if label else 0)
    wide += -wide % _SMOOTHING
    tag = Image.new("RGBA", (wide, tall), (*_INK, 0))
    pen, rim = ImageDraw.Draw(tag), tall // 16
    pen.rounded_rectangle((0, 0, wide - 1, tall - 1), tall / 2, (*_INK, 235))
    pen.rounded_rectangle((rim, rim, disc - 1 - rim, tall - 1 - rim), tall / 2 - rim, _accent(mark))
    pen.text((disc / 2, tall / 2), mark.badge, _INK, badge_font, anchor="mm")
    pen.text((disc + 0.15 * tall, tall / 2), label, _PAPER, label_font, anchor="lm")
    return tag.reduce(_SMOOTHING)


def _one_line(label: str) -> str:
    """A long label loses its middle, since its end may be a die's value."""
    letters = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in label)
    line = " ".join(unicodedata.normalize("NFC", "".join(letters)).split())
    return line if len(line) <= _MOST_LETTERS else f"{line[: _MOST_LETTERS - 11]}...{line[-8:]}"


def _accent(mark: Mark) -> tuple[int, int, int]:
    return _DOUBTED if mark.doubted else _SURE


def _fine(x: float, y: float) -> tuple[int, int]:
    return round(x * (1 << _SHIFT)), round(y * (1 << _SHIFT))
