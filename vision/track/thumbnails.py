"""Small copies of frames, and the ways in which two of them can differ."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from dicelens.vision.pixels import Pixels

# About 256x144, where the smallest die that can be read in 720p is still four pixels wide.
AREA = 256 * 144
FAINT, PLAIN = 1, 2
NEIGHBOURS = np.ones((3, 3), np.uint8)
# The least change worth noticing: a share of the brightness, within these levels.
CONTRAST, FEWEST_LEVELS, MOST_LEVELS = 0.12, 6.0, 14.0
ABOVE_NOISE = 4
# Against a settled picture, which may be old, a change must be this much greater.
SETTLED_MARGIN = 1.3
# What changes evenly over a window this wide is the light.
LIGHT_WINDOW = 25
# No shadow turns a colour by this share of its brightness, or brightens it by this factor.
OFF_HUE, BRIGHTER = 0.09, 1.15


def thumbnail(image_bgr: Pixels) -> Pixels:
    """The picture at a fixed area, whatever its shape."""
    height, width = image_bgr.shape[:2]
    scale = math.sqrt(AREA / (height * width))
    size = (max(round(width * scale), 8), max(round(height * scale), 8))
    # Averaging a sample of the pixels calms noise at a fraction of the cost of averaging them all.
    double = cv2.resize(image_bgr, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(double, size, interpolation=cv2.INTER_AREA), np.uint8)


def glimpse(image_bgr: Pixels) -> Pixels:
    """Every few pixels as they are, so close together that a die cannot lie between them."""
    scale = math.sqrt(AREA / 4 / (image_bgr.shape[0] * image_bgr.shape[1]))
    size = [max(round(side * scale), 1) for side in image_bgr.shape[1::-1]]
    return np.asarray(cv2.resize(image_bgr, size, interpolation=cv2.INTER_NEAREST), np.uint8)


def hardly_differ(one: Pixels, other: Pixels) -> bool:
    """Whether no pixel has changed by enough to notice."""
    return cv2.norm(one, other, cv2.NORM_INF) <= least_change(one)


def brightness(thumb: Pixels) -> float:
    """The mean of the brightest channel, 0 to 255."""
    return float(max(cv2.mean(thumb)))


def least_change(thumb: Pixels) -> float:
    """The smallest difference in levels that is worth noticing. A dim picture has less contrast."""
    return min(max(CONTRAST * brightness(thumb), FEWEST_LEVELS), MOST_LEVELS)


def strongest(channels: Pixels) -> Pixels:
    """Each pixel's largest channel: red on green may differ in nothing but hue."""
    blue, green, red = cv2.split(channels)
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)


def edges(thumb: Pixels) -> Pixels:
    """(height, width): the range of levels about each pixel."""
    return strongest(np.asarray(cv2.morphologyEx(thumb, cv2.MORPH_GRADIENT, NEIGHBOURS)))


