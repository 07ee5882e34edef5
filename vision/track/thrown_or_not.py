"""Whether the dice that moved were thrown, knocked by a thrown die, or only slid by a hand."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from dicelens.vision.track.config import Matching
from dicelens.vision.track.observations import Detection, Place, Track, edge, pair_up, reach
from dicelens.vision.types import Die, DieDoubt, Motion


@dataclass(frozen=True, slots=True)
class Departure:
    """A die that is no longer where it lay."""

    track: Track
    place: Place

    @property
    def struck(self) -> bool:
        """Whether it left since the last rest, while something rolled and no hand was over it."""
        return self.place.struck and not self.track.taken


@dataclass(frozen=True, slots=True)
class Judgement:
    """By the arrivals' keys: the `motions` of those that count, and which departure each is.

    Each pair in `mixed_up` is a knocked die and a thrown one that could be the other way round.
    """

    motions: dict[int, Motion]
    same: dict[int, int] = field(default_factory=dict)
    mixed_up: tuple[tuple[int, int], ...] = ()


Arrivals = Mapping[int, Detection]
Departures = Mapping[int, Departure]


def judge(
    arrivals: Arrivals, gone: Departures, *, others_stayed: bool, config: Matching
) -> Judgement:
    """What became of the dice that lie in new places, given those that left theirs."""
    struck = {n: left for n, left in gone.items() if left.struck}
    all_tumbled = len(struck) > 1 and not others_stayed
    if struck and not all_tumbled and len(arrivals) > len(struck):
        return _knocked(arrivals, struck, config)
    twins = _paired(arrivals, gone, _gap_to_twin)
    new_faces = [found for index, found in arrivals.items() if index not in twins]
    if not new_faces and all(_set_down(found, config) for found in arrivals.values()):
        if all(_may_be_sorted(gone[n]) for n in twins.values()):
            return Judgement(dict.fromkeys(arrivals, Motion.SLID), twins)
    elif len(arrivals) == 1 and not gone and _is_no_die(new_faces[0], config):
        return Judgement({})
    elif struck and others_stayed and len(arrivals) == len(struck):
        pass  # With no hand and no new die, one has toppled or the table was bumped.
    elif _is_throw(arrivals, gone, twins, config) or (all_tumbled and new_faces):
        slid = _slid_beforehand(arrivals, twins, config)
        motions = {index: Motion.SLID if index in slid else Motion.THROWN for index in arrivals}
        return Judgement(motions, slid)
    rest = {index: found for index, found in arrivals.items() if index not in twins}
    untaken = {n: left for n, left in gone.items() if n not in twins.values()}
    return Judgement(dict.fromkeys(arrivals, Motion.UNCLEAR), twins | _paired(rest, untaken, _gap))


def is_misplaced(die: Die) -> bool:
    """Whether a die lies so that it cannot count until it is moved."""
    return DieDoubt.COCKED in die.doubts or DieDoubt.CUT_OFF in die.doubts


def _is_throw(
    arrivals: Arrivals, gone: Departures, twins: Mapping[int, int], config: Matching
) -> bool:
    new_faces = [found for index, found in arrivals.items() if index not in twins]
    if not new_faces:
        return any(_rethrown(arrivals[index], gone[n], config) for index, n in twins.items())
    if len(new_faces) >= config.cupful or any(
        found.travel >= config.rolled for found in arrivals.values()
    ):
        return True
    toppled = any(left.struck for left in gone.values())
    return not (toppled or new_faces[0].from_hand)


def _knocked(arrivals: Arrivals, struck: Departures, config: Matching) -> Judgement:
    """More dice came than were struck, so the rest were thrown."""

    def cost(found: Detection, left: Departure) -> float:
        other_face = not _same_face(found.die, left.track.die)
        off_colour = math.dist(found.tint, left.track.tint)
        return _gap(found, left) + config.other_face * other_face + config.other_colour * off_colour

    same = _paired(arrivals, struck, cost)
    mixed_up = tuple(
        (index, other)
        for index, n in same.items()
        for other, found in arrivals.items()
        if other not in same
        and not _same_face(found.die, arrivals[index].die)
        and cost(found, struck[n]) < cost(arrivals[index], struck[n]) + config.other_face
    )
    motions = {index: Motion.KNOCKED if index in same else Motion.THROWN for index in arrivals}
    return Judgement(motions, same, mixed_up)


def _slid_beforehand(
    arrivals: Arrivals, twins: Mapping[int, int], config: Matching
) -> dict[int, int]:
    """The dice that were put aside, and lay still, before the others began to roll."""
    rolls = [found for found in arrivals.values() if found.travel >= config.rolled]
    rolling_s = max((found.path.ago_s for found in rolls if found.path), default=math.inf)
    return {
        index: n
        for index, n in twins.items()
        if _set_down(arrivals[index], config) and arrivals[index].rest_s > rolling_s
    }


def _set_down(found: Detection, config: Matching) -> bool:
    return found.from_hand and found.travel < config.let_go


def _may_be_sorted(left: Departure) -> bool:
    """A die that left the view may have been thrown unseen, and a misplaced one is awaited."""
    return not (left.track.taken or is_misplaced(left.track.die))


def _is_no_die(found: Detection, config: Matching) -> bool:
    """A lone thing that cannot be read and did not roll is as likely a pawn or a token."""
    return found.die.value is None and found.travel < config.let_go


def _rethrown(found: Detection, left: Departure, config: Matching) -> bool:
    """Whether a die that shows its old face has rolled all the same, and was not just shoved."""
    if found.path is None:
        return False
    if left.track.taken:
        return found.travel >= (config.rolled if found.from_hand else config.let_go)
    shoved = math.dist(found.path.origin, left.place.xy) < config.shoved_from * edge(found.die)
    return found.travel >= config.rolled and not shoved


def _same_face(one: Die, other: Die) -> bool:
    return (one.marks, one.sides, one.value) == (other.marks, other.sides, other.value)


def _gap(found: Detection, left: Departure) -> float:
    """In edges; infinite between dice of two sizes."""
    one_edge = reach(found.die, left.track.die, 1)
    return math.dist((found.die.x, found.die.y), left.place.xy) / one_edge if one_edge else math.inf


def _gap_to_twin(found: Detection, left: Departure) -> float:
    return _gap(found, left) if _same_face(found.die, left.track.die) else math.inf


def _paired(
    arrivals: Arrivals, gone: Departures, cost: Callable[[Detection, Departure], float]
) -> dict[int, int]:
    pairs = pair_up([[cost(found, left) for left in gone.values()] for found in arrivals.values()])
    return {list(arrivals)[i]: list(gone)[j] for i, j in pairs.items()}
