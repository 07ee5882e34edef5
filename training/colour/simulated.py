"""Appearances made up without drawing a picture, so that there can be a great many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicelens.calibration.colour.light import AXES
from dicelens.calibration.colour.space import LUMINANCE, Array, to_linear, to_srgb
from dicelens.vision.detect.measures import MEASURES
from training.colour import lamps, paints

_MOST_KINDS = 6
_SHARE_BY_KINDS = (0.4, 0.22, 0.13, 0.08, 0.05, 0.12)
_CLEAR_SHARE, _SPOTLIT_SHARE, _SKYLIT_SHARE, _BLEACHED_SHARE = 0.12, 0.15, 0.12, 0.04
_STREAKED_SHARE = 0.08  # Of dice: those with a stripe or a swirl of a second colour.
_TOP, _SIDES = ("body", "body_dark", "body_light", "streak"), ("lit side", "shaded side")


@dataclass(frozen=True, slots=True)
class Samples:
    """Dice with their truth: linear (dice, measures, 3), a light's coordinates, a name's index.

    An unknown light is NaN, and an unknown name is -1.
    """

    measures: Array
    lights: Array
    names: NDArray[np.int64]


def joined(parts: Sequence[Samples]) -> Samples:
    """All of the samples, end to end."""
    return Samples(
        np.concatenate([part.measures for part in parts]),
        np.concatenate([part.lights for part in parts]),
        np.concatenate([part.names for part in parts]),
    )


def simulate(rng: np.random.Generator, count: int) -> Samples:
    """One die from each of `count` scenes, with up to five other kinds of dice beside it."""
    shape = (count, _MOST_KINDS, 3)
    body, names = paints.bodies(rng, count * _MOST_KINDS)
    pips = paints.pips(rng, body, names)
    ground = paints.tables(rng, count) * np.exp(rng.normal(-0.08, 0.2, (count, 1))) + 0.002
    # A clear die shows the table through it.
    clear = rng.uniform(0, 0.5, (len(body), 1)) * (rng.random((len(body), 1)) < _CLEAR_SHARE)
    body = body * (ground.repeat(_MOST_KINDS, axis=0) + 0.05) ** clear
    dice = {name: each.reshape(shape) for name, each in _dice(rng, body, pips).items()}
    kinds = rng.choice(_MOST_KINDS, (count, 1), p=_SHARE_BY_KINDS)
    present = np.arange(_MOST_KINDS) <= kinds
    # Each die stands in its own share of the light; the first is the one that is described.
    shading = np.exp(rng.normal(0, rng.uniform(0.03, 0.4, (count, 1, 1)), (*shape[:2], 1)))
    shading = shading * np.exp(rng.normal(0, 0.025, shape))
    shading /= shading[:, :1]
    surroundings = _surroundings(rng, ground, dice["body"][:, 0], dice["pips"][:, 0])
    lights = _lights(rng, surroundings["picture_middle"], dice["body"][:, 0])

    own = {name: each[:, 0] for name, each in dice.items()} | surroundings
    # A tray throws its colour on a die, and a small die's colour is smeared with the tray's.
    table = surroundings["table"]
    tinge = (table - (table @ LUMINANCE)[:, None]) * rng.exponential(0.12, (count, 1))
    for name in dice:
        reach = 0.1 + own[name] * (2 if name in ("all_over", *_SIDES) else 1)
        own[name] = np.maximum(own[name] + tinge * reach, 0.3 * own[name])
    _light_the_top(rng, own)
    for name in ("body", "pips"):
        dice[name][:, 0] = own[name]
    # Twins of the first die, elsewhere on the table, may stand in more light than it does.
    twins = np.exp(np.abs(rng.normal(0, 0.2, (count, 1, 1))) * (rng.random((count, 1, 1)) < 0.6))
    shading[:, :1] *= twins
    parts = np.hstack([dice["body"] * shading, dice["pips"] * shading])
    seen = lamps.record(rng, np.hstack([np.stack(list(own.values()), axis=1), parts]), lights)
    found = dict(zip(own, seen.transpose(1, 0, 2), strict=False))
    found |= _ends_of_hue([found[name] for name in (*_TOP, "all_over", *_SIDES)])
    found |= _of_all_dice(rng, seen[:, len(own) :], present)
    # No model that is fitted to these samples looks at the remaining measures.
    measures = np.stack([found.get(name, found["body"]) for name in MEASURES], axis=1)
    return Samples(measures, lights, names[::_MOST_KINDS])


def _dice(rng: np.random.Generator, body: Array, pips: Array) -> dict[str, Array]:
    """The measures of each die under a white light of unit strength."""
    one = (len(body), 1)
    veil = np.minimum(np.exp(rng.normal(np.log(0.005), 1.2, one)), 0.1)
    marbling = np.where(
        rng.random(one) < 0.3, rng.uniform(0.1, 0.7, one), rng.uniform(0, 0.12, one)
    )
    second = (paints.bodies(rng, len(body))[0] - body) * (rng.random(one) < _STREAKED_SHARE)
    streak = second * rng.uniform(0.2, 1, one) ** 2
    top = (body + streak * rng.uniform(0, 0.12, one)) * np.exp(rng.normal(0, 0.08, one)) + veil
    dark = body * np.exp(-marbling) + veil * rng.uniform(0.3, 1, one)
    light = top * np.exp(marbling) + veil * rng.uniform(0, 1, one)
    sides = body * np.exp(rng.normal(-0.25, 0.3, one)) + veil * rng.uniform(0.2, 1.2, one)
    # Blur mixes a pip with the body around it, and a hollow pip lies partly in its own shadow.
    blur = rng.beta(1, 6, one) ** 1.5
    sunken = np.exp(-np.abs(rng.normal(0, 0.25, one)))
    seen_pips = (1 - blur) * pips * sunken + blur * body + veil * rng.uniform(0.3, 2, one)
    highlight = np.exp(rng.normal(-2.5, 1.5, one)) * np.exp(rng.normal(0, 0.08, body.shape))
    side_pips = pips * rng.uniform(0, 0.8, one) * (rng.random(one) < 0.6)
    return {
        "body": top,
        "body_dark": dark,
        "body_light": light,
        "streak": np.maximum(top + streak, veil),
        "all_over": top + (sides - top) * rng.uniform(0, 1, one),
        "lit side": sides * np.exp(rng.normal(0, 0.2, one) + rng.normal(0, 0.06, body.shape)),
        "shaded side": sides * np.exp(rng.normal(-0.5, 0.3, one) + rng.normal(0, 0.1, body.shape)),
        "pips": seen_pips,
        "glint": np.maximum(light * np.exp(np.abs(rng.normal(0, 0.2, one))) + highlight, side_pips),
    }


def _light_the_top(rng: np.random.Generator, die: dict[str, Array]) -> None:
    """A top face may catch a light that the table does not: a lamp's beam, the sky or a screen."""
    count = len(die["body"])
    light = np.zeros((count, 3))
    light[:, 0] = rng.exponential(0.6, count) * (rng.random(count) < _SPOTLIT_SHARE)
    light[:, 1] = rng.normal(-0.35, 0.4, count) * (rng.random(count) < _SKYLIT_SHARE)
    light[:, 2] = rng.normal(0, 0.2, count) * light[:, 1]
    for name in (*_TOP, "pips", "glint"):
        die[name] = die[name] * np.exp(light @ AXES)
    for name in ("all_over", "lit side"):
        die[name] = die[name] * np.exp(light @ AXES * rng.uniform(0, 1, (count, 1)))
    # A lamp that is mirrored in it, or that fills the sensor, leaves little or none of its colour.
    one = (count, 1)
    bleached = rng.random(one) < _BLEACHED_SHARE
    glare, gain = bleached * rng.exponential(0.1, one), 1 + bleached * rng.uniform(0, 8, one)
    for name in (*_TOP, "pips", "glint", "all_over", *_SIDES):
        share = rng.uniform(0.2, 1, one) if name in _SIDES else 1
        die[name] = (die[name] + glare * share * (0.3 if name == "pips" else 1)) * gain**share


