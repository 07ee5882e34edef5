"""Mends a set's colours: renaming, merging, removing, and moving one example.

Each is a lesson, so it can be taken back. A mistake raises `DiceSetError` and changes nothing.
"""

from collections.abc import Callable
from dataclasses import replace

from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import (
    DiceSet,
    DiceSetError,
    Lesson,
    LessonKind,
    Move,
    clean_name,
)
from dicelens.names import find


def rename(set_name: str, colour: str, new: str) -> DiceSet:
    """Give a colour a name that no other has. Its binding goes with it."""

    def moves(dice_set: DiceSet) -> list[Move]:
        taken = find(new, dice_set.taught_colours)
        if taken not in (None, lessons.colour_among(colour, dice_set.taught_colours)):
            raise DiceSetError(
                f'There is already a colour "{taken}". Merge the two, or rename that one first.'
            )
        return _whole(dice_set, colour, clean_name(new))

    return _edit(set_name, "renaming", moves)


def merge(set_name: str, colour: str, into: str) -> DiceSet:
    """Put a colour's examples with another's, which takes its binding if it has none itself."""

    def moves(dice_set: DiceSet) -> list[Move]:
        return _whole(dice_set, colour, lessons.colour_among(into, dice_set.taught_colours))

    return _edit(set_name, "merging", moves)


def remove(set_name: str, colour: str) -> DiceSet:
    """Forget a colour, with its examples and its binding."""
    return _edit(set_name, "removal", lambda dice_set: _whole(dice_set, colour, None))


def move(set_name: str, example_id: str, colour: str) -> DiceSet:
    """Put one example under another name, new or not."""

    def moves(dice_set: DiceSet) -> list[Move]:
        if (example := dice_set.examples_by_id.get(example_id)) is None:
            raise DiceSetError(
                f'The dice set "{dice_set.name}" has no example {example_id}.'
                " `dicelens sets examples` lists those that it has."
            )
        new = find(colour, dice_set.taught_colours) or clean_name(colour)
        return [Move(example_id, example.name, new)]

    return _edit(set_name, "move", moves)


def _whole(dice_set: DiceSet, colour: str, new: str | None) -> list[Move]:
    old = lessons.colour_among(colour, dice_set.taught_colours)
    examples = dice_set.examples_by_id.items()
    return [Move(example_id, old, new) for example_id, each in examples if each.name == old]


def _edit(set_name: str, kind: LessonKind, moves_for: Callable[[DiceSet], list[Move]]) -> DiceSet:
    """All of the moves are from one colour to one other."""

    def lesson_for(before: DiceSet) -> Lesson:
        moves = moves_for(before)
        old, new = moves[0].old, moves[0].new
        if old == new:
            raise DiceSetError(f'That is "{old}" already. Give another name.')
        lesson = replace(lessons.begun(kind), moves=tuple(moves))
        after = replace(before, lessons=(*before.lessons, lesson))
        if after.is_empty:
            raise DiceSetError(
                f'That is all that "{before.name}" knows. Remove the whole set instead.'
            )
        bound, bindings = before.bindings, list[tuple[str, str | None]]()
        if old in bound and old not in after.taught_colours:
            bindings.append((old, None))
            if new is not None and new not in bound:
                bindings.append((new, bound[old]))
        return replace(lesson, bindings=tuple(bindings))

    return lessons.add(store.load_set(set_name).name, lesson_for)
