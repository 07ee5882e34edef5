"""Changes a stored dice set: teaching, binding, correcting, and taking any of them back."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from dicelens.calibration.sets import store
from dicelens.calibration.sets.model import DiceSet, DiceSetError, Example, Lesson, clean_name
from dicelens.names import find, unknown
from dicelens.vision.detect.measures import is_greyscale
from dicelens.vision.types import Die


def teach(
    set_name: str,
    dice: Sequence[Die],
    names: Sequence[str | None],
    bindings: Mapping[str, str | None] | None = None,
) -> DiceSet:
    """Add one lesson to a set, which is created if need be. A name of None skips its die."""
    check_teachable(dice)
    check_names(dice, names)
    named = [(die, name) for die, name in zip(dice, names, strict=True) if name is not None]
    if not named:
        raise DiceSetError("Every die is skipped, so there is nothing to teach. Name at least one.")
    return _add(set_name, "teaching", named, bindings or {})


def check_names(dice: Sequence[Die], names: Sequence[str | None]) -> None:
    """Raise unless there is a name, or a None, for each die."""
    if len(names) != len(dice):
        raise DiceSetError(
            f"The number of names ({len(names)}) is not the number of dice seen ({len(dice)})."
            " Give one name for each die, in the order that `dicelens read` numbers them,"
            " with - for a die to skip; or give one name for them all."
        )


def check_teachable(dice: Sequence[Die]) -> None:
    """Raise unless there are dice, and they were seen in colour."""
    if not dice:
        raise DiceSetError(
            "No dice with pips were found, so there is nothing to teach."
            " Show them from above, apart and in good light."
        )
    if not all(die.appearance for die in dice):
        raise DiceSetError("Only dice that were seen can be taught. Use a photo or the camera.")
    if any(is_greyscale(die.appearance) for die in dice):
        raise DiceSetError("The picture is greyscale, so it shows no colours. Take one in colour.")


def bind(set_name: str, bindings: Mapping[str, str | None]) -> DiceSet:
    """Bind colours of a stored set to elements or pools; None unbinds."""
    return _add(store.load_set(set_name).name, "teaching", [], bindings)


def correct(set_name: str, die: Die, colour: str, lesson_id: str | None = None) -> str | None:
    """Keep a player's correction as an example, and return the id that `take_back` needs.

    A typed die or a greyscale picture has nothing to teach, and gives None.
    """
    if not die.appearance or is_greyscale(die.appearance):
        return None
    name = store.load_set(set_name).name
    return _add(name, "correction", [(die, colour)], {}, lesson_id).lessons[-1].id


def take_back(set_name: str, lesson_id: str | None = None) -> Lesson:
    """Remove one lesson, by default the last. A set that has no example left is deleted."""
    with store.changing():
        before = store.load_set(set_name)
        matching = [lesson for lesson in before.lessons if lesson_id in (None, lesson.id)]
        if not matching:
            raise DiceSetError(
                f'The dice set "{before.name}" has no lesson {lesson_id}.'
                " `dicelens sets show` lists those that it has."
            )
        kept = tuple(lesson for lesson in before.lessons if lesson is not matching[-1])
        after = replace(before, lessons=kept)
        store.save_set(after)
    return matching[-1]


def _add(
    set_name: str,
    kind: Literal["teaching", "correction"],
    named: Sequence[tuple[Die, str]],
    bindings: Mapping[str, str | None],
    lesson_id: str | None = None,
) -> DiceSet:
    with store.changing():
        before = store.load_or_start(set_name)
        colours = list(before.colours)
        examples = []
        for die, typed in named:
            if (name := find(typed, colours)) is None:
                colours.append(name := clean_name(typed))
            # Rounding keeps the file short when an appearance is the mean of several frames.
            examples.append(Example(name, tuple(round(float(c), 1) for c in die.appearance)))
        bound = {}
        for typed, target in bindings.items():
            if (name := find(typed, colours)) is None:
                raise DiceSetError(unknown("colour", typed, colours))
            bound[name] = None if target is None else clean_name(target, "element or pool")
        time = datetime.now(UTC).isoformat(timespec="seconds")
        lesson_id = lesson_id or os.urandom(4).hex()
        lesson = Lesson(lesson_id, kind, time, tuple(examples), tuple(bound.items()))
        after = replace(before, lessons=(*before.lessons, lesson))
        store.save_set(after)
    return after