def _ends_of_hue(parts: Sequence[Array]) -> dict[str, Array]:
    """The ends of each die's range of hues, chosen among its parts as `detect.appearance` does."""
    colours, dice = np.stack(parts), np.arange(len(parts[0]))
    coded = to_srgb(colours)
    hues = coded @ np.array([[1, -1, 0], [0.5, 0.5, -1]]).T / (coded.sum(axis=2)[..., None] + 90)
    most, least = hues.argmax(axis=0).T, hues.argmin(axis=0).T
    ends = {"reddest": most[0], "yellowest": most[1], "greenest": least[0], "bluest": least[1]}
    return {name: colours[part, dice] for name, part in ends.items()}


def _surroundings(
    rng: np.random.Generator, ground: Array, body: Array, pips: Array
) -> dict[str, Array]:
    count = len(ground)
    one = (count, 1)

    def sometimes(chance: float, usual: Array, other: Array) -> Array:
        share = rng.uniform(0.3, 1, one) * (rng.random(one) < chance)
        return np.asarray(usual ** (1 - share) * other**share)

    def drift(spread: float) -> Array:
        return np.asarray(np.exp(rng.normal(0, [0, spread, spread / 3], (count, 3)) @ AXES))

    beyond = paints.tables(rng, count) * np.exp(rng.normal(-0.2, 0.4, one)) + 0.002
    middle = sometimes(0.2, ground, beyond) * np.exp(rng.normal(-0.1, 0.25, one)) * drift(0.06)
    sheen = np.exp(rng.normal(-4, 1.5, one))
    bright = np.maximum(middle, ground) * np.exp(np.abs(rng.normal(0, 0.45, one))) + sheen
    for other, chance in ((beyond, 0.3), (body, 0.4), (pips, 0.1)):
        brighter = ((other - bright) @ LUMINANCE)[:, None] > 0
        bright = np.where(brighter, sometimes(chance, bright, other), bright)
    dark = sometimes(0.25, middle, np.minimum(beyond, middle)) * np.exp(-rng.gamma(1.6, 0.6, one))
    return {
        "table": sometimes(0.08, ground, body + 0.002) * drift(0.04),
        "picture_dark": dark * drift(0.25),
        "picture_middle": middle,
        "picture_bright": bright * drift(0.1),
    }


