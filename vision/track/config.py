"""The tracker's thresholds.

Times are the source's own seconds. An edge is the side of a pip die. A share is of the picture's
area unless it says otherwise, and pixels are those of a thumbnail.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timing:
    """When to look, and when a throw is over."""

    first_look_s: float = 0.06
    between_looks_s: float = 0.06
    # While a hand is waited for, or something moves that is no die.
    between_idle_looks_s: float = 0.25
    rest_s: float = 0.19
    # While something else moves, the dice must rest for longer: it may be a die about to join them.
    rest_amid_motion_s: float = 0.29
    # Dice that a hand is taking up count if they lay for this long.
    rest_before_gathering_s: float = 0.24
    # How long to wait for a hand to leave: one apart from the dice, and one that is at them. What
    # stays for longer was no hand, but a tray or a book that has been put down.
    hand_apart_s: float = 2.5
    hand_at_dice_s: float = 5.0
    # Loose motion with no pause this long in it is one roll, until it outlasts any die's spin.
    pause_in_roll_s: float = 0.6
    longest_roll_s: float = 4.0
    # After a longer gap between frames, the dice were not seen to land.
    longest_gap_s: float = 3.0
    quick_looks: int = 2
    most_looks: int = 4


@dataclass(frozen=True, slots=True)
class Sensing:
    """What counts as motion, and as the camera's own."""

    # Darker than this in the mean and at the brightest, the camera is covered or the light is off.
    blind_mean: float = 8.0
    blind_peak: float = 48.0
    # The share of an edge's contrast that it may change by, which is about its jitter in pixels.
    fixed_slack: float = 0.2
    handheld_slack: float = 0.45
    # In pixels a frame. With little to go by, anything faster is taken for a sliding die.
    slowest_shake: float = 0.15
    fastest_shake: float = 5.0
    # Undoing a shift that only a few corners support must leave at most this share of the motion.
    left_by_narrow_shift: float = 0.3
    # Undoing a well supported one may add this share of it elsewhere.
    added_by_wide_shift: float = 0.05
    # A camera that has not moved for `fixed_after_s` is checked for a shift only now and then,
    # for as long as less than the `local` share moves.
    fixed_after_s: float = 1.0
    between_shift_checks_s: float = 0.19
    local: float = 0.02
    # A jolt is a cut or a swing: it changes this share of the picture, and no shift undoes it.
    jolted: float = 0.5
    left_by_jolt: float = 0.1
    after_jolt_s: float = 0.25
    # A spot that moves half of the time over this span, such as a screen or a fan, is scenery.
    restless_s: float = 6.0
    longest_step_s: float = 0.2


@dataclass(frozen=True, slots=True)
class Comparing:
    """How a frame is compared with the table as it last rested."""

    # The likeness under which a place holds something else, or at least shows another face.
    changed_below: float = 0.7
    turned_below: float = 0.88
    # With more than this share changed, dice apart, the camera may have moved.
    misfit: float = 0.015
    # A shift must leave this much less unexplained than none: it also hides what it pushes out.
    shift_handicap: float = 1.25
    # A shift found from the dice alone must leave at most this share of their difference.
    left_on_dice: float = 0.15
    wandered_px: float = 12.0
    # The detector searches what changed, with a margin, unless that is over `widest_search`.
    search_margin_edges: float = 0.8
    search_margin_px: int = 10
    widest_search: float = 0.6


@dataclass(frozen=True, slots=True)
class Hands:
    """What is taken for a hand, and what for a die that the detector passed over."""

    smallest: float = 0.01
    # In squared edges: a hand at rest, and one in motion, which a blurred die must not pass for.
    smallest_in_dice: float = 1.5
    smallest_moving_in_dice: float = 4.0
    # One that stays within this share of the picture's shorter side from the border is "gone".
    margin: float = 0.2
    finger_edges: float = 0.6
    touching_edges: float = 1.6
    fidgeting_s: float = 0.4
    # The share of a thing's contrast that its outline must have, and the share of it that must.
    soft: float = 0.45
    crisp: float = 0.75
    outlined: float = 0.6
    # A missed die's area: in squared edges, or in pixels while no die's size is known.
    missed_in_dice: tuple[float, float] = (0.5, 5.0)
    missed_px: tuple[float, float] = (12.0, 4000.0)


@dataclass(frozen=True, slots=True)
class Matching:
    """Which die is which, and what became of it. Distances are in edges."""

    # How far a die may be pushed and yet have stayed: by nothing, by dice, by a hand taking some.
    untouched: float = 0.15
    jostled: float = 0.4
    nudged: float = 1.0
    same_place: float = 0.6
    # Clear of any hand, a die that goes less far was let go of; one that goes further has rolled.
    let_go: float = 1.0
    rolled: float = 2.0
    # A die that sets off within this of its old place and keeps its face may only have been shoved.
    shoved_from: float = 3.0
    # A path is followed back through the frames at up to this speed, and over gaps this long.
    fastest_edges_s: float = 60.0
    gap_in_path_s: float = 0.21
    # In telling which die was knocked, another face or colour counts as so much more distance.
    other_face: float = 3.0
    other_colour: float = 30.0
    # So many new faces from under a hand are a throw from a cup; fewer may be a slip in sorting.
    cupful: int = 2


@dataclass(frozen=True, slots=True)
class Voting:
    """How several looks make one reading."""

    thorough_weight: float = 2.0
    # Looks that differ on a die leave it in doubt unless this much of their belief is in one.
    sure_enough: float = 0.7
    # A vote in which the smaller side has more than this share asks for another look.
    disputed: float = 0.3


@dataclass(frozen=True, slots=True)
class TrackerConfig:
    """Every threshold by which the tracker decides. The defaults suit a table under a webcam."""

    timing: Timing = Timing()
    sensing: Sensing = Sensing()
    comparing: Comparing = Comparing()
    hands: Hands = Hands()
    matching: Matching = Matching()
    voting: Voting = Voting()
