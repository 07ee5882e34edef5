"""When to run the nets and when a throw is over: a pure state machine over observations.

For each frame: `notice` any activity; if `wants_look`, run the nets and `take` the look; then
`conclude`. Times are the source's own, so a file behaves as a camera does.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.vision.track.associate import Settlement, settle
from dicelens.vision.track.observations import Activity, Look, Lying
from dicelens.vision.track.vote import firm_up
from dicelens.vision.types import Die, DieDoubt, Motion, PictureDoubt, Reading

FIRST_LOOK_S = 0.09
BETWEEN_LOOKS_S = 0.06
BETWEEN_IDLE_LOOKS_S = 0.25
REST_S = 0.29
# While something else moves, the dice must rest for longer: it may be a die about to join them.
REST_AMID_MOTION_S = 0.39
# How long to wait for a hand to leave: one apart from the dice, and one that is at them. What
# stays for longer was no hand, but a tray or a book that has been put down.
HAND_APART_S = 2.5
HAND_AT_DICE_S = 5.0
# Motion that has gone on for longer than any die spins is something else.
LONGEST_ROLL_S = 4.0
QUICK_LOOKS = 2
MOST_LOOKS = 4


@dataclass(frozen=True, slots=True)
class Landing:
    """The table after a throw, before colours have names. Each die has its `motion`."""

    reading: Reading
    time_s: float
    hand_between: bool


@dataclass(frozen=True, slots=True)
class TrackerState:
    """All that is remembered between frames.

    `moved_s` is when anything last moved. `loose_s` is when something did that might be a die,
    and `loose_since_s` when that began. `looks` are at dice that have not moved since; `thrown`
    are those that any of them found new, at rest since `landed_s`. `unfinished` asks for more.
    """

    moved_s: float
    loose_s: float
    loose_since_s: float
    known: tuple[Lying, ...] = ()
    next_serial: int = 0
    settled: bool = False
    next_look_s: float = -math.inf
    looks: tuple[Look, ...] = ()
    thrown: tuple[Die, ...] = ()
    landed_s: float = -math.inf
    unfinished: bool = True


def begin(time_s: float, earlier: TrackerState | None = None) -> TrackerState:
    """The state at a first frame. After a break, dice that still lie keep their serials."""
    if earlier is None:
        return TrackerState(time_s, time_s, time_s)
    known = tuple(replace(die, unconfirmed=True) for die in earlier.known)
    return TrackerState(time_s, time_s, time_s, known, earlier.next_serial)


def notice(vigil: TrackerState, time_s: float, activity: Activity) -> TrackerState:
    """Take in a frame in which something moved."""
    # A die that is just coming into view is joined to the border too.
    onset = not vigil.thrown and time_s - vigil.moved_s > BETWEEN_IDLE_LOOKS_S / 2
    if activity is Activity.LOOSE or onset:
        since_s = vigil.loose_since_s if time_s - vigil.loose_s <= 2 * REST_S else time_s
        vigil = replace(vigil, loose_s=time_s, loose_since_s=since_s)
        if not _endless(vigil):
            vigil = _without_looks(vigil, time_s)
    return replace(vigil, settled=False, moved_s=time_s)


def wants_look(vigil: TrackerState, time_s: float) -> bool:
    """Whether the nets should run on this frame."""
    if vigil.settled or not vigil.unfinished or time_s < vigil.next_look_s:
        return False
    return bool(vigil.thrown) or time_s - vigil.moved_s >= FIRST_LOOK_S or _calm(vigil, time_s)


def wants_thorough(vigil: TrackerState) -> bool:
    """Whether that look should be the slower kind, since the quick ones left something open."""
    return len(vigil.looks) >= QUICK_LOOKS


def take(vigil: TrackerState, look: Look) -> TrackerState:
    """Take in a look. One at dice that still move, or are in a hand, starts the count anew."""
    moved = settle(vigil.known, look, vigil.next_serial).moved
    thrown = [seen for seen, so in zip(look.dice, moved, strict=False) if so]
    rest_s = min((seen.rest_s for seen in thrown), default=math.inf)
    still_s = look.time_s - vigil.moved_s
    if any(seen.touched for seen in thrown):
        held = rest_s < HAND_AT_DICE_S
    elif not thrown and vigil.moved_s == vigil.loose_since_s:
        # What comes whole in a single frame is no hand, but a cut or a lamp's new shadow.
        held = False
    else:
        # A hand that comes only after the dice have been read takes nothing from the throw.
        held = look.hand and not vigil.thrown and (rest_s if thrown else still_s) < HAND_APART_S
    if held or rest_s < FIRST_LOOK_S:
        soon = bool(thrown) and rest_s < 1
        return _without_looks(vigil, look.time_s + BETWEEN_IDLE_LOOKS_S / (2 if soon else 1))
    looks = (*(each for each in vigil.looks if look.time_s - each.time_s < rest_s), look)
    awaited = tuple(seen.sighting for seen in thrown) or vigil.thrown
    idle = not awaited and still_s < FIRST_LOOK_S
    return replace(
        vigil,
        looks=looks,
        thrown=awaited,
        landed_s=max(vigil.landed_s, look.time_s - rest_s),
        unfinished=_unfinished(looks, bool(awaited)),
        next_look_s=look.time_s + (BETWEEN_IDLE_LOOKS_S if idle else BETWEEN_LOOKS_S),
    )


def conclude(
    vigil: TrackerState, time_s: float, *, last: bool = False
) -> tuple[TrackerState, Landing | None]:
    """Settle the table as last looked at, if it has rested or this is a video's `last` frame."""
    if not vigil.looks or (vigil.unfinished and not last):
        return vigil, None
    still = last or time_s - vigil.moved_s >= REST_S
    apart = _calm(vigil, time_s) and time_s - vigil.landed_s >= REST_AMID_MOTION_S
    if vigil.thrown and not (still or apart):
        return vigil, None
    look = firm_up(vigil.looks).look
    settlement = settle(vigil.known, look, vigil.next_serial)
    after = replace(
        _without_looks(vigil, time_s + (0 if still else BETWEEN_IDLE_LOOKS_S)),
        known=settlement.dice + settlement.hidden,
        next_serial=vigil.next_serial + len(look.dice),
        settled=vigil.moved_s <= look.time_s,
    )
    return after, _landing(settlement, look, time_s) if any(settlement.moved) else None


