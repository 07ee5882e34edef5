"""Which die of a look is which die of the table as it last rested."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.vision.track.config import Matching
from dicelens.vision.track.observations import (
    Detection,
    Look,
    Place,
    Track,
    gap_within,
    pair_up,
    reach,
)
from dicelens.vision.track.thrown_or_not import Departure, is_misplaced, judge
from dicelens.vision.types import DieDoubt, Motion

_READ_IN_DOUBT = frozenset({DieDoubt.VALUE, DieDoubt.SIDES})


@dataclass(frozen=True, slots=True)
class Association:
    """The dice in view, each with its id and `motion`, and the `absent` ones that may come back.

    `moved` are the detections of those that did not stay. Each pair of ids in `mixed_up` is a
    knocked die and a thrown one that could be the other way round. `handled` says that a die
    left its place with nothing to strike it.
    """

    tracks: tuple[Track, ...]
    absent: tuple[Track, ...]
    moved: tuple[Detection, ...]
    mixed_up: tuple[tuple[int, int], ...]
    handled: bool


def associate(tracks: Sequence[Track], look: Look, next_id: int, config: Matching) -> Association:
    """Give each die its id. A new die's is `next_id` plus its index in the look.

    A die has moved only if the detector and the pixels agree on it, so that neither a misreading
    nor a shadow makes a throw.
    """
    known = list(zip(tracks, look.places, strict=True))
    stayed = _stayed(known, look, config)
    unmatched = [n for n in range(len(known)) if n not in stayed.values()]
    remaining = [n for n in unmatched if _may_remain(*known[n], look, config)]
    gone = {n: Departure(*known[n]) for n in unmatched if n not in remaining}
    arrivals = {
        index: found
        for index, found in enumerate(look.detections)
        if index not in stayed and (found.arrived or _turned_over(found, known, config))
    }
    verdict = judge(arrivals, gone, others_stayed=bool(stayed or remaining), config=config)
    same = stayed | verdict.same
    in_view = []
    for index, found in enumerate(look.detections):
        motion = verdict.motions.get(index, Motion.STAYED)
        earlier = tracks[same[index]] if index in same else None
        track_id = earlier.die.track_id if earlier else next_id + index
        die = replace(found.die, track_id=track_id, motion=motion)
        in_view.append(Track(die, found.tint, die.moved or bool(earlier and earlier.thrown)))
    thrown = any(track.die.moved for track in in_view)
    absent = []
    for n in unmatched:
        track, place = known[n]
        x, y = place.xy
        track = replace(track, die=replace(track.die, x=x, y=y, motion=Motion.STAYED))
        if n in gone:
            if track.thrown and not (thrown or track.unconfirmed or n in same.values()):
                absent.append(replace(track, taken=True))
        elif not place.covered and not track.hidden:
            # The place looks as it did, so the detector has overlooked the die.
            in_view += [] if track.die.doubts else [track]
        elif place.covered or not thrown:
            absent.append(replace(track, hidden=True))
    mixed_up = tuple(
        (knocked, next_id + other)
        for index, other in verdict.mixed_up
        if (knocked := in_view[index].die.track_id) is not None
    )
    moved = tuple(arrivals[index] for index in verdict.motions)
    handled = any(not (left.place.struck or left.track.taken) for left in gone.values())
    return Association(tuple(in_view), tuple(absent), moved, mixed_up, handled)


def _stayed(known: Sequence[tuple[Track, Place]], look: Look, config: Matching) -> dict[int, int]:
    """For each detection of a die that lies where it lay, the index of its track."""

    def within(edges: float) -> dict[int, int]:
        return pair_up(
            [
                [
                    gap_within(_xy(found), place.xy, reach(found.die, track.die, edges))
                    if not track.taken and _may_be(found, track)
                    else math.inf
                    for track, place in known
                ]
                for found in look.detections
            ]
        )

    stayed = within(config.jostled)
    lying = [n for n, (track, _) in enumerate(known) if not (track.hidden or track.taken)]
    if all(n in stayed.values() or _may_remain(*known[n], look, config) for n in lying):
        return stayed
    pushed = within(config.nudged)
    rest = (found for index, found in enumerate(look.detections) if index not in pushed)
    if len(look.detections) < len(lying) and not any(found.arrived for found in rest):
        return pushed
    # When a handful is gathered and thrown, one die may well land where its twin lay.
    untouched = within(config.untouched)
    return {i: n for i, n in stayed.items() if i in untouched or not look.detections[i].arrived}


def _may_remain(track: Track, place: Place, look: Look, config: Matching) -> bool:
    """Whether a die that the detector does not find could be there all the same."""
    occupied = any(
        math.dist(place.xy, _xy(found)) < reach(found.die, track.die, config.same_place)
        for found in look.detections
    )
    if occupied or track.taken or track.unconfirmed:
        return False
    return place.covered or not place.changed


def _may_be(found: Detection, track: Track) -> bool:
    if not found.turned:
        return True
    now, then = found.die, track.die
    if is_misplaced(then) and not is_misplaced(now):
        # Any move of such a die is meant as the answer to its question.
        return not found.arrived
    unsure = None in (now.value, then.value) or _READ_IN_DOUBT & {*now.doubts, *then.doubts}
    same_face = now.value is not None and (now.sides, now.value) == (then.sides, then.value)
    return same_face or (bool(unsure) and not found.arrived)


def _turned_over(found: Detection, known: Sequence[tuple[Track, Place]], config: Matching) -> bool:
    """Whether a die shows another face on the very spot, where its outline has hardly changed."""
    return any(
        math.dist(_xy(found), place.xy) < reach(found.die, track.die, config.jostled)
        and not (track.taken or _may_be(found, track))
        for track, place in known
    )


def _xy(found: Detection) -> tuple[float, float]:
    return found.die.x, found.die.y
