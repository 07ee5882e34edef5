"""Measures the colours of each die and of its surroundings, as the camera recorded them.

An appearance is `MEASURES` laid end to end, each as sRGB from 0 to 255. Nothing in it is learned
or corrected for the light, so the appearances kept in a dice set outlive any retraining.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dicelens.vision.detect.face import Face
from dicelens.vision.detect.measures import MEASURES
from dicelens.vision.pixels import Floats, Pixels

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_RED_GREEN = np.array([1, -1, 0], np.float32)
_YELLOW_BLUE = np.array([0.5, 0.5, -1], np.float32)
_ONES = np.ones(3, np.float32)
_PICTURE_SAMPLES = 1200
_MASK_SIDE = 32
_CORNERS = np.array([[0], [1], [2 * _MASK_SIDE], [2 * _MASK_SIDE + 1]])  # Of a cell, in pixels.


def describe(image_rgb: Pixels, faces: Sequence[Face]) -> list[tuple[float, ...]]:
    """One appearance for each face. Pass all of a picture's dice: each is context for the rest."""
    if not faces:
        return []
    found = _of_dice(faces)
    found |= _of_picture(image_rgb, found)
    table = np.empty((len(faces), len(MEASURES), 3))
    for column, name in enumerate(MEASURES):
        table[:, column] = found[name]
    return [tuple(row) for row in table.reshape(len(faces), -1).round(1).tolist()]


def _of_dice(faces: Sequence[Face]) -> dict[str, Floats]:
    # All crops are stacked into one tall picture, so that each step is one call for all dice.
    count = len(faces)
    crops = np.concatenate([face.crop_rgb for face in faces])
    small = cv2.resize(crops, (_MASK_SIDE, _MASK_SIDE * count), interpolation=cv2.INTER_AREA)
    cells = np.asarray(small, np.uint8).reshape(count, -1, 3)
    top = np.concatenate([face.top for face in faces])
    pips = np.concatenate([face.pips for face in faces])
    die = np.concatenate([face.die for face in faces])
    near = np.ones((3, 3), np.uint8)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))

    clear = cv2.erode(die, near) * (1 - cv2.dilate(pips, cross)) ** 2
    face, of_face, _ = _surest(cells, (top**2 * (clear + 0.02)).reshape(count, -1), 160)
    sides = (clear * (1 - top) ** 2).reshape(count, -1)
    side, of_side, _ = _surest(cells[:, ::3], sides[:, ::3], 80)
    colours = np.hstack([face, side])
    luma = colours @ _LUMA
    on_top, weights = np.hstack([of_face, 0 * of_side]), np.hstack([of_face, 2 * of_side])
    (rough,) = _bands(face, of_face, face @ _LUMA, (0.25, 0.6))
    (glint,) = _bands(colours, weights, luma, (0.97, 1.0))
    ink = _of_pips(crops, cells, pips.reshape(count, -1), rough)
    # The masks miss a pip's blurred rim and the pips on the sides, so these go by their colour.
    towards = (ink - rough)[..., None]
    inked = (colours - rough[:, None]) @ towards / (towards.mT @ towards + 1)
    bare = np.clip(1.8 - 5 * inked[..., 0], 0.01, 1)
    on_top, weights = on_top * bare, weights * bare
    # Glare only ever adds light, so the body is taken from below the middle.
    dark, body, light = _bands(colours, on_top, luma, (0.03, 0.2, 0.25, 0.55, 0.6, 0.85))
    (all_over,) = _bands(colours, weights, luma, (0.15, 0.6))
    brightness = colours @ _ONES + 90
    ends = (0.02, 0.15, 0.85, 0.98)
    greenest, reddest = _bands(colours, weights, colours @ _RED_GREEN / brightness, ends)
    bluest, yellowest = _bands(colours, weights, colours @ _YELLOW_BLUE / brightness, ends)

    # Black lies beyond the picture's edge, and the table's darker part is the die's own shadow.
    around = (1 - cv2.dilate(die, near)).reshape(count, -1)[:, ::7]
    colours = cells[:, ::7].astype(np.float32)
    luma = colours @ _LUMA
    (table,) = _bands(colours, around * (luma > 0), luma, (0.5, 0.8))

    return {
        "body": body,
        "body_dark": dark,
        "body_light": light,
        "all_over": all_over,
        "reddest": reddest,
        "greenest": greenest,
        "yellowest": yellowest,
        "bluest": bluest,
        "pips": ink,
        "glint": glint,
        "table": table,
    }


