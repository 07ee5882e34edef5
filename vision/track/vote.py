"""Makes one reading of several looks at dice that rest, so that no single frame decides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from dicelens.vision.track.observations import Look, Seen, pair_up, reach
from dicelens.vision.types import DieDoubt, PictureDoubt

THOROUGH_WEIGHT = 2.0
# Looks that differ on a value leave it in doubt unless this much of their belief is in one.
SURE_ENOUGH = 0.7
Votes = list[tuple[Seen, float]]


@dataclass(frozen=True, slots=True)
class Firmed:
    """What the looks agree on, placed as in the last. `disputed` asks for one more look."""

    look: Look
    disputed: bool


def firm_up(looks: Sequence[Look]) -> Firmed:
    """Vote on each die, its value and its doubts. A thorough look counts double."""
    weights = [THOROUGH_WEIGHT if look.thorough else 1.0 for look in looks]
    shares: list[float] = []

    def most(ayes: Iterable[float], of: float) -> bool:
        shares.append(sum(ayes) / of)
        return shares[-1] >= 0.5

    dice = []
    for votes in _gather(looks, weights):
        weight = sum(each for _, each in votes)
        seen = _merge(votes)
        doubts = {
            doubt
            for doubt in DieDoubt
            if most((each for one, each in votes if doubt in one.sighting.doubts), weight)
        }
        most((each for one, each in votes if one.sighting.value == seen.sighting.value), weight)
        if len({one.sighting.value for one, _ in votes}) > 1:
            doubts |= {DieDoubt.VALUE} if (seen.sighting.confidence or 0) < SURE_ENOUGH else set()
        # A die that was seen twice with no doubt is too good to drop in silence.
        if not most([weight], sum(weights)) and (len(votes) < 2 or doubts):
            continue
        if weight <= sum(weights) / 2:
            doubts.add(DieDoubt.MAYBE_NOT_A_DIE)
        ordered = tuple(doubt for doubt in DieDoubt if doubt in doubts)
        dice.append(replace(seen, sighting=replace(seen.sighting, doubts=ordered)))

    def held(found: Iterable[bool]) -> bool:
        return most((each for each, so in zip(weights, found, strict=True) if so), sum(weights))

    picture = tuple(
        doubt
        for doubt in PictureDoubt
        if doubt is not PictureDoubt.NO_DICE and held(doubt in look.doubts for look in looks)
    )
    unexplained = held(look.unexplained for look in looks)
    last = replace(looks[-1], dice=tuple(dice), doubts=picture, unexplained=unexplained)
    return Firmed(last, any(0.3 < share < 0.7 for share in shares))


def _gather(looks: Sequence[Look], weights: Sequence[float]) -> list[Votes]:
    """Each die's sightings, newest first, with the dice in the order of the last look."""
    dice: list[Votes] = []
    for look, weight in zip(reversed(looks), reversed(weights), strict=True):
        places = [votes[0][0].steady_xy for votes in dice]
        within = [[reach(s.sighting, v[0][0].sighting, 0.6) for v in dice] for s in look.dice]
        pairs = pair_up([seen.steady_xy for seen in look.dice], places, within)
        for index, seen in enumerate(look.dice):
            if index in pairs:
                dice[pairs[index]].append((seen, weight))
            else:
                dice.append([(seen, weight)])
    return dice


def _merge(votes: Votes) -> Seen:
    newest = votes[0][0]
    total = sum(weight for _, weight in votes)
    chances = tuple(
        sum(seen.sighting.chances[face] * weight for seen, weight in votes) / total
        for face in range(6)
    )
    value = chances.index(max(chances)) + 1
    belief = sum(
        (seen.sighting.confidence or 0) * weight
        for seen, weight in votes
        if seen.sighting.value == value
    )
    measures = zip(*(seen.sighting.appearance for seen, _ in votes), strict=True)
    sighting = replace(
        newest.sighting,
        value=value,
        chances=chances,
        confidence=belief / total,
        appearance=tuple(median(measure) for measure in measures),
    )
    return replace(newest, sighting=sighting)