def _lights(rng: np.random.Generator, middle: Array, body: Array) -> Array:
    """Automatic exposure and white balance both take the table, in part, for a middling grey."""
    count = len(middle)
    lights = lamps.casts(rng, count)
    pull = np.minimum(rng.exponential(0.17, count), 0.7) * (rng.random(count) < 0.45)
    table_cast = np.log(middle + 0.25 * middle.max(axis=1, keepdims=True)) @ np.linalg.inv(AXES)
    lights[:, 1:] -= pull[:, None] * table_cast[:, 1:]
    metered = (0.93 * middle + 0.07 * body) @ LUMINANCE
    wanted = np.log(0.28 / metered)
    exposure = (
        np.where(wanted < 0, rng.uniform(0.3, 1, count), rng.uniform(0, 0.55, count)) * wanted
    )
    lights[:, 0] = exposure - 0.1 + lamps.dimming(rng, count)
    return lights


def _of_all_dice(
    rng: np.random.Generator, parts: Array, present: NDArray[np.bool_]
) -> dict[str, Array]:
    """The measures that `detect.appearance` takes over all dice, from their bodies and pips."""
    coded = to_srgb(parts)
    whiteness = (coded.min(axis=2) + coded @ [0.299, 0.587, 0.114]) * np.tile(present, 2)
    whitest = whiteness >= 0.88 * whiteness.max(axis=1, keepdims=True)
    numbers = present * rng.integers(1, 4, present.shape)

    def mean(colours: Array, weights: NDArray[np.generic]) -> Array:
        weighted = np.broadcast_to(weights[..., None], colours.shape).astype(float)
        return to_linear(np.average(colours, axis=1, weights=weighted))

    return {"dice_white": mean(coded, whitest), "dice_mean": mean(coded[:, :_MOST_KINDS], numbers)}
