"""Which of the dice in a look were thrown, given the table as it last settled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.vision.track.observations import (
    CHANGED_BELOW,
    TURNED_BELOW,
    Look,
    Lying,
    Seen,
    pair_up,
    reach,
)
from dicelens.vision.types import DieDoubt

# How many edges a die may be pushed, its face still up: by other dice, or by a hand taking some.
UNTOUCHED = 0.15
KNOCKED = 0.4
NUDGED = 1.0
MISPLACED = frozenset({DieDoubt.COCKED, DieDoubt.CUT_OFF})


@dataclass(frozen=True, slots=True)
class Settlement:
    """The dice in view with whether each `moved`, and those that must still lie under something."""

    dice: tuple[Lying, ...]
    moved: tuple[bool, ...]
    hidden: tuple[Lying, ...]


def settle(known: Sequence[Lying], look: Look, next_serial: int) -> Settlement:
    """Tell thrown dice from those that stayed. New serials count up from `next_serial`.

    A die is thrown only if the nets and the pixels agree on it, so that neither a misreading nor
    a shadow makes a throw.
    """
    stayed = _stayed(known, look, KNOCKED)
    taken = (old for index, old in enumerate(known) if index not in stayed.values())
    if any(not old.hidden and not _may_remain(old, look) for old in taken):
        pushed = _stayed(known, look, NUDGED)
        fewer = len(look.dice) < sum(not old.hidden for old in known)
        if fewer and not any(seen.arrived for i, seen in enumerate(look.dice) if i not in pushed):
            stayed = pushed
        else:
            # When a handful is gathered and thrown, one die may well land where its twin lay.
            strays = _stayed(known, look, UNTOUCHED)
            stayed = {i: j for i, j in stayed.items() if i in strays or not look.dice[i].arrived}
    dice, moved = [], []
    for index, seen in enumerate(look.dice):
        if index in stayed:
            old = known[stayed[index]]
            dice.append(Lying(seen.sighting, old.serial, old.thrown))
            moved.append(False)
        else:
            moved.append(seen.arrived or _turned(seen, known, look))
            dice.append(Lying(seen.sighting, next_serial + index, moved[-1]))
    hidden = []
    for index, old in enumerate(known):
        if index in stayed.values() or not _may_remain(old, look):
            continue
        trace = look.traces[old.serial]
        old = replace(old, sighting=replace(old.sighting, x=trace.xy[0], y=trace.xy[1]))
        if not trace.covered and not old.hidden:
            # The place looks as it did, so the nets have overlooked the die.
            if not old.sighting.doubts:
                dice.append(old)
                moved.append(False)
        elif trace.covered or not any(moved):
            hidden.append(replace(old, hidden=True))
    return Settlement(tuple(dice), tuple(moved), tuple(hidden))


def _may_remain(old: Lying, look: Look) -> bool:
    """Whether a die that the nets do not find could be there all the same."""
    trace = look.traces[old.serial]
    dice = (seen.sighting for seen in look.dice)
    taken = any(math.dist(trace.xy, (d.x, d.y)) < reach(d, old.sighting, 0.6) for d in dice)
    return not (taken or old.unconfirmed) and (trace.covered or trace.likeness >= CHANGED_BELOW)


def _stayed(known: Sequence[Lying], look: Look, edges: float) -> dict[int, int]:
    """For each die of the look that is a known one, its index among those."""
    within = [
        [reach(seen.sighting, old.sighting, edges) if _may_be(seen, old) else 0.0 for old in known]
        for seen in look.dice
    ]
    places = [(seen.sighting.x, seen.sighting.y) for seen in look.dice]
    return pair_up(places, [look.traces[old.serial].xy for old in known], within)


def _may_be(seen: Seen, old: Lying) -> bool:
    if not seen.stirred or seen.likeness >= TURNED_BELOW:
        return True
    if MISPLACED.intersection(old.sighting.doubts) - set(seen.sighting.doubts):
        # Any move of such a die is meant as the answer to its question.
        return not seen.arrived
    unsure = DieDoubt.VALUE in (*seen.sighting.doubts, *old.sighting.doubts)
    return seen.sighting.value == old.sighting.value or (unsure and not seen.arrived)


def _turned(seen: Seen, known: Sequence[Lying], look: Look) -> bool:
    """Whether a die shows another face on the very spot, where its outline has hardly changed."""
    place = (seen.sighting.x, seen.sighting.y)
    return any(
        math.dist(place, look.traces[old.serial].xy) < reach(seen.sighting, old.sighting, KNOCKED)
        and not _may_be(seen, old)
        for old in known
    )
