"""Dice as the shipped reader measures them: in the real training photos, and in rendered sets."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicelens.calibration.colour.light import AXES
from dicelens.calibration.colour.space import Array, as_measures, pick
from dicelens.calibration.sets.model import DEFAULT_COLOURS
from dicelens.vision.detect.detector import see
from dicelens.vision.io.photo import open_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot
from training.colour import lamps, paints
from training.colour.simulated import Samples, joined

# Only in this source is the light known: its floor is white, and reflects about this much.
_LIGHTBOX, _LIGHTBOX_FLOOR = "lightbox", 0.75
_MOST_PHOTOS = 160  # Of one source: some are the frames of a video.
_THROWS = 24
# Each colour of each source is relit until it has about this many samples, within a limit.
_SAMPLES_A_COLOUR, _MOST_COPIES = 2000, 80


@dataclass(frozen=True, slots=True)
class Collection:
    """Many pictures of one set of dice. `kinds` says which kind of pip die each is, or is ""."""

    samples: Samples
    kinds: NDArray[np.str_]


def photographed(folder: Path) -> list[Collection]:
    """A collection for each source in or below the folder whose labels give colours or `look`s."""
    collections = []
    for labels in sorted(folder.rglob("labels.json")):
        photos = json.loads(labels.read_text(encoding="utf-8"))["photos"]
        known = [photo for photo in photos if _of_known_colour(photo)]
        chosen = known[:: 1 + len(known) // _MOST_PHOTOS]
        pictures = [each for photo in chosen if (each := _in_photo(labels.parent, photo))]
        if pictures:
            collections.append(_collected(pictures))
    return collections


def rendered(rng: np.random.Generator) -> Collection:
    """A random set with a die of each default colour, thrown on random tables and trays."""
    from training.colour.trays import Make, throw
    from training.render.records import MARBLED, PLAIN, TWO_TONE

    bodies, names = paints.bodies(rng, 1000)
    pips = paints.pips(rng, bodies, names)
    makes = []
    for n in np.unique(names, return_index=True)[1]:
        pattern = int(rng.choice((PLAIN, MARBLED, TWO_TONE), p=(0.65, 0.25, 0.1)))
        vein = rng.choice(bodies) if pattern == TWO_TONE else bodies[n] * rng.uniform(0.3, 1)
        clear = rng.uniform(0.4, 0.9) if rng.random() < 0.12 else 0
        makes.append(Make(int(rng.integers(1 << 62)), bodies[n], pips[n], pattern, vein, clear))
    pictures = []
    for table in [*paints.tables(rng, _THROWS // 2), *paints.trays(rng, _THROWS // 2)]:
        thrown = rng.permutation(len(makes))[: rng.integers(3, len(makes) + 1)]
        found, measures = _measure(*throw(rng, [makes[n] for n in thrown], table))
        unknown = np.full((len(found), 3), np.nan), np.full(len(found), -1)
        pictures.append((Samples(measures, *unknown), [str(n) for n in thrown[found]]))
    return _collected(pictures)


def relight(rng: np.random.Generator, samples: Samples) -> Samples:
    """The same dice under one more lamp and camera."""
    count = len(samples.names)
    added = lamps.casts(rng, count)
    added[:, 0] = lamps.dimming(rng, count)
    # A picture whose light is unknown may have a strong cast already.
    added[np.isnan(samples.lights[:, 0])] *= 0.5
    measures = lamps.record(rng, samples.measures, added, variety=0.6)
    return Samples(measures, samples.lights + added, samples.names)


def balanced(rng: np.random.Generator, samples: Samples) -> Samples:
    """A source's dice under many more lamps, with its rarer colours repeated most."""
    _, colour, counts = np.unique(samples.names, return_inverse=True, return_counts=True)
    copies = np.clip(_SAMPLES_A_COLOUR // counts[colour], 1, _MOST_COPIES)
    rows = np.arange(len(copies)).repeat(copies)
    return relight(rng, Samples(samples.measures[rows], samples.lights[rows], samples.names[rows]))


def _of_known_colour(photo: dict[str, Any]) -> list[dict[str, Any]]:
    dice = (*photo["dice"], *photo.get("others", ()))
    return [die for die in dice if die.get("colour") or die.get("look")]


def _in_photo(folder: Path, photo: dict[str, Any]) -> tuple[Samples, list[str]] | None:
    image_rgb, labelled = open_photo(folder / photo["file"]), _of_known_colour(photo)
    scale = image_rgb.shape[1] / photo["width"]
    spots = [Spot(die["x"] * scale, die["y"] * scale, die["size"] * scale) for die in labelled]
    found, measures = _measure(image_rgb, spots)
    if not found:
        return None
    dice = [labelled[n] for n in found]
    lights = np.full((len(dice), 3), np.nan)
    if folder.name == _LIGHTBOX:
        floor = np.median(pick(measures, ("table",))[:, 0], axis=0)
        lights[:] = np.log(floor / _LIGHTBOX_FLOOR) @ np.linalg.inv(AXES)
    numbers = {name: number for number, name in enumerate(DEFAULT_COLOURS)}
    names = np.array([numbers.get(die.get("colour", ""), -1) for die in dice], np.int64)
    # Among numeral dice, one colour's name stands for several sets.
    kinds = [(die.get("look") or die["colour"]) if die in photo["dice"] else "" for die in dice]
    return Samples(measures, lights, names), kinds


def _measure(image_rgb: Pixels, spots: Sequence[Spot]) -> tuple[list[int], Array]:
    """Which of the spots have a die that the live nets measure, and those dice's measures."""
    seen = [die for die in see(image_rgb, fast=True).all_dice if die.appearance]
    appearances = {}
    for number, spot in enumerate(spots):
        gaps = [math.hypot(die.x - spot.x, die.y - spot.y) for die in seen]
        if gaps and min(gaps) < 0.6 * spot.size:
            appearances[number] = seen[gaps.index(min(gaps))].appearance
    return list(appearances), as_measures(list(appearances.values()))


def _collected(pictures: list[tuple[Samples, list[str]]]) -> Collection:
    samples, kinds = zip(*pictures, strict=True)
    return Collection(joined(samples), np.concatenate(kinds))
