"""Batches for the readers and the verifier: dice, and crops that only look like dice."""

import math
from collections.abc import Collection, Sequence

import cv2
import numpy as np

from dicelens.vision.detect.pips import NO_DIE, OTHER_DIE, VALUES
from dicelens.vision.detect.verifier import (
    CLASS_OF_SIDES,
    CLASSES,
    MARGIN,
    SIDE,
    UNREAD_DIE,
    cut_wide,
)
from dicelens.vision.types import Spot
from training.crops import (
    OVERHEAD_LEAN,
    any_view,
    as_batch,
    nudged,
    set_masks,
    set_place,
    tightly_framed,
    turned,
    worn,
)
from training.photos import NO_DICE, RENDERS, UNREADABLE, FalseFind, Photo
from training.render.grounds import mesh
from training.render.records import Array, Kind, Record, Rng, are_dice
from training.render.scene import Scene
from training.wear import wear

SAMPLE = np.dtype(
    [
        ("pixels", "u1", (SIDE, SIDE, 3)),
        ("up", "f4", 3),
        ("allowed", "f4", len(CLASSES)),  # One for each of the verifier's classes that it may be.
        ("pose", "f4", 5),
        ("pose_known", "f4", 5),
        ("maps", "f4", (4, 32, 32)),
        ("maps_known", "f4"),
    ],
    align=True,
)
READERS_PART = np.s_[..., MARGIN:-MARGIN, MARGIN:-MARGIN, :]
_CELLS = np.arange(32, dtype=np.float32)
_SOURCE_WEIGHTS = {
    "lightbox": 1.3,
    "dice-bag": 1.2,
    "trays": 0.25,
    "other-dice": 0.3,
    "turntable": 0.25,
    "catan-webcam": 3,
    "lamp-box": 4,
    "red-casino": 3,
}
_PIPS_SHARE = 0.36  # Of all samples, those of rendered pip dice.
_ON_CLUTTER_SHARE = 0.13  # Of rendered dice.
_MESH_SHARE = 0.25  # Of those.
_MANY_MINED = 30  # Fewer false finds in the renders get less than their full share.
_HARD_WEIGHT = 4  # A die that the last reader doubted is drawn this much more often.


