"""Turns the nets on the training pictures, to place rough labels and gather their mistakes."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from dicelens.models.runtime import Net
from dicelens.vision.detect.finder import find
from dicelens.vision.detect.pips import NO_DIE, OTHER_DIE, UPRIGHT, View, glance
from dicelens.vision.types import Spot
from training.photos import RENDERS, UNREADABLE, Mined, Photo
from training.render.records import Array, Kind, Rng, are_dice
from training.render.scene import Scene


def mine(
    photos: Sequence[Photo],
    scenes: Sequence[Scene],
    nets: Path,
    out: Path,
    report: Callable[[int], None],
) -> None:
    """Write each photo's exact dice, and every picture's false finds and hard dice."""
    finder, reader = Net(nets / "finder.onnx"), Net(nets / "reader.onnx")
    found = {}
    for done, photo in enumerate([*photos, *_as_photos(scenes)], 1):
        if photo.source == "other-dice":
            dice = _lone_die(photo, finder, reader)
        else:
            dice = photo.dice if photo.placed else _exact_places(photo, reader)
        # Dice lie unlabelled beside the trays, and would be mined as false.
        searched = photo.source not in ("trays", "other-dice")
        false = _false_finds(photo, dice, finder, reader) if searched else []
        found[photo.name] = {
            "dice": [] if photo.placed else dice.tolist(),
            "false": false,
            "hard": _hard_dice(photo, dice, reader, np.random.default_rng(done)),
        }
        report(done)
    out.with_suffix(".partial").write_text(json.dumps(found), encoding="utf-8")
    out.with_suffix(".partial").replace(out)


def with_mined(
    photos: Sequence[Photo], scenes: Sequence[Scene], files: Sequence[Path]
) -> tuple[list[Photo], list[Mined]]:
    """The photos with the last file's exact places, and the false finds of all the files."""
    rounds = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    if rounds:
        places = (np.reshape(rounds[-1][photo.name]["dice"], (-1, 4)) for photo in photos)
        photos = [
            replace(p, dice=dice, placed=True) for p, dice in zip(photos, places, strict=True)
        ]
    mined = [
        (photo, Spot(*place))
        for photo in [*photos, *_as_photos(scenes)]
        for found in rounds
        for place in found.get(photo.name, {}).get("false", ())
    ]
    return list(photos), mined


def hard_dice(files: Sequence[Path]) -> set[tuple[str, int]]:
    """The dice that the last file's reader doubted: a picture's name, and a place in its dice."""
    found = json.loads(files[-1].read_text(encoding="utf-8")) if files else {}
    return {(name, index) for name, picture in found.items() for index in picture["hard"]}


def _as_photos(scenes: Sequence[Scene]) -> list[Photo]:
    photos = []
    for n, scene in enumerate(scenes):
        labels = scene.labels[are_dice(scene.labels)]
        dice = np.stack([labels[key] for key in ("x", "y", "size", "value")], axis=1)
        dice[labels["kind"] == Kind.OTHER_DIE, 3] = OTHER_DIE
        photos.append(Photo(f"{RENDERS}/{n}", scene.image_rgb, dice.astype(float), placed=True))
    return photos


def _centred(photo: Photo, reader: Net, spots: Sequence[Spot]) -> list[Spot]:
    for _ in range(2):
        asked = [(spot, view) for spot in spots for view in (UPRIGHT, View(mirror=True))]
        places = [astuple(one.spot) for one in glance(photo.image_rgb, reader, asked)]
        spots = [Spot(*row) for row in np.reshape(places, (-1, 2, 3)).mean(axis=1).tolist()]
    return list(spots)


def _exact_places(photo: Photo, reader: Net) -> Array:
    """Labels are good to a third of an edge, so a larger correction is the reader's mistake."""
    dice = photo.dice.astype(float)
    rough = [Spot(*die[:3].tolist()) for die in dice]
    for die, was, now in zip(dice, rough, _centred(photo, reader, rough), strict=True):
        near = math.hypot(now.x - was.x, now.y - was.y) < 0.5 * was.size
        if near and 0.55 < now.size / was.size < 1.6:
            die[:3] = astuple(now)
    return dice


def _lone_die(photo: Photo, finder: Net, reader: Net) -> Array:
    """The one large die of an unlabelled close-up."""
    least = 0.15 * min(photo.image_rgb.shape[:2])
    finds = find(photo.image_rgb, finder, fast=False, faintest=0.05)
    spots = [one.spot for one in finds if one.spot.size > least][:1]
    return np.reshape([(*astuple(s), OTHER_DIE) for s in _centred(photo, reader, spots)], (-1, 4))


def _hard_dice(photo: Photo, dice: Array, reader: Net, rng: Rng) -> list[int]:
    """Dice whose class gets under 90%. Real ones are few, so each is tried in several views."""
    if photo.source == "trays":  # Their hard dice are too small for anyone to read.
        return []
    views = 1 if photo.source == RENDERS else 4
    tried = np.flatnonzero(dice[:, 3] != UNREADABLE).tolist() * views
    asked = [
        (Spot(*dice[n, :3].tolist()), View(rng.normal(0, 0.3), zoom=rng.uniform(0.85, 1.2)))
        for n in tried
    ]
    glances = zip(tried, glance(photo.image_rgb, reader, asked), strict=True)
    return sorted({n for n, seen in glances if seen.chances[int(dice[n, 3])] < 0.9})


def _false_finds(photo: Photo, dice: Array, finder: Net, reader: Net) -> list[tuple[float, ...]]:
    """The strongest finds where no die is. Those that fool the reader too are listed thrice."""

    def on_a_die(spot: Spot) -> bool:
        near = np.hypot(dice[:, 0] - spot.x, dice[:, 1] - spot.y) < 1.05 * dice[:, 2]
        return bool((near & (np.abs(np.log(dice[:, 2] / spot.size)) < 0.85)).any())

    rendered = photo.source == RENDERS
    finds = find(photo.image_rgb, finder, fast=rendered, faintest=0.15 if rendered else 0.1)
    finds = [one for one in finds if not on_a_die(one.spot)][: 8 if rendered else 24]
    glances = glance(photo.image_rgb, reader, [(one.spot, UPRIGHT) for one in finds])
    false = []
    for one, seen in zip(finds, glances, strict=True):
        fooled = seen.chances[NO_DIE] < 0.8
        # Where labels are incomplete, a strong find of a die's size is likely a real one.
        likely = (
            fooled and one.score > 0.35 and len(dice) and one.spot.size > 0.5 * dice[:, 2].min()
        )
        if (photo.fully_labelled or not likely) and not (fooled and on_a_die(seen.spot)):
            false += [astuple(one.spot)] * (3 if fooled else 1)
    return false
