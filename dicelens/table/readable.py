"""Which of a roll's dice a camera can read, and which must be typed."""

import math
from collections import Counter
from collections.abc import Sequence

from dicelens.rules.core.dice import MOST_DICE, TENS, RolledDie, shape
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import joined
from dicelens.table.setup import Setup

SHAPES_SEEN = (4, 6, 8, 10, 12, 20, TENS)


def camera_pool(setups: Sequence[Setup], typed: int) -> int | None:
    """How many dice a camera should see of rolls thrown together, if each states its dice."""
    stated = sum(setup.plan.count or 0 for setup in setups)
    pool = stated - max(typed, unreadable(setups))
    return pool if pool > 0 and all(setup.plan.count is not None for setup in setups) else None


def check_camera_has_dice(setups: Sequence[Setup], typed: int) -> None:
    """Raise if no throw could add to these rolls."""
    is_open = any(setup.plan.count is None for setup in setups)
    if unreadable(setups) and not is_open and camera_pool(setups, typed) is None:
        raise RuleError(
            "A camera reads only the d4, d6, d8, d10, d12, d20 and tens die, and this roll leaves "
            "it none. Use --dice."
        )


def rest_must_be_typed(setups: Sequence[Setup], typed: int, seen: int) -> bool:
    """Whether the camera has seen all that it can, and dice are still wanted."""
    return typed < unreadable(setups) and seen >= (camera_pool(setups, typed) or math.inf)


def unreadable(setups: Sequence[Setup]) -> int:
    """How many of the dice that these rolls state must be typed."""
    needs = (need for setup in setups for need in setup.plan.needs)
    return sum(need.count for need in needs if need.sides not in SHAPES_SEEN)


def to_type(setup: Setup, dice: Sequence[RolledDie] = ()) -> str:
    """A sentence that names the dice which must be typed, beside these. Empty if there is none."""
    unseen = [shape(sides) for sides in lacking_shapes(setup, dice) if sides not in SHAPES_SEEN]
    return f"Type the {joined(unseen, 'and the')}, which no camera reads." if unseen else ""


def lacking_shapes(setup: Setup, dice: Sequence[RolledDie]) -> list[int]:
    """The sides of which the roll takes more dice than these, in its own order.

    Dice that were typed with no shape are taken first for those that must be typed.
    """
    room: Counter[int] = Counter()
    for need in setup.plan.needs:
        room[need.sides] += MOST_DICE if need.open else need.count
    room -= Counter(die.sides for die in dice if not die.any_shape)
    places = sorted(room.elements(), key=lambda sides: sides in SHAPES_SEEN)
    return list(room - Counter(places[: sum(die.any_shape for die in dice)]))
