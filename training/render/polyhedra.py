"""The shapes of dice other than cubes, as the planes of their faces."""

import math
from functools import cache
from itertools import combinations, product

import cv2
import numpy as np

from training.render.records import Array

_GOLD = (1 + 5**0.5) / 2
_SIGNS = list(product((1, -1), repeat=2))
_CORNERS = list(product((1.0, -1.0), repeat=3))


def _cycled(rows: list[tuple[float, float, float]]) -> list[Array]:
    return [np.roll(row, n) for row in rows for n in range(3)]


def _ring(count: int, rises: tuple[float, ...]) -> list[tuple[float, float, float]]:
    """Normals round an axis, which take the `rises` in turn."""
    bearings = np.arange(count) * math.tau / count
    return [(math.cos(b), math.sin(b), rises[n % len(rises)]) for n, b in enumerate(bearings)]


@cache
def normals(sides: int, slimness: float = 1.0) -> Array:
    """The faces' normals, the first pointing down. `slimness` lengthens a d10 along its axis."""
    rows = np.array(
        {
            4: [corner for corner in _CORNERS if math.prod(corner) > 0],
            5: [*_ring(3, (0,)), (0, 0, 1), (0, 0, -1)],
            7: [(0, 0, 1), (0, 0, -1), *_ring(5, (0,))],
            8: _CORNERS,
            10: _ring(10, (0.9 / slimness, -0.9 / slimness)),
            12: _cycled([(0, a, b * _GOLD) for a, b in _SIGNS]),
            14: _ring(14, (0.9, -0.9)),
            16: [*_ring(8, (0.85,)), *_ring(8, (-0.85,))],
            20: _CORNERS + _cycled([(0, a / _GOLD, b * _GOLD) for a, b in _SIGNS]),
            24: _cycled([(2.414 * a, b, c) for a, b, c in _CORNERS]),
            30: _cycled([(a * _GOLD, b, c / _GOLD) for a, b, c in _CORNERS])
            + _cycled([(1, 0, 0), (-1, 0, 0)]),
        }[sides],
        float,
    )
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    axis = np.cross(rows[0], (0, 0, -1)) + np.array((1e-9, 0, 0))
    turn = cv2.Rodrigues(axis / np.linalg.norm(axis) * math.acos(-rows[0, 2]))[0]
    return np.asarray(rows @ turn.T)


def corners(planes: Array, offsets: Array) -> Array:
    """The vertices of the solid inside planes with these normals and distances from the middle."""
    if np.ptp(offsets) == 0:
        return np.asarray(_unit_corners(planes.tobytes()) * offsets[0])
    return _meetings(planes, offsets)


@cache
def _unit_corners(packed: bytes) -> Array:
    planes = np.frombuffer(packed).reshape(-1, 3)
    return _meetings(planes, np.ones(len(planes)))


def _meetings(planes: Array, offsets: Array) -> Array:
    triples = np.array(list(combinations(range(len(planes)), 3)))
    triples = triples[np.abs(np.linalg.det(planes[triples])) > 1e-3]
    points = np.linalg.solve(planes[triples], offsets[triples, None])[..., 0]
    return np.unique(points[(points @ planes.T - offsets).max(axis=1) < 1e-3].round(4), axis=0)
