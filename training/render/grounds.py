"""Table tops: wood, cloth, patterns, dust, print, and real photos that show no dice."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from training.render.materials import any_colour, from_hsv
from training.render.records import Array, Rng

SIDE = 512


def clouds(rng: Rng, across: int, down: int, shape: tuple[int, int] = (SIDE, SIDE)) -> Array:
    """Smooth noise of unit spread, (height, width, 1), with so many bumps each way."""
    coarse = rng.standard_normal((down, across), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def wood(rng: Rng, colour: Array) -> Array:
    rings = np.sin(np.arange(SIDE)[:, None, None] * rng.uniform(0.1, 0.5) + 3 * clouds(rng, 3, 8))
    grain = 0.5 * rings + 0.7 * clouds(rng, 12, 300) + 0.5 * clouds(rng, 3, 30)
    return np.asarray(colour * np.exp(rng.uniform(0.06, 0.25) * grain), np.float32)


def cloth(rng: Rng, colour: Array, coarseness: float) -> Array:
    bumps = int(rng.integers(90, 500))
    nap = clouds(rng, bumps, bumps) + 0.35 * clouds(rng, 9, 9)
    return np.asarray(colour * np.exp(coarseness * nap), np.float32)


def _pattern(rng: Rng) -> Array:
    x = np.arange(SIDE, dtype=np.float32) * np.exp(rng.uniform(-2.3, 0.3))
    across, down = np.sin(x)[None, :, None], np.sin(x)[:, None, None]
    wave = (across + 0 * down, across * down, (across + down) / 2, np.maximum(across, down))
    share = np.clip((wave[int(rng.integers(4))] - rng.uniform(0, 0.8)) * 6, 0, 1)
    base = any_colour(rng)
    other = any_colour(rng) if rng.random() < 0.6 else base * 0.4
    return np.asarray(base + (other - base) * share, np.float32)


def mesh(rng: Rng, side: int = SIDE) -> Array:
    """Bars, or rings and spokes, in hard contrast: a grille, a basket or the floor of a cup."""
    down, across = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    at = (across + 1j * down + complex(*rng.normal(0, 0.3, 2))) * np.exp(1j * rng.uniform(0, 7))
    pitch, width = rng.uniform(0.08, 0.4), rng.uniform(0.15, 0.5)
    bars = (at.real / pitch % 1 < width) | (at.imag / pitch / rng.uniform(1, 1.6) % 1 < width)
    spokes = np.angle(at) * rng.integers(0, 30) / (2 * np.pi) % 1 < width
    rings = (np.abs(at) / pitch % 1 < width) | spokes
    solid = np.where(np.abs(at) < rng.uniform(0, 2), bars, rings).astype(np.float32)
    colours = rng.permutation([rng.uniform(0, 0.25, 3), rng.uniform(0.4, 1.3, 3).clip(max=1)])
    share = cv2.blur(solid, (2, 2))[..., None]
    return np.asarray(colours[0] + share * (colours[1] - colours[0]), np.float32)


def _plaid(rng: Rng) -> Array:
    """A table cloth or a tartan: stripes of dyed threads each way, woven as a twill."""
    base, dyes = any_colour(rng), [any_colour(rng) for _ in range(int(rng.integers(1, 4)))]
    threads, pitch = np.full((SIDE, 3), base, np.float32), int(rng.integers(20, 110))
    for n, start in enumerate(range(0, SIDE, pitch)):
        threads[start : start + int(pitch * rng.uniform(0.15, 0.55))] = dyes[n % len(dyes)]
    rib = np.add.outer(np.arange(SIDE), np.arange(SIDE)) * rng.uniform(0.5, 1.6)
    warp = 0.5 + rng.uniform(0.1, 0.5) * np.sin(rib)[..., None]
    woven = threads * warp + threads[:, None] * (1 - warp)
    return np.asarray(woven * cloth(rng, np.ones(3), 0.1), np.float32)


def _heap(rng: Rng) -> Array:
    """Overlapping shaded blobs: sweets, pebbles, a busy print."""
    palette = [any_colour(rng) for _ in range(int(rng.integers(2, 9)))]
    ground = np.full((SIDE, SIDE, 3), palette[0] * 0.3, np.float32)
    typical, spread = rng.uniform(5, 20), rng.uniform(0.05, 0.7)
    for _ in range(int(rng.uniform(2e4, 2e5) / typical**2 / 2)):
        x, y = map(int, rng.integers(SIDE, size=2))
        radius = typical * np.exp(rng.normal(0, spread))
        colour, flat, bearing = (
            palette[rng.integers(len(palette))],
            rng.uniform(0.5, 1),
            x * y % 180,
        )
        for share, shade in ((1.0, 0.45 * colour), (0.8, colour), (0.2, 0.5 * colour + 0.4)):
            axes = round(radius * share), round(radius * share * flat)
            cv2.ellipse(ground, (x, y), axes, bearing, 0, 360, shade.tolist(), -1)
            x -= round(radius * 0.15)
    return np.asarray(cv2.GaussianBlur(ground, (0, 0), rng.uniform(0.6, 1.6)))


def _tiles(rng: Rng) -> Array:
    """A mosaic, a weave or a keyboard."""
    pitch = int(rng.choice((16, 32, 32, 64)))
    count, base = SIDE // pitch, any_colour(rng)
    tones = base * np.exp(rng.uniform(0.05, 0.7) * rng.standard_normal((count, count, 1)))
    for _ in range(int(rng.integers(count * 2))):
        tones[rng.integers(count), rng.integers(count)] = any_colour(rng)
    rim = np.clip(np.sin(np.arange(SIDE) * np.pi / pitch) ** 2 * rng.uniform(3, 30), 0.1, 1)
    ground = tones.repeat(pitch, 0).repeat(pitch, 1) * np.outer(rim, rim)[..., None]
    return np.asarray(np.minimum(ground, 1), np.float32)


def _spotted(rng: Rng) -> Array:
    """Polka dots or a print of small flowers."""
    ground = np.full((SIDE, SIDE, 3), any_colour(rng), np.float32)
    pitch, petals = rng.uniform(14, 70), int(rng.choice((0, 0, 4, 5, 6)))
    radius, disorder = pitch * rng.uniform(0.08, 0.2), pitch * rng.choice((0, 0, 0.25))
    ink, heart = any_colour(rng).tolist(), any_colour(rng).tolist()
    for row, column in np.ndindex(int(SIDE / pitch) + 1, int(SIDE / pitch) + 1):
        middle = pitch * complex(column + row % 2 / 2, row) + complex(*rng.normal(0, disorder, 2))
        around = middle + 1.6 * radius * np.exp(
            1j * (row + np.arange(petals) * 6.28 / max(petals, 1))
        )
        for spot, colour in [
            *((petal, ink) for petal in around),
            (middle, heart if petals else ink),
        ]:
            cv2.circle(ground, (round(spot.real), round(spot.imag)), round(radius), colour, -1)
    return np.asarray(cv2.GaussianBlur(ground, (0, 0), 0.8) * cloth(rng, np.ones(3), 0.08))


def _mottle(rng: Rng) -> Array:
    """Shag, granite, lace: blotches at several scales."""
    bumps = int(rng.integers(14, 70))
    ground = cloth(rng, any_colour(rng) * rng.uniform(0.2, 1), 0.2)
    for _ in range(int(rng.integers(1, 4))):
        field = sum(clouds(rng, bumps * n, bumps * n) / n**0.8 for n in (1, 2, 4))
        share = np.clip((field - rng.uniform(0, 1.6)) * rng.uniform(0.4, 4), 0, 1)
        other = any_colour(rng) if rng.random() < 0.5 else ground * rng.choice((0.15, 3))
        ground += (other - ground) * share
    return np.minimum(ground, 1)


def _litter(ground: Array, rng: Rng) -> Array:
    """Add dust, spots, scratches or print."""
    marks = np.zeros((SIDE, SIDE), np.uint8)
    style = rng.integers(4)
    for _ in range(int(rng.integers(5, 400 if style == 0 else 40))):
        x, y, dx, dy = map(int, rng.integers((0, 0, -90, -90), (SIDE, SIDE, 90, 90)))
        if style < 2:
            radius = int(rng.integers(0, 18 if style else 3))
            cv2.circle(marks, (x, y), radius, (int(rng.integers(60, 256)),), -1, cv2.LINE_AA)
        elif style == 2:
            cv2.line(marks, (x, y), (x + dx, y + dy), (200,), int(rng.integers(1, 4)), cv2.LINE_AA)
        else:
            word = "".join(rng.choice(list("aeo0896:.%BDORSgmnit #"), 6))
            cv2.putText(marks, word, (x, y), 0, rng.uniform(0.4, 1.8), (255,), 2, cv2.LINE_AA)
    ink = any_colour(rng) if rng.random() < 0.3 else 0.8 if ground.mean() < 0.2 else 0.03
    return np.asarray(ground + (ink - ground) * (marks[..., None] / np.float32(255)), np.float32)


def _photo(rng: Rng, path: Path) -> Array:
    photo = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert photo is not None, path
    side = int(min(photo.shape[:2]) * rng.uniform(0.3, 1))
    top, left = (int(rng.integers(n - side + 1)) for n in photo.shape[:2])
    patch = cv2.resize(photo[top : top + side, left : left + side], (SIDE, SIDE))
    return np.asarray(cv2.pow(patch.astype(np.float32) / 255, 2.2))


def any_ground(rng: Rng, photos: Sequence[Path]) -> Array:
    """A (512, 512, 3) texture in linear RGB."""
    pick = rng.random()
    if pick < 0.28 and photos:
        return _photo(rng, photos[int(rng.integers(len(photos)))])
    if pick < 0.4:
        tone = from_hsv(rng.uniform(0.03, 0.11), rng.uniform(0.3, 0.75), rng.uniform(0.3, 0.85))
        ground = wood(rng, tone)
    elif pick < 0.66:
        prints = (_pattern, mesh, _plaid, _spotted, _heap, _tiles, _mottle, _mottle)
        ground = prints[rng.integers(len(prints))](rng)
    elif pick < 0.77:
        ground = cloth(
            rng, from_hsv(rng.random(), 0.05 * rng.random(), rng.uniform(0.55, 0.95)), 0.02
        )
    else:
        ground = cloth(rng, any_colour(rng) * rng.uniform(0.3, 1), rng.uniform(0.02, 0.45))
    if rng.random() < 0.15:  # The edge of a tray or mat.
        start = int(rng.integers(SIDE))
        ground[start : start + int(rng.integers(10, 200))] = wood(rng, any_colour(rng))[0]
    return _litter(ground, rng) if rng.random() < 0.3 else ground
