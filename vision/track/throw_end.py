"""When to look at the dice, and when a throw has ended: a pure state machine over observations.

For each frame: `notice` any activity; if `wants_look`, run the detector and `take` the look; then
`conclude`. Times are the source's own, so a file behaves as a camera does.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dicelens.vision.track.associate import Association, associate
from dicelens.vision.track.config import Timing, TrackerConfig
from dicelens.vision.track.observations import Activity, Detection, Look, Track
from dicelens.vision.track.vote import vote
from dicelens.vision.types import Die, DieDoubt, PictureDoubt


@dataclass(frozen=True, slots=True)
class TrackerState:
    """All that is remembered between frames."""

    # When anything last moved; when something did that might be a die, and when that began.
    moved_s: float
    loose_s: float
    loose_since_s: float
    tracks: tuple[Track, ...] = ()
    next_id: int = 0
    has_rested: bool = False
    settled: bool = False
    next_look_s: float = -math.inf
    # Looks at dice that have not moved since, and whether they leave anything open.
    looks: tuple[Look, ...] = ()
    unfinished: bool = True
    # The dice that any of them found in new places, and since when those have rested.
    awaited: tuple[Die, ...] = ()
    landed_s: float = -math.inf
    # The last looks at dice that rolled, kept in case a hand takes them before the throw has ended.
    spare_looks: tuple[Look, ...] = ()
    rolled: tuple[Die, ...] = ()
    rolled_until_s: float = -math.inf
    gathered: bool = False


@dataclass(frozen=True, slots=True)
class StillTable:
    """The table as the look of `read_s` found it. It is a throw if any die has `moved`."""

    read_s: float
    dice: tuple[Die, ...]
    doubts: tuple[PictureDoubt, ...]
    mixed_up: tuple[tuple[int, int], ...]
    handled: bool


def begin(time_s: float, earlier: TrackerState) -> TrackerState:
    """The state at a first frame. After a break, dice that still lie keep their ids."""
    tracks = tuple(replace(track, unconfirmed=True) for track in earlier.tracks)
    return TrackerState(time_s, time_s, time_s, tracks, earlier.next_id)


def notice(state: TrackerState, time_s: float, activity: Activity, timing: Timing) -> TrackerState:
    """Take in a frame in which something moved."""
    lay_s = time_s - state.rolled_until_s
    if activity is Activity.GATHERING and state.rolled and lay_s >= timing.rest_before_gathering_s:
        return replace(state, gathered=True, moved_s=time_s)
    # A die that is just coming into view is joined to the border too.
    onset = not state.awaited and time_s - state.moved_s > timing.between_idle_looks_s / 2
    if activity is not Activity.OTHER or onset:
        goes_on = time_s - state.loose_s <= timing.pause_in_roll_s
        since_s = state.loose_since_s if goes_on else time_s
        state = replace(state, loose_s=time_s, loose_since_s=since_s)
        if not _endless(state, timing):
            state = _without_looks(state, time_s)
    return replace(state, settled=False, moved_s=time_s)


def forget_rolled(state: TrackerState) -> TrackerState:
    """The dice that rolled have moved again, so that the spare looks at them no longer hold."""
    return replace(state, spare_looks=(), rolled=(), gathered=False)


def wants_look(state: TrackerState, time_s: float, timing: Timing) -> bool:
    """Whether the detector should run on this frame."""
    if state.settled or state.gathered or not state.unfinished or time_s < state.next_look_s:
        return False
    still = time_s - state.moved_s >= timing.first_look_s
    return bool(state.awaited) or still or _calm(state, time_s, timing)


def wants_thorough(state: TrackerState, timing: Timing) -> bool:
    """Whether that look should be the slower kind, since the quick ones left something open."""
    return len(state.looks) >= timing.quick_looks or any(look.unexplained for look in state.looks)


def wants_thorough_now(state: TrackerState, between_frames_s: float, config: TrackerConfig) -> bool:
    """Whether the frame just looked at should have a thorough look too.

    It should if the quick one saw no die where something landed, or the next frame is far off.
    """
    if not state.looks or not state.unfinished:
        return False
    landed = any(it.travel >= config.matching.let_go for it in state.looks[-1].unexplained)
    return landed or (bool(state.awaited) and between_frames_s >= config.timing.rest_s)


def take(state: TrackerState, look: Look, config: TrackerConfig) -> TrackerState:
    """Take in a look. One at dice that still move, or are in a hand, starts the count anew."""
    timing = config.timing
    moved = _associate(state, look, config).moved
    rest_s = min((found.rest_s for found in moved), default=math.inf)
    rolled = any(found.travel >= config.matching.rolled for found in moved)
    if rolled and rest_s >= timing.first_look_s:
        state = replace(
            state,
            spare_looks=_with(state.spare_looks, look, rest_s)[-timing.most_looks :],
            rolled=tuple(found.die for found in moved),
            rolled_until_s=look.time_s - rest_s,
        )
    if rest_s < timing.first_look_s or _waits_for_hand(state, look, moved, timing):
        soon = rest_s < timing.hand_apart_s / 2
        return _without_looks(state, look.time_s + timing.between_idle_looks_s / (2 if soon else 1))
    looks = _with(state.looks, look, rest_s)
    awaited = tuple(found.die for found in moved) or state.awaited
    idle = not awaited and look.time_s - state.moved_s < timing.first_look_s
    return replace(
        state,
        looks=looks,
        awaited=awaited,
        landed_s=max(state.landed_s, look.time_s - rest_s),
        unfinished=_unfinished(state, looks, bool(awaited), config),
        next_look_s=look.time_s + (timing.between_idle_looks_s if idle else timing.between_looks_s),
    )


def conclude(
    state: TrackerState, time_s: float, config: TrackerConfig, *, last: bool = False
) -> tuple[TrackerState, StillTable | None]:
    """Settle the table as last looked at, if it has rested or this is the `last` frame."""
    timing = config.timing
    still = last or time_s - state.moved_s >= timing.rest_s
    if state.gathered or (last and state.spare_looks and not state.looks):
        look = _in_haste(state, config)
    elif state.looks and (last or not state.unfinished):
        apart = (
            _calm(state, time_s, timing) and time_s - state.landed_s >= timing.rest_amid_motion_s
        )
        if state.awaited and not (still or apart):
            return state, None
        look = vote(state.looks, config).look
    else:
        return state, None
    table = _associate(state, look, config)
    after = replace(
        forget_rolled(
            _without_looks(state, time_s + (0 if still else timing.between_idle_looks_s))
        ),
        tracks=table.tracks + table.absent,
        next_id=state.next_id + len(look.detections) + len(look.unexplained),
        has_rested=True,
        settled=state.moved_s <= look.time_s,
    )
    return after, _rest(table, look)


def _associate(state: TrackerState, look: Look, config: TrackerConfig) -> Association:
    table = associate(state.tracks, look, state.next_id, config.matching)
    rolled = [found for found in look.unexplained if found.travel >= config.matching.rolled]
    if rolled and look.thorough and not table.moved:
        # Something rolled and lies there. That is a throw, though no net can make a die of it.
        look = replace(look, detections=(*look.detections, *rolled))
        return associate(state.tracks, look, state.next_id, config.matching)
    return table


def _waits_for_hand(
    state: TrackerState, look: Look, moved: Sequence[Detection], timing: Timing
) -> bool:
    rest_s = min((found.rest_s for found in moved), default=look.time_s - state.moved_s)
    if any(found.touched for found in moved):
        return rest_s < timing.hand_at_dice_s
    if not moved and state.moved_s == state.loose_since_s:
        # What comes whole in a single frame is no hand, but a cut or a lamp's new shadow.
        return False
    if not moved and rest_s < timing.rest_s and any(place.covered for place in look.places):
        # Whatever is moving over the dice must not become a part of the table.
        return True
    # A hand that comes only after the dice have been read takes nothing from the throw.
    return look.hand and not state.awaited and rest_s < timing.hand_apart_s


def _in_haste(state: TrackerState, config: TrackerConfig) -> Look:
    """The vote of the spare looks. A hand among the dice may have hidden one from them."""
    look = vote(state.spare_looks, config).look
    hidden = all(any(found.touched for found in each.detections) for each in state.spare_looks)
    return replace(look, doubts=(*look.doubts, *[PictureDoubt.MAYBE_MISSED] * hidden))


def _with(looks: Sequence[Look], look: Look, rest_s: float) -> tuple[Look, ...]:
    """The look, after those of the earlier ones that saw the dice as they now lie."""
    return (*(each for each in looks if look.time_s - each.time_s < rest_s), look)


def _without_looks(state: TrackerState, next_look_s: float) -> TrackerState:
    return replace(
        state, looks=(), awaited=(), landed_s=-math.inf, unfinished=True, next_look_s=next_look_s
    )


def _endless(state: TrackerState, timing: Timing) -> bool:
    return state.loose_s - state.loose_since_s > timing.longest_roll_s


def _calm(state: TrackerState, time_s: float, timing: Timing) -> bool:
    """Whether nothing that could be a die has moved of late, whatever else has."""
    return time_s - state.loose_s >= timing.rest_s or _endless(state, timing)


def _unfinished(
    state: TrackerState, looks: Sequence[Look], awaited: bool, config: TrackerConfig
) -> bool:
    if len(looks) < config.timing.quick_looks:
        # A bare table with nothing new on it needs no second opinion.
        return bool(looks[0].detections or looks[0].unexplained) or not state.has_rested
    agreed = vote(looks, config)
    if any(look.thorough for look in looks):
        lost = any(it.travel >= config.matching.rolled for it in agreed.look.unexplained)
        return (agreed.disputed or lost) and len(looks) < config.timing.most_looks
    look = agreed.look
    doubted = look.doubts or any(
        found.die.doubts or found.die.value is None for found in look.detections if found.arrived
    )
    return bool(look.unexplained or agreed.disputed or (awaited and doubted))


def _rest(table: Association, look: Look) -> StillTable:
    # A thing that may be no die, and that never came, is part of the table.
    dice = tuple(
        track.die
        for track in table.tracks
        if track.thrown or DieDoubt.MAYBE_NOT_A_DIE not in track.die.doubts
    )
    doubts = {*look.doubts, *[PictureDoubt.MAYBE_MISSED] * bool(look.unexplained)}
    ordered = tuple(doubt for doubt in PictureDoubt if doubt in doubts)
    return StillTable(look.time_s, dice, ordered, table.mixed_up, table.handled)
