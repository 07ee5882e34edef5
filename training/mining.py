"""Turns the nets on the training pictures, to place rough labels and gather their mistakes."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dicelens.models.runtime import Net, Nets
from dicelens.vision.detect.crops import UPRIGHT, View
from dicelens.vision.detect.finder import find
from dicelens.vision.detect.numerals import read_texts, spellings
from dicelens.vision.detect.pips import NO_DIE, OTHER_DIE, glance
from dicelens.vision.detect.shapes import EDGE_OF_WIDTH, outline
from dicelens.vision.types import Spot, faces_of
from training.photos import RENDERS, UNREADABLE, FalseFind, Photo
from training.render.records import Array, Kind, Record, Rng, are_dice
from training.render.scene import Scene

_MAYBE_TOP, _LEGIBLE = 0.01, 0.25


@dataclass(frozen=True, slots=True)
class Mined:
    """The photos with exact places, the false finds of every round, and the dice last doubted.

    A `hard` die is a picture's name, and a place in its dice.
    """

    photos: Sequence[Photo]
    false: Sequence[FalseFind] = ()
    hard: frozenset[tuple[str, int]] = frozenset()


def mine_photos(
    photos: Sequence[Photo], nets: Nets, out: Path, report: Callable[[int], None]
) -> None:
    """Write each photo's exact dice and numerals, its false finds and its hard dice."""
    found = {}
    for done, photo in enumerate(photos, 1):
        if photo.source == "other-dice":
            dice = _lone_die(photo, nets)
        else:
            dice = _exact_places(photo, nets.reader)
        # Dice lie unlabelled beside the trays, and would be mined as false.
        searched = photo.source not in ("trays", "other-dice") and not len(photo.numeral_dice)
        found[photo.name] = {
            "dice": dice.tolist(),
            "numerals": [_top_numeral(photo, die, nets) for die in photo.numeral_dice],
            "false": _false_finds(photo, dice, nets) if searched else [],
            "hard": _hard_dice(photo, dice, nets.reader, np.random.default_rng(done)),
        }
        report(done)
    out.with_suffix(".partial").write_text(json.dumps(found), encoding="utf-8")
    out.with_suffix(".partial").replace(out)


def mine_scenes(scenes: Sequence[Scene], nets: Nets) -> Mined:
    """The false finds and the hard dice of renders, which are named by their place in the list."""
    pictures, rng = _as_photos(scenes), np.random.default_rng(0)
    false = [(one, Spot(*at)) for one in pictures for at in _false_finds(one, one.dice, nets)]
    hard = [(one.name, n) for one in pictures for n in _hard_dice(one, one.dice, nets.reader, rng)]
    return Mined(pictures, false, frozenset(hard))


def load_mined(photos: Sequence[Photo], files: Sequence[Path]) -> Mined:
    """What `mine_photos` wrote in each round so far."""
    rounds = [json.loads(file.read_text(encoding="utf-8")) for file in files]
    if not rounds:
        return Mined(photos)
    photos = [_placed(photo, rounds[-1][photo.name]) for photo in photos]
    false = [
        (photo, Spot(*place))
        for photo in photos
        for found in rounds
        for place in found.get(photo.name, {}).get("false", ())
    ]
    hard = ((name, index) for name, picture in rounds[-1].items() for index in picture["hard"])
    return Mined(photos, false, frozenset(hard))


def _placed(photo: Photo, found: dict[str, Any]) -> Photo:
    numeral_dice = photo.numeral_dice.copy()
    for die, numeral in zip(numeral_dice, found.get("numerals", ()), strict=False):
        if numeral:
            die["numeral"] = tuple(numeral)
    dice = np.reshape(found["dice"], (-1, 4))
    return replace(photo, dice=dice, placed=True, numeral_dice=numeral_dice)


def _top_numeral(photo: Photo, die: Record, nets: Nets) -> tuple[Any, ...] | None:
    """A `NUMERAL`: of those that may be on top, the one that reads best as the labelled value."""
    x, y, width = die["whole"].tolist()
    faces = faces_of(int(die["sides"]))
    if die["value"] not in faces:
        return None
    (body,) = outline(photo.image_rgb, nets.shapes, [Spot(x, y, width * EDGE_OF_WIDTH)], fast=False)
    numerals = [numeral for numeral in body.numerals if numeral.top > _MAYBE_TOP]
    spelling = spellings(int(die["sides"]))[faces.index(die["value"])]
    texts = read_texts(photo.image_rgb, nets.numerals, numerals, fast=False)
    text = max(texts, key=lambda text: text.chances @ spelling, default=None)
    # The turn that was kept is that of the likeliest text, so it must be the true one.
    if text is None or text.chances.max() < _LEGIBLE or spelling[text.votes.argmax()] < 0.5:
        return None
    at, height, lean = text.numeral.at, text.numeral.height, text.numeral.lean
    place = at.real, at.imag, text.axes.tolist(), height, (lean.real, lean.imag)
    return int(text.votes.argmax()), 1, *place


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


def _lone_die(photo: Photo, nets: Nets) -> Array:
    """The one large die of an unlabelled close-up."""
    least = 0.15 * min(photo.image_rgb.shape[:2])
    finds = find(photo.image_rgb, nets, fast=False, faintest=0.05)
    spots = [one.spot for one in finds if one.spot.size > least][:1]
    return np.reshape(
        [(*astuple(s), OTHER_DIE) for s in _centred(photo, nets.reader, spots)], (-1, 4)
    )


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


def _false_finds(photo: Photo, dice: Array, nets: Nets) -> list[tuple[float, ...]]:
    """The strongest finds where no die is. Those that fool the reader too are listed thrice."""

    def on_a_die(spot: Spot) -> bool:
        near = np.hypot(dice[:, 0] - spot.x, dice[:, 1] - spot.y) < 1.05 * dice[:, 2]
        return bool((near & (np.abs(np.log(dice[:, 2] / spot.size)) < 0.85)).any())

    rendered = photo.source == RENDERS
    finds = find(photo.image_rgb, nets, fast=rendered, faintest=0.15 if rendered else 0.1)
    finds = [one for one in finds if not on_a_die(one.spot)][: 8 if rendered else 24]
    glances = glance(photo.image_rgb, nets.reader, [(one.spot, UPRIGHT) for one in finds])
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
