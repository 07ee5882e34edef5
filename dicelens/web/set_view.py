"""A seat's dice set, and the teaching of one, as JSON for a page."""

from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache

from dicelens.calibration.sets.model import SHAPES, DiceSet, values_of
from dicelens.calibration.sets.report import example_notes, report
from dicelens.calibration.sets.store import default_set_name, set_names
from dicelens.errors import DicelensError
from dicelens.rules.core.elements import ELEMENTS
from dicelens.rules.core.words import joined
from dicelens.table.seat import Seat
from dicelens.table.setup import in_own_words
from dicelens.web.calibrating import Calibration
from dicelens.web.roll_view import Json, picture_view


def sets_view(in_use: DiceSet | None) -> Json:
    """The stored sets' names, and all about the one in use."""
    return {"names": set_names(), "default": default_set_name(), "in_use": set_view(in_use) or None}


@lru_cache(maxsize=8)
def set_view(dice_set: DiceSet | None) -> Json:
    """A set's report, with the number of its `lessons` and the last one. Empty for no set."""
    if dice_set is None:
        return {}
    last = dice_set.lessons[-1]
    about = {"lessons": len(dice_set.lessons), "last_lesson": {"id": last.id, "kind": last.kind}}
    return report(dice_set).to_json() | about


def examples_view(dice_set: DiceSet | None) -> list[Json]:
    """Each example of a set, with the colour that it fits better, if any."""
    return [asdict(note) for note in example_notes(dice_set)] if dice_set else []


def own_names(seat: Seat) -> list[tuple[str, str]]:
    """Each colour of the rules, paired with what this player calls the die that stands for it."""
    at = in_own_words(seat.table.situation(None), seat.table.dice_set)
    names = {element: at.called(element) for element in at.colours}
    with suppress(DicelensError):
        if (setup := seat.setup).by_colour:
            names |= {role: setup.at.called(role) for role in setup.roles}
    return list(names.items())


def unbound_words(seat: Seat) -> str | None:
    """Says so if the next roll takes an element for which the seat's set has no die."""
    dice_set, setup = seat.table.dice_set, seat.setup
    if dice_set is None or setup.plan.match != "element":
        return None
    lacking = [
        ELEMENTS[need.role]
        for need in setup.plan.needs
        if need.count
        and need.role in ELEMENTS
        and setup.at.called(need.role) not in dice_set.colours
    ]
    if not lacking:
        return None
    return (
        f'No colour of the set "{dice_set.name}" is {joined(lacking, "or")}. '
        "Bind one with its pencil under Dice."
    )


def calibration_view(calibration: Calibration) -> Json:
    """The throw that is being taught. `shapes` pairs each number of sides with its end faces."""
    teaching, shot = calibration.teaching, calibration.shot
    dice = [
        die.to_json()
        | {"number": number, "state": "dropped" if number in teaching.skipped else "counted"}
        for number, die in enumerate(teaching.reading.all_dice, start=1)
    ]
    return teaching.to_json() | {
        "dice": dice,
        "picture": picture_view(shot) if shot else None,
        "lessons": len(teaching.dice_set.lessons),
        "shapes": [(sides, _with_logos(sides)) for sides in SHAPES],
        "objection": calibration.objection,
    }


def _with_logos(sides: int) -> list[int]:
    values = values_of(sides)
    return list(values) if sides == 6 else [values[0], values[-1]]
