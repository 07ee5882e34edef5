"""Renders a staged table into a picture with its labels."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.render import glyphs
from training.render.camera import Camera
from training.render.kernel import paint_things
from training.render.records import (
    LABEL,
    MOST_NUMERALS,
    NUMERAL,
    POLYHEDRON,
    TOP,
    TOP_FACE,
    TOP_PIP,
    Array,
    Kind,
    Record,
)
from training.render.things import outline

_AXES = ("at", "across", "up")
_GRAZING = 0.28  # The cosine of the steepest slant at which a numeral is labelled.


@dataclass(frozen=True, slots=True)
class Stage:
    """What to render. `ground` is a linear RGB texture `ground_span` edges wide, then mirrored.

    `gloom` multiplies the finished picture: large shadows, and the fall-off of a lens.
    """

    camera: Camera
    things: Array
    lamps: Array
    ambient: float
    ground: Array
    ground_span: float
    ground_turn: float = 0.0
    gloom: Array | float = 1.0


@dataclass(frozen=True, slots=True)
class Scene:
    """A render. `owners` holds each pixel's index into `labels` plus one, and `parts` its part."""

    image_rgb: Array
    owners: Array
    parts: Array
    labels: Array


def render(stage: Stage, samples: int = 2) -> Scene:
    """Render with `samples` squared rays a pixel."""
    camera, things = stage.camera, stage.things.copy()
    outlines = [outline(thing) + thing["place"] for thing in things]
    for thing, points in zip(things, outlines, strict=True):
        flat = camera.project(points)
        margin = 2 + 0.06 * np.ptp(flat, axis=0)
        thing["window"] = [*(flat.min(axis=0) - margin), *(flat.max(axis=0) + margin)]
    picture = _table_top(stage)
    floor = picture[::8, ::8].mean(axis=(0, 1)).astype(float)
    picture *= _light_on_table(stage, outlines)
    owners, parts = np.zeros((2, camera.height, camera.width), np.uint8)
    rays = np.linalg.inv(camera.lens)
    paint_things(
        picture, owners, parts, things, camera.eye, rays,
        stage.lamps, stage.ambient, floor, glyphs.atlas(), samples,
    )  # fmt: skip
    picture *= stage.gloom
    image = cv2.convertScaleAbs(cv2.pow(np.clip(picture, 0, 1), 1 / 2.2), alpha=255)
    tops = np.bincount(owners[(parts == TOP) | (parts == TOP_PIP)], minlength=len(things) + 1)
    shown = np.bincount(owners.ravel(), minlength=len(things) + 1)
    labels = np.zeros(len(things), LABEL)
    for n, (label, thing) in enumerate(zip(labels, things, strict=True)):
        _describe(label, thing, camera, tops[n + 1])
        hull = cv2.convexHull(camera.project(outlines[n]).astype(np.float32))
        middle, radius = cv2.minEnclosingCircle(hull)
        label["whole"] = (*middle, 2 * radius)
        if thing["shape"] == POLYHEDRON:
            label["visible"] = min(1, shown[n + 1] / cv2.contourArea(hull))
        _place_numerals(label, thing, camera, owners, n + 1)
    return Scene(image, owners, parts, labels)


def _table_top(stage: Stage) -> Array:
    step = stage.ground_span / len(stage.ground)
    cos, sin = step * np.cos(stage.ground_turn), step * np.sin(stage.ground_turn)
    middle = len(stage.ground) / 2
    to_table = [(cos, -sin, middle * (sin - cos)), (sin, cos, -middle * (sin + cos)), (0, 0, 1)]
    warp = stage.camera.table_to_picture() @ np.array(to_table)
    size = stage.camera.width, stage.camera.height
    return cv2.warpPerspective(stage.ground, warp, size, borderMode=cv2.BORDER_REFLECT)


