"""Which of a roll's dice a camera can read, and which must be typed."""

import math
from collections.abc import Sequence

from dicelens.rules.core.dice import TENS
from dicelens.rules.core.errors import RuleError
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
