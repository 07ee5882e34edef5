"""Sorts a throw's dice into groups that look alike, and proposes a name for each."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from dicelens.calibration.colour.default_chances import default_chances
from dicelens.calibration.colour.features import features_of
from dicelens.calibration.colour.space import LUMINANCE, to_srgb
from dicelens.calibration.colour.spreads import shipped_spreads
from dicelens.calibration.colour.taught_chances import fit, taught_chances
from dicelens.calibration.sets.model import DEFAULT_COLOURS, DiceSet
from dicelens.names import find
from dicelens.vision.types import Die

Appearances = Sequence[tuple[float, ...]]

# Groups join within this share of a stranger's distance. Two kinds of dice under one name are
# easily overlooked and teach a wrong colour, while one kind under two names is plain to see.
_JOINED_WITHIN = 0.7
# What marks a die out in a proposed name. Pips are judged in sRGB, and bodies in linear light.
_GOLD_OVER_BLUE, _GOLD_OVER_RED, _GOLD_LEAST = 1.6, 0.65, 60
_RED_OVER_OTHERS, _RED_LEAST = 1.8, 72
_DARK_BELOW, _PALE_FROM, _PALE_GREYNESS = 0.2, 0.3, 0.25


def propose(dice: Sequence[Die], dice_set: DiceSet) -> list[str]:
    """A name for each die: the set's for one that it knows, and a new one for each other kind."""
    appearances = [die.appearance for die in dice]
    names = dict(enumerate(_known(dice, dice_set)))
    new = [die for die, name in names.items() if not name]
    groups = [[new[n] for n in members] for members in cluster([appearances[die] for die in new])]
    # The plainest of several reds is named first, and so is the one called "red".
    for group in sorted(
        groups, key=lambda some: len(_descriptions([appearances[n] for n in some]))
    ):
        taken = [*dice_set.taught_colours, *names.values()]
        names |= dict.fromkeys(group, fresh_name([appearances[n] for n in group], taken))
    return list(names.values())


def cluster(appearances: Appearances, groups: int | None = None) -> list[list[int]]:
    """Indices of the dice that look alike, in `groups` lists or else in as many as there seem."""
    if len(appearances) < 2:
        return [[0]] * len(appearances)
    from sklearn.cluster import AgglomerativeClustering

    each_its_own = fit([[appearance] for appearance in appearances])
    distances = each_its_own.distances(features_of(appearances))
    labels = AgglomerativeClustering(
        n_clusters=groups,
        metric="precomputed",
        linkage="average",
        distance_threshold=None if groups else np.sqrt(_JOINED_WITHIN * shipped_spreads().stranger),
    ).fit_predict(np.sqrt((distances + distances.T) / 2))
    return [np.flatnonzero(labels == label).tolist() for label in dict.fromkeys(labels)]


def fresh_name(appearances: Appearances, taken: Sequence[str]) -> str:
    """The dice's default name; if it is taken, with their pips' colour, shade or a number."""
    fitting = _descriptions(appearances)
    names = chain(fitting, (f"{fitting[0]} {n}" for n in count(2)))
    return next(name for name in names if find(name, taken) is None)


def _descriptions(appearances: Appearances) -> list[str]:
    """The dice's default name, and then that name with each thing that marks them out."""
    colour = DEFAULT_COLOURS[default_chances(appearances).mean(axis=0).argmax()]
    body, pips = features_of(appearances).body_and_pips()
    red, green, blue = to_srgb(pips)
    names = [colour]
    if green > _GOLD_OVER_BLUE * blue and green > _GOLD_OVER_RED * red > _GOLD_LEAST:
        names.append(f"{colour} with gold pips")
    elif red > max(_RED_OVER_OTHERS * max(green, blue), _RED_LEAST):
        names.append(f"{colour} with red pips")
    if colour not in ("black", "grey", "white"):
        if body.max() < _DARK_BELOW:
            names.append(f"dark {colour}")
        elif body.min() > _PALE_GREYNESS * body.max() and body @ LUMINANCE > _PALE_FROM:
            names.append(f"pale {colour}")
    return names


def _known(dice: Sequence[Die], dice_set: DiceSet) -> list[str]:
    """The set's name for each die, or "" for a stranger."""
    if not dice_set.examples or not dice:
        return [""] * len(dice)
    likeliest = taught_chances(dice, dice_set).argmax(axis=1)
    return [(*dice_set.colours, "")[index] for index in likeliest]