def _light_on_table(stage: Stage, outlines: list[Array]) -> Array:
    """Each lamp's light less the things' shadows, and the sky's less what things hide of it."""
    camera = stage.camera
    edge_px = camera.focal / np.linalg.norm(camera.eye)
    light = np.zeros((camera.height // 2, camera.width // 2, 3), np.float32)
    sources = [(lamp["place"], lamp["power"], 0.015 + 0.5 * lamp["spread"]) for lamp in stage.lamps]
    sources += [
        (np.array((0, 0, 1e3)), np.full(3, stage.ambient / 2), soft) for soft in (0.06, 0.3)
    ]
    for place, power, softness in sources:
        lit = np.full(light.shape, 255, np.uint8)
        for thing, points in zip(stage.things, outlines, strict=True):
            cast = points + (points - place) * points[:, 2:] / (place[2] - points[:, 2:])
            hull = cv2.convexHull((camera.project(cast) * 8).astype(np.int32))
            glow = 200 * thing["clear"] * np.sqrt(thing["body"])
            cv2.fillConvexPoly(lit, hull, glow.tolist(), cv2.LINE_AA, 4)
        light += cv2.GaussianBlur(lit, (0, 0), softness * edge_px / 2) * (power / 255).astype("f4")
    return cv2.resize(light, (camera.width, camera.height))


def _describe(label: Record, thing: Record, camera: Camera, top_px: int) -> None:
    for field in ("kind", "sides", "value", "cocked", "body", "vein", "pattern", "clear"):
        label[field] = thing[field]
    label["ink"] = thing["inks"][TOP_FACE]
    cubic = thing["kind"] in (Kind.PIP_DIE, Kind.OTHER_DIE) and thing["shape"] != POLYHEDRON
    up = thing["turn"][:, 2]
    centre = thing["place"] + up * thing["scale"] * (1 if cubic else 0.4)
    if thing["kind"] == Kind.DOMINO:
        centre = thing["place"] + thing["turn"] @ (1, 0, thing["half"][2]) * thing["scale"]
    label["x"], label["y"] = camera.project(centre[None])[0]
    sight = centre - camera.eye
    edge = thing["scale"] * (thing["edge"] if thing["shape"] == POLYHEDRON else 2)
    label["size"] = camera.focal * edge / (camera.axes[2] @ sight)
    sight /= np.linalg.norm(sight)
    label["lean"] = camera.axes[:2] @ (up - sight * (up @ sight))
    flat = min(4 * (1 - 0.6 * thing["rounding"]) ** 2, np.pi * (thing["ball"] ** 2 - 1)) / 4
    whole = flat * label["size"] ** 2 * max(0.05, -up @ sight)
    label["visible"] = min(1, top_px / whole) if cubic else 1
    label["pips"] = np.nan
    if thing["kind"] == Kind.PIP_DIE:
        pips = thing["pips"][TOP_FACE, : thing["pip_counts"][TOP_FACE], :2]
        on_top = centre + pips @ thing["turn"][:, :2].T * thing["scale"]
        label["pips"][: len(pips)] = camera.project(on_top)


def _place_numerals(label: Record, thing: Record, camera: Camera, owners: Array, own: int) -> None:
    """The numerals that face the camera and that nothing hides, those that count first."""
    written = thing["inscriptions"][thing["inscriptions"]["up"].any(axis=1)]
    at, across, up = (written[key] @ thing["turn"].T * thing["scale"] for key in _AXES)
    at += thing["place"]
    height = 2 * np.linalg.norm(up, axis=1)
    normal = np.cross(across, up) * 4 / height[:, None] ** 2
    sight = (at - camera.eye) / np.linalg.norm(at - camera.eye, axis=1, keepdims=True)
    facing = -(normal * sight).sum(axis=1)
    middle = camera.project(at)
    column, row = middle.round().astype(int).T
    inside = (column >= 0) & (column < camera.width) & (row >= 0) & (row < camera.height)
    shows = inside & (facing > _GRAZING) & (owners[row * inside, column * inside] == own)
    numerals = np.zeros(len(written), NUMERAL)
    numerals["text"], numerals["counts"] = written["text"], written["counts"]
    numerals["x"], numerals["y"] = middle.T
    numerals["axes"] = np.stack([camera.project(at + way) - middle for way in (across, up)], 2)
    numerals["height"] = camera.focal * height / ((at - camera.eye) @ camera.axes[2])
    numerals["lean"] = (normal + sight * facing[:, None]) @ camera.axes[:2].T
    kept = numerals[shows][np.argsort(-(facing + written["counts"])[shows])][:MOST_NUMERALS]
    label["numerals"][: len(kept)] = kept
