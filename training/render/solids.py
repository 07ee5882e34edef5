"""Compiled geometry: where a ray meets a thing, in the thing's own coordinates."""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numba

from training.render.records import BOX, POLYHEDRON, Array, Record

Vec = tuple[float, float, float]
MISS = 1e9
F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Numba's `njit`, keeping the function's type."""
    return cast(F, numba.njit(cache=True, fastmath=True, error_model="numpy")(function))


@compiled
def vec(row: Array) -> Vec:
    return row[0], row[1], row[2]


@compiled
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def along(a: Vec, b: Vec, t: float) -> Vec:
    return a[0] + t * b[0], a[1] + t * b[1], a[2] + t * b[2]


@compiled
def scaled(a: Vec, k: float) -> Vec:
    return a[0] * k, a[1] * k, a[2] * k


@compiled
def tinted(a: Vec, b: Vec) -> Vec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def mixed(a: Vec, b: Vec, t: float) -> Vec:
    return along(scaled(a, 1 - t), b, t)


@compiled
def unit(a: Vec) -> Vec:
    return scaled(a, 1 / math.sqrt(dot(a, a) + 1e-18))


@compiled
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def ramp(x: float, low: float, high: float) -> float:
    t = min(1.0, max(0.0, (x - low) / (high - low)))
    return t * t * (3 - 2 * t)


@compiled
def to_world(m: Array, a: Vec) -> Vec:
    return (
        m[0, 0] * a[0] + m[0, 1] * a[1] + m[0, 2] * a[2],
        m[1, 0] * a[0] + m[1, 1] * a[1] + m[1, 2] * a[2],
        m[2, 0] * a[0] + m[2, 1] * a[1] + m[2, 2] * a[2],
    )


@compiled
def to_local(m: Array, a: Vec) -> Vec:
    return (
        m[0, 0] * a[0] + m[1, 0] * a[1] + m[2, 0] * a[2],
        m[0, 1] * a[0] + m[1, 1] * a[1] + m[2, 1] * a[2],
        m[0, 2] * a[0] + m[1, 2] * a[1] + m[2, 2] * a[2],
    )


@compiled
def distance(thing: Record, p: Vec) -> float:
    """Signed distance to a rounded box trimmed by a ball, or to a rounded cylinder."""
    r = thing.rounding
    z = abs(p[2]) - thing.half[2] + r
    if thing.shape == BOX:
        x, y = abs(p[0]) - thing.half[0] + r, abs(p[1]) - thing.half[1] + r
    else:
        x, y = math.sqrt(p[0] ** 2 + p[1] ** 2) - thing.half[0] + r, -MISS
    outside = math.sqrt(max(x, 0.0) ** 2 + max(y, 0.0) ** 2 + max(z, 0.0) ** 2)
    box = outside + min(max(x, y, z), 0.0) - r
    ball = math.sqrt(dot(p, p)) - thing.ball
    blend = max(0.05 - abs(box - ball), 0.0)
    return float(max(box, ball) + 5 * blend * blend)


@compiled
def rounded_hull(thing: Record, p: Vec) -> tuple[float, Vec]:
    """About how far a point is outside a polyhedron with worn edges, and that gap's gradient."""
    squares, slope = 1e-12, (0.0, 0.0, 0.0)
    for face in range(thing.faces):
        normal = vec(thing.normals[face])
        past = dot(normal, p) - thing.offsets[face] + thing.rounding
        if past > 0:
            squares, slope = squares + past * past, along(slope, normal, past)
    gap, ball = math.sqrt(squares) - thing.rounding, math.sqrt(dot(p, p)) - thing.ball
    return (ball, unit(p)) if ball > gap else (gap, scaled(slope, 1 / math.sqrt(squares)))


@compiled
def span(thing: Record, origin: Vec, ray: Vec) -> tuple[float, float]:
    """Where a ray enters and leaves the thing's flat-sided hull."""
    near, far = -MISS, MISS
    if thing.shape == POLYHEDRON:
        for face in range(thing.faces):
            normal = vec(thing.normals[face])
            slope = dot(normal, ray)
            t = (thing.offsets[face] - dot(normal, origin)) / (slope + 1e-12)
            if slope < 0:
                near = max(near, t)
            else:
                far = min(far, t)
    else:
        for axis in range(3):
            step = 1 / (ray[axis] + 1e-12)
            middle, reach = -origin[axis] * step, thing.half[axis] * abs(step)
            near, far = max(near, middle - reach), min(far, middle + reach)
    return near, far


@compiled
def meet(thing: Record, origin: Vec, ray: Vec) -> float:
    """The distance along a ray to the surface, or MISS."""
    t, far = span(thing, origin, ray)
    if t > far or t < 0:
        return MISS
    if thing.shape == POLYHEDRON:
        # The solid is convex, so Newton's steps close in from outside or show a miss.
        for _ in range(8):
            gap, slope = rounded_hull(thing, along(origin, ray, t))
            if gap < 0.004:
                return t
            if dot(slope, ray) > -1e-3:
                break
            t -= gap / dot(slope, ray)
        return MISS
    for _ in range(28):
        gap = distance(thing, along(origin, ray, t))
        if gap < 0.004:
            return t
        t += gap
        if t > far:
            break
    return MISS


@compiled
def normal_at(thing: Record, p: Vec) -> Vec:
    if thing.shape == POLYHEDRON:
        return unit(rounded_hull(thing, p)[1])
    here = distance(thing, p)
    return unit(
        (
            distance(thing, (p[0] + 1e-3, p[1], p[2])) - here,
            distance(thing, (p[0], p[1] + 1e-3, p[2])) - here,
            distance(thing, (p[0], p[1], p[2] + 1e-3)) - here,
        )
    )


@compiled
def face_at(thing: Record, p: Vec) -> tuple[int, Vec, Vec]:
    """The face that a surface point lies on, and that face's two axes."""
    best, most = 0, -MISS
    for face in range(thing.faces):
        height = dot(vec(thing.normals[face]), p) - thing.offsets[face]
        if height > most:
            best, most = face, height
    across = vec(thing.tangents[best])
    return best, across, cross(vec(thing.normals[best]), across)


@compiled
def inset(thing: Record, face: int, p: Vec) -> tuple[float, Vec]:
    """How far a point of a face is from the face's nearest edge, and the way to that edge."""
    own = vec(thing.normals[face])
    least, way = MISS, own
    for other in range(thing.faces):
        normal = vec(thing.normals[other])
        outward = along(normal, own, -dot(normal, own))
        length = math.sqrt(dot(outward, outward) + 1e-12)
        gap = (thing.offsets[other] - dot(normal, p)) / length
        if length > 0.01 and gap < least:
            least, way = gap, scaled(outward, 1 / length)
    if thing.mitre > 0:
        least = min(least, 0.707 * (3 - thing.mitre - abs(p[0]) - abs(p[1]) - abs(p[2])))
    return least, way
