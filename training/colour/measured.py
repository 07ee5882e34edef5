"""Dice as the shipped reader measures them: in the real training photos, and in rendered sets."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.labels import labelled_photos
from dicelens.calibration.colour.light import AXES
from dicelens.calibration.colour.space import Array, as_measures, pick
from dicelens.calibration.sets.model import DEFAULT_COLOURS
from dicelens.vision.detect.appearance import describe
from dicelens.vision.detect.detector import faces
from dicelens.vision.io.photo import open_photo
from dicelens.vision.pixels import Pixels
from dicelens.vision.types import Spot
from training.colour import lamps, paints
from training.colour.simulated import Samples, joined

# Only in this source is the light known: its floor is white, and reflects about this much.
_LIGHTBOX, _LIGHTBOX_FLOOR = "lightbox", 0.75
_THROWS = 24


@dataclass(frozen=True, slots=True)
class Collection:
    """Many sightings of one set of dice. `looks` says which kind of die each is, or is ""."""

    samples: Samples
    looks: NDArray[np.str_]


def photographed(folder: Path) -> list[Collection]:
    """A collection for each source whose dice are labelled by look or, failing that, by colour."""
    sources: dict[str, list[tuple[Samples, list[str]]]] = {}
    for truth in labelled_photos(folder):
        looks = [die.look or die.colour or "" for die in truth.dice]
        if not any(looks):
            continue
        measures = _measure(open_photo(truth.path), [die.spot for die in truth.dice])
        lights = np.full((len(measures), 3), np.nan)
        if truth.path.parent.name == _LIGHTBOX:
            floor = np.median(pick(measures, ["table"])[:, 0], axis=0)
            lights[:] = np.log(floor / _LIGHTBOX_FLOOR) @ np.linalg.inv(AXES)
        names = [DEFAULT_COLOURS.index(die.colour) if die.colour else -1 for die in truth.dice]
        samples = Samples(measures, lights, np.array(names, np.int64))
        sources.setdefault(truth.path.parent.name, []).append((samples, looks))
    return [_collected(pictures) for pictures in sources.values()]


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
        measures = _measure(*throw(rng, [makes[n] for n in thrown], table))
        unknown = np.full((len(thrown), 3), np.nan), np.full(len(thrown), -1)
        pictures.append((Samples(measures, *unknown), [str(n) for n in thrown]))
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


def _measure(image_rgb: Pixels, spots: list[Spot]) -> Array:
    return as_measures(describe(image_rgb, faces(image_rgb, spots)))


def _collected(pictures: list[tuple[Samples, list[str]]]) -> Collection:
    samples, looks = zip(*pictures, strict=True)
    return Collection(joined(samples), np.concatenate(looks))
