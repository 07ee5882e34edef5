"""Teaching a dice set from a still picture."""

from collections.abc import Mapping, Sequence

from dicelens.calibration.sets import lessons
from dicelens.calibration.sets.model import DiceSet
from dicelens.calibration.teaching import SKIPPED
from dicelens.table.photos import Picture, look


def teach(
    set_name: str,
    photo: Picture,
    names: str | Sequence[str | None],
    *,
    bindings: Mapping[str, str | None] | None = None,
) -> DiceSet:
    """Teach a stored dice set the dice in a picture, creating the set if need be, and return it.

    `names` has one name for each die, in the order that `read` gives them, with None or "-" for a
    die to skip. A single name covers them all. `bindings` maps names to elements or pools.
    """
    dice = look(photo).reading.dice
    return lessons.teach(set_name, dice, for_each_die(names, len(dice)), bindings)


def for_each_die(names: str | Sequence[str | None], count: int) -> list[str | None]:
    """Names as people give them, with a single name repeated and "-" turned into None."""
    listed = [names] if isinstance(names, str) else list(names)
    spread = listed * count if len(listed) == 1 else listed
    return [None if name is None or name.strip() == SKIPPED else name for name in spread]