def _of_pips(crops: Pixels, cells: Pixels, pips: Floats, body: Floats) -> Floats:
    """A pip is few cells wide, so it is read from the crop's own pixels, four to a cell."""
    _, weights, chosen = _surest(cells, pips**3, 24)
    first = 4 * chosen - 2 * (chosen % _MASK_SIDE)
    pixels = (first[:, None] + _CORNERS).reshape(len(pips), -1)
    colours = crops.reshape(-1, 3).take(pixels, axis=0).astype(np.float32)
    # Pixels most like the body are the pip's blurred rim, and the least like it may be glare.
    unlike = np.square(colours - body[:, None]) @ _ONES
    return _bands(colours, np.tile(weights, 4), unlike, (0.45, 0.8))[0]


def _of_picture(image_rgb: Pixels, dice: dict[str, Floats]) -> dict[str, Floats]:
    height, width = image_rgb.shape[:2]
    step = max(1, round((height * width / _PICTURE_SAMPLES) ** 0.5))
    start = min(step, height, width) // 2
    colours = image_rgb[start::step, start::step].reshape(1, -1, 3).astype(np.float32)
    luma = colours @ _LUMA
    dark, middle, bright = _bands(colours, luma > 0, luma, (0.02, 0.15, 0.25, 0.75, 0.95, 0.995))

    # Most dice have a white part, body or pips, and it shows the colour of the light.
    parts = np.concatenate([dice["body"], dice["pips"]])
    whiteness = parts.min(axis=1) + parts @ _LUMA
    everything = np.concatenate([colours[0], parts])
    return {
        "dice_white": parts[whiteness >= 0.88 * whiteness.max()].mean(axis=0),
        "dice_mean": dice["body"].mean(axis=0),
        "picture_dark": dark,
        "picture_middle": middle,
        "picture_bright": bright,
        "picture_vivid": everything[_chroma(everything).argmax()],
    }


def _chroma(colours: Floats) -> Floats:
    red, green, blue = colours[..., 0], colours[..., 1], colours[..., 2]
    return np.asarray(np.abs(red - green) + np.abs(green - blue) + np.abs(blue - red))


def _surest(cells: Pixels, mask: Floats, count: int) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Each die's `count` cells of highest mask: their colours, their weights and their places.

    A place counts on through all the dice's cells.
    """
    chosen = np.argpartition(mask, -count, axis=1)[:, -count:] + _starts(mask)
    return cells.reshape(-1, 3).take(chosen, axis=0).astype(np.float32), mask.take(chosen), chosen


def _starts(rows: NDArray[Any]) -> NDArray[np.intp]:
    """Where each row starts in the flat array. Flat indices are several times the faster."""
    return np.arange(0, rows.size, rows.shape[1])[:, None]


def _bands(
    colours: Floats, weights: NDArray[Any], key: Floats, edges: tuple[float, ...]
) -> list[Floats]:
    """Mean colours, (dice, 3) each, between successive pairs of weighted quantiles of `key`.

    `colours` is (dice, samples, 3). Where all weights are zero, the samples count alike.
    """
    order = key.argsort(axis=1) + _starts(key)
    share = weights.take(order) + np.float32(1e-6)
    upto = share.cumsum(axis=1)[:, None]
    low, high = np.array(edges, np.float32).reshape(-1, 2).T[:, None, :, None] * upto[..., -1:]
    inside = np.maximum(np.minimum(upto, high) - np.maximum(upto - share[:, None], low), 0)
    means = inside @ colours.reshape(-1, 3).take(order, axis=0) / (high - low)
    return list(means.transpose(1, 0, 2))