def _without_looks(vigil: TrackerState, next_look_s: float) -> TrackerState:
    return replace(
        vigil, looks=(), thrown=(), landed_s=-math.inf, unfinished=True, next_look_s=next_look_s
    )


def _endless(vigil: TrackerState) -> bool:
    return vigil.loose_s - vigil.loose_since_s > LONGEST_ROLL_S


def _calm(vigil: TrackerState, time_s: float) -> bool:
    """Whether nothing that could be a die has moved of late, whatever else has."""
    return time_s - vigil.loose_s >= REST_S or _endless(vigil)


def _unfinished(looks: Sequence[Look], thrown: bool) -> bool:
    if len(looks) < QUICK_LOOKS:
        # A bare table with nothing new on it needs no second opinion.
        return bool(looks[0].dice) or looks[0].unexplained
    firmed = firm_up(looks)
    if len(looks) > QUICK_LOOKS:
        return thrown and firmed.disputed and len(looks) < MOST_LOOKS
    doubted = firmed.look.doubts or any(seen.sighting.doubts for seen in firmed.look.dice)
    return firmed.look.unexplained or (thrown and (firmed.disputed or bool(doubted)))


def _landing(settlement: Settlement, look: Look, time_s: float) -> Landing:
    # A thing that may be no die, and that never came, is part of the table.
    shown = [
        (die, moved)
        for die, moved in zip(settlement.dice, settlement.moved, strict=True)
        if die.thrown or DieDoubt.MAYBE_NOT_A_DIE not in die.sighting.doubts
    ]
    doubts = set(look.doubts) | ({PictureDoubt.MAYBE_MISSED} if look.unexplained else set())
    dice = tuple(
        replace(die.sighting, track_id=die.serial, motion=Motion.THROWN if moved else Motion.STAYED)
        for die, moved in shown
    )
    others = tuple(
        replace(it, motion=Motion.THROWN if it in look.new_others else Motion.STAYED)
        for it in look.others
    )
    ordered = tuple(doubt for doubt in PictureDoubt if doubt in doubts)
    return Landing(Reading(0, 0, dice, others, ordered), time_s, hand_between=True)
