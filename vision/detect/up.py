"""The picture's one "up". All flat dice share it, so together they tell a top face from a side.

A lean is a face's normal across the line of sight, as a complex number: x right and y down.
Under one camera the lean of flat faces is `tilt + lens * place`, where `place` is measured from
the picture's middle in longer sides: perspective turns them outwards, the more the wider the lens.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_LENSES = np.array([0.0, 0.35, 0.7, 1.05, 1.4])  # The picture's longer side over the focal length.
_MOST_PROPOSED = 40  # Each costs a pass over all dice, and so many hold the right one.
_STEEPEST_TOP = math.radians(50)  # A cube that stands on an edge has its top at 45 degrees.
_ASKEW = 0.15  # The likelihood of a camera that is not upright, or of a picture that was cropped.
_ASTRAY = 0.01  # The likelihood of a die none of whose faces is flat: cocked, or misread.


@dataclass(frozen=True, slots=True)
class Witness:
    """One die: where it lies, and the lean and the chance of each face that may be its top."""

    place: complex
    leans: tuple[complex, ...]
    chances: tuple[float, ...] = (1.0,)


@dataclass(frozen=True, slots=True)
class Up:
    """The lean of a flat face at each witness, and its faces' chances given the other dice."""

    leans: tuple[complex, ...]
    chances: tuple[tuple[float, ...], ...]


def estimate_up(dice: Sequence[Witness], lean_error: float) -> Up:
    """Try the camera that each face implies, and weigh each by how many dice lie flat under it."""
    if len(dice) < 2:
        return _up_of_one(dice[0], lean_error) if dice else Up((), ())
    counts = [len(die.leans) for die in dice]
    starts, owner = np.cumsum([0, *counts[:-1]]), np.repeat(range(len(dice)), counts)
    places = np.array([die.place for die in dice])
    leans = np.array([lean for die in dice for lean in die.leans])
    chances = np.array([chance for die in dice for chance in die.chances])
    proposed = np.argsort(-chances, kind="stable")[:_MOST_PROPOSED]
    lenses = np.repeat(_LENSES, len(proposed))
    tilts = (leans[proposed] - _LENSES[:, None] * places[owner[proposed]]).ravel()
    errors = leans - tilts[:, None] - lenses[:, None] * places[owner]  # (cameras, faces)
    flat = np.exp(-(np.abs(errors) ** 2) / (4 * lean_error**2))
    each = np.log(np.add.reduceat(flat * chances, starts, axis=1) + _ASTRAY)  # (cameras, dice)
    belief = each.sum(axis=1) + np.log(_how_usual(tilts))

    # A die's own faces are no evidence about themselves.
    by_others = belief[:, None] - each
    by_others = np.exp(by_others - np.logaddexp.reduce(by_others, axis=0))
    weighed = chances * ((by_others[:, owner] * flat).sum(axis=0) + _ASTRAY)
    weighed /= np.add.reduceat(weighed, starts)[owner]

    best = belief.argmax()
    tilt = tilts[best] + np.average(errors[best], weights=flat[best] * chances + 1e-9)
    parts = tuple(tuple(part.tolist()) for part in np.split(weighed, starts[1:]))
    return Up(tuple((tilt + lenses[best] * places).tolist()), parts)


def is_side(lean: complex, up: complex) -> bool:
    """Whether a face stands too steeply to be the top of a die, even of a cocked one."""
    depths = (math.sqrt(max(0.0, 1 - abs(each) ** 2)) for each in (lean, up))
    return (lean * up.conjugate()).real + math.prod(depths) < math.cos(_STEEPEST_TOP)


def _up_of_one(die: Witness, lean_error: float) -> Up:
    """The nets do not know where a die lies, and so what sideways lean a lens can account for."""
    if len(die.leans) == 1:
        return Up(die.leans, (die.chances,))
    tilts = np.array(die.leans)[:, None] - _LENSES * die.place
    askew = np.hypot(tilts.real, tilts.imag.clip(min=0)).min(axis=1)
    weighed = die.chances * (np.exp(-((askew / lean_error) ** 2) / 2) + _ASKEW)
    return Up((die.leans[weighed.argmax()],), (tuple((weighed / weighed.sum()).tolist()),))


def _how_usual(tilts: NDArray[np.complex128]) -> NDArray[np.float64]:
    """Cameras look from overhead, or from lower down and then upright, so that "up" is upwards."""
    overhead = np.exp(-((np.abs(tilts) / 0.4) ** 2))
    upright = np.exp(-((np.angle(tilts * 1j) / 0.4) ** 2))
    return np.asarray(overhead + 0.5 * upright + 0.02)
