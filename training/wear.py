"""What lamps, lenses and cheap sensors do to a picture."""

import math

import cv2
import numpy as np

from training.render.records import Array, Rng

_NOISE = np.random.default_rng(0).standard_normal((640, 640, 3), np.float32)
_NOISE = 0.7 * _NOISE[..., :1] + 0.5 * _NOISE
_LINEAR = ((np.arange(256, dtype=np.float32) / 255) ** 2.2)[:, None]


def wear(image: Array, rng: Rng, blur_px: float, strength: float = 1.0) -> Array:
    """A worn copy of an RGB picture of up to 384 pixels, blurred by `blur_px` at most."""
    luck = rng.random(10) / strength
    if luck[0] < 0.15:
        image = np.ascontiguousarray(image[..., rng.permutation(3)])
    if luck[1] < 0.35:
        keep = rng.uniform(0.0, 0.6) if luck[1] < 0.05 else rng.uniform(0.7, 1.5)
        image = cv2.transform(image, keep * np.eye(3) + (1 - keep) * np.array((0.3, 0.55, 0.15)))
    if luck[2] < 0.45:
        image = cv2.GaussianBlur(image, (0, 0), 0.3 + blur_px * rng.random() ** 2)
    elif luck[2] < 0.55:
        image = cv2.filter2D(image, -1, _streak(rng, 2.2 * blur_px))
    image = cv2.LUT(image, _tone_curve(rng, strength))
    height, width = image.shape[:2]
    if luck[3] < 0.6:
        top, left = rng.integers(256, size=2)
        grain = _NOISE[top : top + height, left : left + width]
        amount = 1 + 9 * rng.random() ** 2
        image = cv2.addWeighted(image, 1, grain, amount, 0, dtype=cv2.CV_8U)
    if luck[4] < 0.3:
        halo = rng.uniform(0.3, 1.3)
        soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.8, 2))
        image = cv2.addWeighted(image, 1 + halo, soft, -halo, 0)
    small = luck[5] < 0.25
    if small:
        scale = max(0.4, rng.uniform(1 / (1 + 0.8 * blur_px), 1))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if luck[6] < 0.55:
        quality = int(rng.integers(55 if small else 30, 95))
        packed = cv2.imencode(".jpg", image[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB))
    return cv2.resize(image, (width, height)) if small else image


def _streak(rng: Rng, reach: float) -> Array:
    kernel = np.zeros((11, 11), np.float32)
    bearing, length = rng.uniform(0, math.pi), min(5, reach) * rng.random()
    dx, dy = round(length * math.cos(bearing)), round(length * math.sin(bearing))
    cv2.line(kernel, (5 - dx, 5 - dy), (5 + dx, 5 + dy), (1,))
    return np.asarray(kernel / kernel.sum())


def _tone_curve(rng: Rng, strength: float) -> Array:
    warmth, green, exposure, gamma = rng.standard_normal(4) * strength
    warmth = 0.22 * warmth + (rng.uniform(0.2, 0.9) if rng.random() < 0.15 else 0)
    exposure = 0.15 + 0.45 * exposure - (rng.uniform(1, 2.6) if rng.random() < 0.12 else 0)
    gains = np.exp(exposure + np.array((0.6 * warmth, 0.07 * green, -1.2 * warmth)))
    light = np.minimum(_LINEAR * gains + 0.05 * rng.random() ** 6, 1) ** (
        math.exp(0.16 * gamma) / 2.2
    )
    if rng.random() < 0.07:  # Crushed blacks, in which a dark die loses its outline.
        black = rng.uniform(0.03, 0.22) * light[-1].min()
        light = np.maximum(light - black, 0) / (1 - black)
    light += rng.uniform(-0.1, 0.9) * (light * light * (3 - 2 * light) - light)
    return np.asarray(light * 255 + 0.5).astype(np.uint8)[:, None]
