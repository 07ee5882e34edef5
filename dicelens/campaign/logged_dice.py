"""How a die is written in the log and in `--json`, apart from the live type.

Keys may be added, each with a default for the entries written before it. None is renamed.
"""

from collections.abc import Mapping
from typing import Any

from dicelens.rules.core.dice import RolledDie


def die_to_log(die: RolledDie) -> dict[str, Any]:
    """An entry of a result's `dice` or `set_aside`."""
    return {
        "value": die.value,
        "colour": die.colour,
        "role": die.role,
        "sides": die.sides,
        "number": die.number,
        "read_as": die.read_as,
        "doubted": die.doubted,
        "marks": die.marks,
    }


def die_from_log(stored: Mapping[str, Any]) -> RolledDie:
    """The inverse of `die_to_log`. Keys that a later version added are passed over."""
    return RolledDie(
        value=stored["value"],
        colour=stored["colour"],
        role=stored["role"],
        sides=stored["sides"],
        number=stored["number"],
        read_as=stored["read_as"],
        doubted=stored["doubted"],
        marks=stored.get("marks"),
    )
