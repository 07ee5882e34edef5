"""Makes one reading of several looks at dice that rest, so that no single frame decides."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from dicelens.vision.track.config import TrackerConfig, Voting
from dicelens.vision.track.observations import Detection, Look, gap_within, pair_up, reach
from dicelens.vision.types import Die, DieDoubt, PictureDoubt

Ballots = list[tuple[Die, float]]


@dataclass(frozen=True, slots=True)
class Vote:
    """What the looks agree on, placed as in the last. `disputed` asks for one more look."""

    look: Look
    disputed: bool


def vote(looks: Sequence[Look], config: TrackerConfig) -> Vote:
    """Vote on each die, its shape, its value and its doubts. A thorough look counts for more."""
    weights = [config.voting.thorough_weight if look.thorough else 1.0 for look in looks]
    shares: list[float] = []

    def most(ayes: Iterable[float], of: float) -> bool:
        shares.append(sum(ayes) / of)
        return shares[-1] >= 0.5

    detections = []
    for newest, ballots in _by_die(looks, weights, config.matching.same_place):
        weight = _weight(ballots)
        elected = _elect(ballots, config.voting)
        doubts = set(elected.doubts) | {
            doubt
            for doubt in DieDoubt
            if most((each for die, each in ballots if doubt in die.doubts), weight)
        }
        most((each for die, each in ballots if _face(die) == _face(elected)), weight)
        # A die that was seen twice with no doubt is too good to drop in silence.
        if not most([weight], sum(weights)) and (len(ballots) < 2 or doubts):
            continue
        if weight <= sum(weights) / 2:
            doubts.add(DieDoubt.MAYBE_NOT_A_DIE)
        ordered = tuple(doubt for doubt in DieDoubt if doubt in doubts)
        die = replace(elected, x=newest.die.x, y=newest.die.y, doubts=ordered)
        detections.append(replace(newest, die=die))

    def held(found: Iterable[bool]) -> bool:
        return most((each for each, so in zip(weights, found, strict=True) if so), sum(weights))

    picture = tuple(
        doubt
        for doubt in PictureDoubt
        if doubt is not PictureDoubt.NO_DICE and held(doubt in look.doubts for look in looks)
    )
    unexplained = [
        tuple(
            thing
            for thing in look.unexplained
            if all(_gap(thing, found, 1) == math.inf for found in detections)
        )
        for look in looks
    ]
    agreed = replace(
        looks[-1],
        detections=tuple(detections),
        doubts=picture,
        unexplained=max(reversed(unexplained), key=len) if held(map(bool, unexplained)) else (),
    )
    return Vote(agreed, any(min(share, 1 - share) > config.voting.disputed for share in shares))


def _by_die(
    looks: Sequence[Look], weights: Sequence[float], edges: float
) -> list[tuple[Detection, Ballots]]:
    """Each die's newest detection, and its readings from the newest back."""
    dice: list[tuple[Detection, Ballots]] = []
    for look, weight in zip(reversed(looks), reversed(weights), strict=True):
        pairs = pair_up([[_gap(it, other, edges) for other, _ in dice] for it in look.detections])
        for index, found in enumerate(look.detections):
            if index in pairs:
                dice[pairs[index]][1].append((found.die, weight))
            else:
                dice.append((found, [(found.die, weight)]))
    return dice


def _elect(ballots: Ballots, config: Voting) -> Die:
    """The likeliest shape and its likeliest face, with only the doubts that disagreement raises."""
    shapes = sorted(
        _grouped(ballots, lambda die: (die.marks, die.sides)), key=_weight, reverse=True
    )
    shape, *rivals = shapes
    chances = tuple(
        sum(chance * weight for chance, (_, weight) in zip(face, shape, strict=True))
        / _weight(shape)
        for face in zip(*(die.chances for die, _ in shape), strict=False)
    )

    def support(face: Ballots) -> float:
        own = face[0][0].chances
        return chances[own.index(max(own))] if chances else _weight(face)

    faces = _grouped(shape, _face)
    face = max(faces, key=support)
    newest = face[0][0]
    belief = sum((die.confidence or 0) * weight for die, weight in face) / _weight(ballots)
    doubts = []
    if belief < config.sure_enough and newest.value is not None:
        read_as = [rival[0][0] for rival in rivals]
        doubts += [DieDoubt.VALUE] * (len(faces) > 1 or any(d.value is None for d in read_as))
        doubts += [DieDoubt.SIDES] * any(die.value is not None for die in read_as)
    shapes_too = (*(rival[0][0] for rival in rivals), *newest.other_shapes)
    other_shapes = {die.sides: die for die in reversed(shapes_too) if die.value is not None}
    measures = zip(*(die.appearance for die, _ in shape), strict=False)
    return replace(
        newest,
        chances=chances,
        confidence=None if newest.confidence is None else belief,
        doubts=tuple(doubts),
        appearance=tuple(median(measure) for measure in measures),
        other_shapes=tuple(other_shapes.values()),
    )


def _gap(one: Detection, other: Detection, edges: float) -> float:
    return gap_within(one.steady_xy, other.steady_xy, reach(one.die, other.die, edges))


def _grouped(ballots: Ballots, key: Callable[[Die], Hashable]) -> list[Ballots]:
    groups: dict[Hashable, Ballots] = {}
    for ballot in ballots:
        groups.setdefault(key(ballot[0]), []).append(ballot)
    return list(groups.values())


def _face(die: Die) -> Hashable:
    return die.marks, die.sides, die.value


def _weight(ballots: Ballots) -> float:
    return sum(weight for _, weight in ballots)