def moving(now: Pixels, before: Pixels, *, slack: float) -> Pixels:
    """What moved, blind to noise, flicker, soft shadows and changes of exposure.

    Each pixel is 0, `FAINT` or `PLAIN`. `slack` is the share of an edge's contrast that it may
    change by, which is about the jitter in pixels.
    """
    least = least_change(now)
    raw = strongest(np.asarray(cv2.absdiff(now, before)))
    mask = np.zeros_like(raw)
    # Under a fixed camera only a small part differs at all, and only that is worth the work.
    left, top, width, height = cv2.boundingRect(np.asarray(raw > least * 3 // 4, np.uint8))
    if width:
        reach = LIGHT_WINDOW // 2
        rows = slice(max(top - reach, 0), top + height + reach)
        box = rows, slice(max(left - reach, 0), left + width + reach)
        mask[box] = _moving(now[box], before[box], slack, least, raw.size)
    return mask


def _moving(now: Pixels, before: Pixels, slack: float, least: float, whole: int) -> Pixels:
    """The same for a part of a thumbnail of `whole` pixels, outside which nothing differs."""
    window = (LIGHT_WINDOW, LIGHT_WINDOW)
    light_now, light_before = cv2.blur(now, window), cv2.blur(before, window)
    gain = cv2.divide(cv2.max(light_now, 1), cv2.max(light_before, 1), dtype=cv2.CV_32F)
    relit = np.asarray(cv2.multiply(before, gain, dtype=cv2.CV_8U), np.uint8)
    difference = strongest(np.asarray(cv2.absdiff(now, relit)))
    if difference.max() <= least:
        return np.zeros_like(difference)
    noise = float(_middle(difference[::4, ::4].ravel())) if difference.size > whole / 2 else 0.0
    floor = max(least, ABOVE_NOISE * noise)
    old_edges = edges(relit)
    beyond_edges = cv2.addWeighted(difference, 1.0, old_edges, -slack, 0.0)
    new_edges = edges(now)
    sharp = cv2.max(old_edges, new_edges) > least
    mask = ((beyond_edges > floor) & sharp).astype(np.uint8)
    mask &= cv2.boxFilter(mask, -1, (3, 3), normalize=False) >= 3
    return np.asarray(mask + (mask & (cv2.min(beyond_edges, new_edges) > 2 * floor)), np.uint8)


def relight(before: Pixels, now: Pixels) -> Pixels:
    """`before` under the exposure and white balance that most of `now` has."""
    ratios = (now[::6, ::6] + np.float32(1)) / (before[::6, ::6] + np.float32(1))
    gains = _middle(ratios.reshape(-1, 3))
    return np.asarray(cv2.transform(before, np.diag(gains)), np.uint8)


def unlike(now: Pixels, before: Pixels) -> Pixels:
    """A 0/1 mask of what differs, shadows included, allowing each edge to be a pixel off."""
    brighter = cv2.subtract(now, cv2.dilate(before, NEIGHBOURS))
    darker = cv2.subtract(cv2.erode(before, NEIGHBOURS), now)
    difference = strongest(np.asarray(cv2.max(brighter, darker)))
    return (difference > SETTLED_MARGIN * least_change(now)).astype(np.uint8)


def recoloured(now: Pixels, before: Pixels) -> Pixels:
    """A 0/1 mask of what no shadow explains: it is brighter, or of another hue."""
    new, old = (cv2.split(cv2.blur(each, (3, 3))) for each in (now, before))
    new_planes, old_planes = (np.array(each, np.float32) + 1 for each in (new, old))
    gain = (new_planes * old_planes).sum(axis=0) / (old_planes * old_planes).sum(axis=0)
    off_hue = np.abs(new_planes - gain * old_planes).max(axis=0)
    limit = np.maximum(OFF_HUE * new_planes.max(axis=0), 0.6 * least_change(now))
    return np.asarray((off_hue > limit) | (gain > BRIGHTER), np.uint8)


def grown(mask: Pixels, pixels: int) -> Pixels:
    """The mask widened on every side."""
    return np.asarray(cv2.dilate(mask, NEIGHBOURS, iterations=pixels), np.uint8)


def reaching_in(mask: Pixels, gap: int = 0) -> Pixels:
    """The parts of a mask that come within `gap` pixels of the picture's border, as an arm does."""
    height, width = mask.shape
    framed = np.ones((height + 2, width + 2), np.uint8)
    inside = np.s_[gap : height - gap, gap : width - gap]
    framed[1:-1, 1:-1][inside] = mask[inside]
    cv2.floodFill(framed, None, (0, 0), 2, flags=8)
    return np.asarray(mask & (framed[1:-1, 1:-1] == 2), np.uint8)


def _middle(values: NDArray[np.uint8 | np.float32]) -> NDArray[np.float32]:
    """The median down the first axis, at a fraction of the cost of `np.median`."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2], np.float32)