class ReaderData:
    """Draws crops at random; a batch depends only on the generator that it is given."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        photos: Sequence[Photo],
        mined: Sequence[FalseFind],
        hard: Collection[tuple[str, int]] = (),
    ) -> None:
        self.scenes = scenes
        self.mined_renders = [one for one in mined if one[0].source == RENDERS]
        self.mined_photos = [one for one in mined if one[0].source != RENDERS]
        self.rendered: dict[int, list[tuple[int, int]]] = {kind: [] for kind in Kind}
        for n, scene in enumerate(scenes):
            labels = scene.labels
            inside = (np.abs(np.stack([labels["x"], labels["y"]]) - 191.5) < 192).all(axis=0)
            legible = (labels["size"] > 18) & (np.hypot(*labels["lean"].T) < 0.95)
            places = are_dice(labels).cumsum() - 1
            for index in np.flatnonzero(inside & legible & (labels["visible"] > 0.5)):
                kind, fair = labels["kind"][index], labels["visible"][index] > 0.85
                doubted = are_dice(labels)[index] and (f"{RENDERS}/{n}", places[index]) in hard
                self.rendered[kind] += [(n, int(index))] * (_HARD_WEIGHT if doubted and fair else 1)
        self.real = [(photo, n) for photo in photos for n in range(len(photo.dice))]
        weights = np.array(
            [
                _SOURCE_WEIGHTS.get(photo.source, 1)
                * (_HARD_WEIGHT if (photo.name, n) in hard else 1)
                for photo in photos
                for n in range(len(photo.dice))
            ]
        )
        self.real_shares = weights.cumsum() / weights.sum()
        self.empty = [photo for photo in photos if photo.source in NO_DICE]

    def batch(self, rng: Rng, size: int) -> dict[str, Array]:
        samples = np.zeros(size, SAMPLE)
        for sample, pick in zip(samples, rng.random(size), strict=True):
            if pick < 0.53:
                self._rendered_die(
                    sample, rng, Kind.PIP_DIE if pick < _PIPS_SHARE else Kind.OTHER_DIE
                )
            elif pick < 0.66:
                self._real_die(sample, rng)
            elif pick < 0.85 - 0.08 * min(1, len(self.mined_renders) / _MANY_MINED):
                self._rendered_blank(sample, rng)
            else:
                self._blank(sample, rng, self.mined_renders if pick < 0.85 else self.mined_photos)
            if sample["allowed"][NO_DIE] and rng.random() < 0.25:  # Being told proves no die.
                sample["up"] = (*rng.normal(0, 0.4, 2), 1)
        return as_batch(samples)

    def _any(self, rng: Rng, kind: Kind) -> tuple[Scene, int]:
        n, index = self.rendered[kind][int(rng.integers(len(self.rendered[kind])))]
        return self.scenes[n], index

    def _rendered_die(self, sample: Record, rng: Rng, kind: Kind) -> None:
        scene, index = self._any(rng, kind)
        label = scene.labels[index]
        true = Spot(float(label["x"]), float(label["y"]), float(label["size"]))
        spot = nudged(true, rng, 0.07)
        if rng.random() < 0.2:  # Anywhere on the die: a side face must lead to its top.
            astray = nudged(true, rng, 0.35)
            row, column = np.clip((round(astray.y), round(astray.x)), 0, len(scene.owners) - 1)
            spot = astray if scene.owners[row, column] == index + 1 else spot
        lean = math.hypot(*label["lean"])
        told = not label["cocked"] and rng.random() < (0.5 if lean > OVERHEAD_LEAN else 0.15)
        to_picture = any_view(spot, rng, free=lean < OVERHEAD_LEAN or (told and rng.random() < 0.7))
        clean = cut_wide(scene.image_rgb, to_picture)
        if self.mined_photos and rng.random() < _ON_CLUTTER_SHARE:
            clean = self._on_clutter(clean, scene.owners == index + 1, to_picture, rng)
        clean = tightly_framed(clean, rng, 24)
        sample["pixels"] = worn(clean, rng)
        to_crop = cv2.invertAffineTransform(to_picture)
        set_place(sample, to_crop, true, spot)
        sample["pose"][3:] = turned(label["lean"], to_crop)
        if told:
            sample["up"] = (*(sample["pose"][3:] + rng.normal(0, 0.12, 2)), 1)
        if kind == Kind.OTHER_DIE:
            sample["allowed"][CLASS_OF_SIDES.get(label["sides"], UNREAD_DIE)] = 1
            return
        sample["allowed"][label["value"]] = 1
        sample["pose_known"][3:] = 1
        set_masks(sample, to_crop, scene, index)
        # Wear that wipes the pips out would teach that any blot is a die.
        if _pip_contrast(sample) < 22:
            sample["pixels"] = clean
            if _pip_contrast(sample) < 12:
                sample["allowed"][VALUES] = 1
        pips = label["pips"][~np.isnan(label["pips"][:, 0])]
        pips = (pips @ to_crop[:, :2].T + to_crop[:, 2] - 0.5) / 2
        bumps = np.exp(-((_CELLS - pips[:, :, None]) ** 2) / (2 * 0.8**2))
        sample["maps"][3] = np.minimum(bumps[:, 1].T @ bumps[:, 0], 1)

    def _on_clutter(self, crop: Array, own: Array, to_picture: Array, rng: Rng) -> Array:
        """The die on a look-alike or a mesh, or else a busy ground would speak against it."""
        photo, spot = self.mined_photos[int(rng.integers(len(self.mined_photos)))]
        spot = Spot(spot.x, spot.y, spot.size * rng.uniform(0.45, 1))
        ground = cut_wide(photo.image_rgb, any_view(spot, rng, free=True))
        ground = 255 * mesh(rng, SIDE) if rng.random() < _MESH_SHARE else ground
        cover = cut_wide(np.dstack([255 * own.astype(np.uint8)] * 3), to_picture) / 255
        shade = cv2.GaussianBlur(np.roll(cover, rng.integers(-5, 6, 2), (0, 1)), (0, 0), 3)
        ground = ground * (1 - rng.uniform(0, 0.7) * shade)
        return np.asarray(ground + cover * (crop - ground), np.uint8)

    def _real_die(self, sample: Record, rng: Rng) -> None:
        photo, index = self.real[int(np.searchsorted(self.real_shares, rng.random()))]
        die = photo.dice[index]
        true = Spot(*die[:3].tolist())
        spot = nudged(true, rng, 0.07 if photo.placed else 0.03)
        to_picture = any_view(spot, rng, free=photo.source in ("lightbox", "trays"))
        blur = 0.2 if true.size < 30 or photo.source == "trays" else 1.2
        sample["pixels"] = wear(cut_wide(photo.image_rgb, to_picture), rng, blur, 0.7)
        sample["allowed"][_classes_of(photo, index)] = 1
        if photo.placed:
            set_place(sample, cv2.invertAffineTransform(to_picture), true, spot)
            sample["pose_known"] *= 0.5

    def _rendered_blank(self, sample: Record, rng: Rng) -> None:
        while True:
            pick = rng.random()
            kind = Kind.DOMINO if pick < 0.25 else Kind.CLUTTER if pick < 0.7 else Kind.PIP_DIE
            if not self.rendered[kind]:
                continue
            scene, index = self._any(rng, kind)
            labels, label = scene.labels, scene.labels[index]
            spot = Spot(float(label["x"]), float(label["y"]), float(label["size"]))
            if pick < 0.7:
                spot = nudged(spot, rng, 0.1 if pick < 0.6 else 0.4)
            elif pick < 0.76 and not np.isnan(label["pips"][0, 0]):  # One pip of a large die.
                x, y = label["pips"][rng.integers(label["value"])].tolist()
                spot = Spot(x, y, spot.size * rng.uniform(0.14, 0.4))
            elif pick < 0.8:  # A huddle, whose dice could pass for pips.
                spot = nudged(Spot(spot.x, spot.y, spot.size * rng.uniform(2.4, 4)), rng, 0.2)
            else:
                spot = nudged(spot, rng, 1.6)
            dice = labels[are_dice(labels)]
            alike = np.abs(np.log(np.abs(dice["size"]) / spot.size)) < 0.8
            near = np.hypot(dice["x"] - spot.x, dice["y"] - spot.y) < 0.85 * dice["size"]
            if not (alike & near).any() and 0 < min(spot.x, spot.y) <= max(spot.x, spot.y) < 383:
                break
        sample["pixels"] = worn(cut_wide(scene.image_rgb, any_view(spot, rng, free=True)), rng)
        sample["allowed"][NO_DIE] = 1

    def _blank(self, sample: Record, rng: Rng, mined: Sequence[FalseFind]) -> None:
        if mined and rng.random() < 0.85:
            photo, spot = mined[int(rng.integers(len(mined)))]
            spot = nudged(spot, rng, 0.12)
        else:
            photo = self.empty[int(rng.integers(len(self.empty)))]
            y, x = (rng.random(2) * photo.image_rgb.shape[:2]).tolist()
            spot = Spot(x, y, math.exp(rng.uniform(2.5, 4.8)))
        crop = cut_wide(photo.image_rgb, any_view(spot, rng, free=True))
        if rng.random() < _MESH_SHARE * _ON_CLUTTER_SHARE:  # So that a mesh proves no die.
            crop = np.asarray(255 * mesh(rng, SIDE), np.uint8)
        sample["pixels"] = wear(tightly_framed(crop, rng, 28), rng, 1.0, 0.8)
        sample["allowed"][NO_DIE], sample["allowed"][OTHER_DIE:] = 1, not photo.fully_labelled


def _classes_of(photo: Photo, index: int) -> slice | int:
    """Those that a photo's die may be. Its numeral dice come last."""
    kind, among_numerals = int(photo.dice[index, 3]), index - len(photo.dice)
    if kind != OTHER_DIE:
        return VALUES if kind == UNREADABLE else kind
    if -among_numerals > len(photo.numeral_dice):
        return slice(OTHER_DIE, None)
    return CLASS_OF_SIDES.get(photo.sides_of(photo.numeral_dice[among_numerals]), UNREAD_DIE)


def _pip_contrast(sample: Record) -> float:
    """The distance in RGB between the top face's mean colour and its pips'."""
    half = cv2.resize(sample["pixels"][READERS_PART], (32, 32)).reshape(-1, 3)
    masks = sample["maps"][:2].reshape(2, -1)
    top, pips = masks @ half / (masks.sum(axis=1, keepdims=True) + 1e-3)
    return float(np.linalg.norm(top - pips))
