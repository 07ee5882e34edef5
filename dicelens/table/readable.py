"""Which of a roll's dice a camera can read, and which must be typed."""

from collections.abc import Sequence

from dicelens.rules.core.errors import RuleError
from dicelens.table.setup import Setup


def camera_pool(setups: Sequence[Setup], typed: int) -> int | None:
    """How many dice a camera should see of rolls thrown together, if each states its dice."""
    stated = sum(setup.plan.count or 0 for setup in setups)
    pool = stated - max(typed, _unreadable(setups))
    return pool if pool > 0 and all(setup.plan.needs for setup in setups) else None


def check_camera_has_dice(setups: Sequence[Setup], typed: int) -> None:
    """Raise if no throw could add to these rolls."""
    if _unreadable(setups) and camera_pool(setups, typed) is None:
        raise RuleError(
            "The camera reads only d6 with pips, and this roll leaves it none. Use --dice."
        )


def rest_must_be_typed(setups: Sequence[Setup], typed: int, seen: int) -> bool:
    """Whether the camera has seen all that it can, and dice are still wanted."""
    return typed < _unreadable(setups) and seen == camera_pool(setups, typed)


def _unreadable(setups: Sequence[Setup]) -> int:
    return sum(need.count for setup in setups for need in setup.plan.needs if need.sides != 6)
