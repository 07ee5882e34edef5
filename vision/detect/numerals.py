"""Reads numerals from close-ups, and weighs a die's shape and value by what they say."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from dicelens.models.config import labels
from dicelens.models.runtime import Net
from dicelens.vision.detect.crops import cut
from dicelens.vision.detect.scores import softmax, tempered
from dicelens.vision.detect.shapes import CLASS_OF_SIDES, Numeral, Outline
from dicelens.vision.pixels import Floats, Pixels
from dicelens.vision.types import faces_of

*TEXTS, _ = labels("numerals")
NOT_UPRIGHT = len(TEXTS)
BARE_SIX = "6 or 9"  # With neither dot nor bar. It is upright as a 6.
LOGO = "logo"
SIDE = 32
HEIGHTS = 2.2  # A close-up is so many of its numeral's heights wide.
_TURNS = 8  # The net takes a numeral for upright within 25 degrees, so one of these fits.
_UPRIGHT_TURNS = 1.6  # In so many of them, on average, a numeral is taken for upright.
_ZOOMS = (0.9, 1.12)
_STEEPEST = 0.95  # The lean past which a close-up is not stretched any further.
_UNSEEN = 0.02  # The weight of "any text at all", which wins if no turn shows one.
_MISFIT = 0.02  # The likelihood of a shape that has no such numeral as was read.
_LEAST_LEGIBLE = 0.1


@dataclass(frozen=True, slots=True)
class Text:
    """What one numeral says. `votes` has, for each of `TEXTS`, its chance summed over all turns.

    `axes` lead half a height to the right and upwards, in the turn that read best.
    """

    numeral: Numeral
    votes: Floats
    axes: Floats

    @property
    def chances(self) -> Floats:
        return np.asarray((self.votes + _UNSEEN / len(TEXTS)) / (self.votes.sum() + _UNSEEN))


@dataclass(frozen=True, slots=True)
class AsShape:
    """A die read as one shape: the chance of that, and given it, of each face."""

    sides: int
    chance: float
    chances: tuple[float, ...]

    @property
    def value(self) -> int:
        return faces_of(self.sides)[self.chances.index(max(self.chances))]


def read_texts(
    image_rgb: Pixels, net: Net, numerals: Sequence[Numeral], *, fast: bool
) -> list[Text]:
    """Read each in every turn. Then, for a second opinion, centred afresh and at two sizes."""
    texts = []
    for numeral in numerals:
        text = _read(image_rgb, net, numeral, 1.0, 0.0)
        if not fast or text.chances.max() < 1 - _UNSEEN:
            again = [
                _read(image_rgb, net, text.numeral, zoom, (n + 1) / (len(_ZOOMS) + 1))
                for n, zoom in enumerate(_ZOOMS)
            ]
            votes = (text.votes / 2 + sum(one.votes for one in again)) / (len(again) + 0.5)
            text = replace(again[0], votes=votes.astype(np.float32))
        texts.append(text)
    return texts


def _read(image_rgb: Pixels, net: Net, numeral: Numeral, zoom: float, phase: float) -> Text:
    """In all turns, which start `phase` of a step round, with the face's slant taken out."""
    lean = np.array([numeral.lean.real, numeral.lean.imag])
    lean *= min(1, _STEEPEST / (abs(numeral.lean) + 1e-9))
    slant = np.eye(2) - np.outer(lean, lean) / (1 + math.sqrt(1 - lean @ lean))
    axes = zoom * numeral.height * slant @ _turns(phase)
    corners = (numeral.at.real, numeral.at.imag) - axes.sum(axis=2) * HEIGHTS * (1 - 1 / SIDE) / 2
    to_pictures = np.dstack([axes * HEIGHTS / SIDE, corners]).astype(np.float32)
    logits, poses = net(np.stack([cut(image_rgb, to_picture, SIDE) for to_picture in to_pictures]))
    chances = softmax(logits)[:, :NOT_UPRIGHT]
    chances[:, TEXTS.index(LOGO)] *= _UPRIGHT_TURNS / _TURNS  # A logo is upright in every turn.
    upright = chances.sum(axis=1)
    weights = (upright + _UNSEEN) / (upright + _UNSEEN).sum()
    dx, dy = (weights @ (axes @ poses[:, :2, None])[..., 0]).tolist()
    height = zoom * numeral.height * math.exp(weights @ poses[:, 2])
    best = chances[:, chances.sum(axis=0).argmax()].argmax()
    upright_axes = axes[best] @ _rotation(poses[best, 3]) * (0.5, -0.5) * math.exp(poses[best, 2])
    centred = replace(numeral, at=numeral.at + complex(dx, dy), height=height)
    return Text(centred, chances.sum(axis=0), upright_axes)


def _rotation(turn: float) -> Floats:
    way = cmath.rect(1, turn)
    return np.array([[way.real, -way.imag], [way.imag, way.real]], np.float32)


@cache
def _turns(phase: float) -> Floats:
    return np.stack([_rotation((n + phase) * math.tau / _TURNS) for n in range(_TURNS)])


@cache
def spellings(sides: int) -> Floats:
    """(faces, texts): how far each text speaks for each of a shape's values."""
    faces = faces_of(sides)
    table = np.zeros((len(faces), len(TEXTS)), np.float32)
    for row, value in zip(table, faces, strict=True):
        spelt = {f"{value:02}" if sides == 100 else str(value): 1.0}
        if (sides, value) == (10, 10):
            spelt = {"0": 1.0, "10": 0.5}
        elif value in (6, 9):
            spelt |= {BARE_SIX: 0.5} if 9 in faces else {BARE_SIX: 1.0, "9": 0.5}
        # A logo most often stands for the highest face, but not always.
        spelt[LOGO] = {sides: 0.5, 1: 0.2}.get(value, 0.0)
        row[[TEXTS.index(text) for text in spelt]] = list(spelt.values())
    return table


def as_shapes(outline: Outline, texts: Sequence[Text], temperature: float) -> list[AsShape]:
    """The die read as each shape, the likeliest first, from the numerals that may be its top."""
    tops = np.array([text.numeral.top for text in texts])
    said = np.array([text.chances for text in texts])
    # A d4 shows its value up to three times, so one that can be read makes up for the others.
    legible = tops * [min(1, text.votes.max()) + _LEAST_LEGIBLE for text in texts]
    found = []
    for sides, index in CLASS_OF_SIDES.items():
        weights = legible / legible.sum() * tops.sum() if sides == 4 else tops
        fits = said @ spellings(sides).T
        chances = _values(weights, fits, temperature)
        fit = (weights @ fits).sum() + _MISFIT
        found.append(AsShape(sides, outline.chances[index] * fit, chances))
    total = float(sum(one.chance for one in found)) + 1e-12
    found = [replace(one, chance=float(one.chance) / total) for one in found]
    return sorted(found, key=lambda one: -one.chance)


def _values(tops: Floats, fits: Floats, temperature: float) -> tuple[float, ...]:
    """Each value's chance, from each numeral's chance of being on top and its fit to each value.

    Which numeral is on top is often truly open, so only what they say is sharpened.
    """
    count, fitting = fits.shape[1], fits.sum(axis=1, keepdims=True).clip(max=1)
    # What fits none of the faces was misread, or the top is a face that was not read at all.
    each = fits + (1 - fitting) * _LEAST_LEGIBLE / count
    weights = tops * each.sum(axis=1)
    sharpened = np.array([tempered(row, temperature) for row in each.tolist()])
    return tempered((weights @ sharpened + max(0, 1 - tops.sum()) / count).tolist(), 1)
