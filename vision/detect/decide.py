"""Weighs a picture's candidates: which are dice, which are in doubt, and which are nothing."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from dicelens.models.runtime import SHIPPED
from dicelens.vision.detect.augment import Candidate
from dicelens.vision.detect.logos import bears_a_picture, is_of_their_set
from dicelens.vision.detect.pips import NO_DIE, OTHER_DIE
from dicelens.vision.detect.tilt import tilts
from dicelens.vision.types import DieDoubt, Spot

_MAYBE_DIE = 0.1  # From this chance up, a thing that is left out raises a question.
_SURELY_DIE = 0.9
_FLATTEST = 0.02  # The mean spread of a bare table's levels, as a share of its brightness.
_LIKE_SIZE = 0.4  # The logarithm of the ratio within which dice of one throw mostly lie.


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Where belief turns into doubt. The shipped ones lie beside the nets.

    `belief` is the intercept and the weights of `evidence`, in log odds.
    """

    belief: Sequence[float]
    temperature: float
    sure_value: float
    sure_die: float
    cocked: float


@cache
def shipped_thresholds() -> Thresholds:
    return Thresholds(**json.loads((SHIPPED / "thresholds.json").read_text(encoding="utf-8")))


@dataclass(frozen=True, slots=True)
class Verdict:
    """A candidate taken for a pip die. `presence` is the chance that it is one.

    `chances` are those of its six values, and `tilt` is how far it leans from its neighbours.
    """

    candidate: Candidate
    presence: float
    chances: tuple[float, ...]
    tilt: float
    doubts: tuple[DieDoubt, ...]

    @property
    def confidence(self) -> float:
        return self.presence * max(self.chances)


@dataclass(frozen=True, slots=True)
class Verdicts:
    dice: tuple[Verdict, ...]
    others: tuple[Spot, ...]
    maybe_missed: bool


def weigh(candidates: Sequence[Candidate], width: int, height: int, limits: Thresholds) -> Verdicts:
    """Decide on every candidate in the light of the rest."""
    sure = plain_dice(candidates)
    ranked = sorted(((belief(c, sure, limits), c) for c in candidates), key=lambda pair: -pair[0])
    pipped: list[tuple[Candidate, float]] = []
    others: list[Spot] = []
    taken: list[Candidate] = []
    maybe_missed = False
    for chance, candidate in ranked:
        if chance < _MAYBE_DIE or any(_part_of(candidate, whole) for whole in taken):
            continue
        if chance < _SURELY_DIE and _is_bare(candidate):
            continue
        if chance < 0.5:
            maybe_missed |= chance * candidate.pipped >= _MAYBE_DIE
            continue
        taken.append(candidate)
        if _has_pips(candidate, sure):
            pipped.append((candidate, chance * candidate.pipped))
        else:
            others.append(candidate.spot)
    leaning = tilts([candidate for candidate, _ in pipped], max(width, height))
    dice = (
        _verdict(candidate, presence, tilt, width, height, limits)
        for (candidate, presence), tilt in zip(pipped, leaning, strict=True)
    )
    return Verdicts(tuple(dice), tuple(others), maybe_missed)


def plain_dice(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that both nets take for dice, of any kind. The rest are judged beside them."""
    return [one for one in candidates if one.chances[NO_DIE] < 0.02 and one.score > 0.5]


def evidence(candidate: Candidate, sure: Sequence[Candidate]) -> tuple[float, ...]:
    """For a die: the reader, the finder, a face that reads as one thing, and a die of its size.

    Against: a size unlike every sure die's, as dust, pips and plugs have.
    """
    clarity = max(candidate.chances[1:]) / (sum(candidate.chances[1:]) + 1e-9)
    ratios = [one.spot.size / candidate.spot.size for one in sure if one is not candidate]
    unlike = min(map(abs, map(math.log, ratios)), default=_LIKE_SIZE)
    return (
        -_logit(candidate.chances[NO_DIE]),
        _logit(candidate.score),
        clarity,
        max(0.0, 1 - unlike / _LIKE_SIZE),
        min(max(0.0, unlike - _LIKE_SIZE), 1.0),
    )


def belief(candidate: Candidate, sure: Sequence[Candidate], limits: Thresholds) -> float:
    """The chance that a candidate is a die of any kind."""
    odds = sum(w * x for w, x in zip(limits.belief, (1, *evidence(candidate, sure)), strict=True))
    return 1 / (1 + math.exp(-odds))


def value_chances(candidate: Candidate, temperature: float) -> tuple[float, ...]:
    """The calibrated chances of the values 1 to 6, given a pip die."""
    weights = [(chance + 1e-9) ** (1 / temperature) for chance in candidate.chances[1:7]]
    return tuple(weight / sum(weights) for weight in weights)


def _has_pips(candidate: Candidate, sure: Sequence[Candidate]) -> bool:
    if bears_a_picture(candidate):
        return is_of_their_set(candidate, sure)
    return candidate.pipped >= 0.5


def _is_bare(candidate: Candidate) -> bool:
    """Whether the crop is a plain table with a speck at most. The reader stretches its contrast."""
    crop = candidate.glances[0].face.crop_rgb
    mean = crop.mean(axis=(0, 1))
    return bool(abs(crop - mean).mean() < _FLATTEST * mean.mean())


def _logit(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def _part_of(part: Candidate, whole: Candidate) -> bool:
    """Whether a candidate lies on a die already taken, as a side face or a pip does."""
    gap = math.hypot(part.spot.x - whole.spot.x, part.spot.y - whole.spot.y)
    if gap > 1.5 * max(part.spot.size, whole.spot.size):
        return False
    if gap < 0.5 * max(part.spot.size, whole.spot.size):
        return True
    if whole.chances[OTHER_DIE] >= 0.5:  # The reader outlines only pip dice.
        return gap < 0.75 * whole.spot.size and part.pipped < 0.5
    face = whole.glances[0].face
    side = len(face.die)
    column, row = (
        math.floor(side / 2 + (at - middle) / face.spot.size * side / 2)
        for at, middle in ((part.spot.x, face.spot.x), (part.spot.y, face.spot.y))
    )
    return bool(0 <= row < side and 0 <= column < side and face.die[row, column] > 0.6)


def _verdict(
    candidate: Candidate, presence: float, tilt: float, width: int, height: int, limits: Thresholds
) -> Verdict:
    spot, chances = candidate.spot, value_chances(candidate, limits.temperature)
    margin = min(spot.x, spot.y, width - 1 - spot.x, height - 1 - spot.y) / spot.size
    raised = {
        DieDoubt.VALUE: max(chances) < limits.sure_value or candidate.counted < 0.5,
        DieDoubt.MAYBE_NOT_A_DIE: presence < limits.sure_die,
        DieDoubt.CUT_OFF: margin < 0.42,
        DieDoubt.COCKED: tilt > limits.cocked,
    }
    doubts = tuple(doubt for doubt, holds in raised.items() if holds)
    return Verdict(candidate, presence, chances, tilt, doubts)
