"""Adds lessons to a stored dice set, by teaching, binding and correcting, and takes them back."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from dicelens.calibration.sets import store
from dicelens.calibration.sets.model import (
    DiceSet,
    DiceSetError,
    Example,
    Lesson,
    LessonKind,
    TaughtFace,
    clean_name,
)
from dicelens.names import find, unknown
from dicelens.vision.detect.measures import is_greyscale
from dicelens.vision.types import Die


class LastLessonError(DiceSetError):
    """Taking this lesson back would leave the set empty, so the player is to be asked first."""


def teach(
    set_name: str,
    dice: Sequence[Die],
    names: Sequence[str | None],
    bindings: Mapping[str, str | None] | None = None,
    faces: Sequence[TaughtFace] = (),
) -> DiceSet:
    """Add one lesson to a set, which is created if need be. A name of None skips its die."""
    check_any(dice)
    named = [(die, name) for die, name in zip(dice, names, strict=True) if name is not None]
    if not named and not faces:
        raise DiceSetError("Every die is skipped, so there is nothing to teach. Name at least one.")
    for number, (die, name) in enumerate(zip(dice, names, strict=True), start=1):
        if name is not None:
            check_colour(die, number)
    return _teach(set_name, "teaching", named, bindings or {}, faces)


def check_any(dice: Sequence[Die]) -> None:
    """Raise unless there are dice."""
    if not dice:
        raise DiceSetError(
            "No dice were found, so there is nothing to teach."
            " Show them from above, apart and in good light."
        )


def check_colour(die: Die, number: int) -> None:
    """Raise unless the die was seen in colour."""
    if not die.appearance:
        raise DiceSetError(f"The colour of die {number} was not measured. Leave that die out.")
    if is_greyscale(die.appearance):
        raise DiceSetError("The picture is greyscale, so it shows no colours. Take one in colour.")


def bind(set_name: str, bindings: Mapping[str, str | None]) -> DiceSet:
    """Bind colours of a stored set to elements or pools; None unbinds."""
    return _teach(store.load_set(set_name).name, "teaching", [], bindings)


def correct(set_name: str, die: Die, colour: str, lesson_id: str | None = None) -> str | None:
    """Keep a player's correction of a colour, and return the id that `take_back` needs.

    A typed die or a greyscale picture teaches nothing, and gives None. So does any die in a set
    that goes by the default names: one example would make it call every die by that name.
    """
    if not die.appearance or is_greyscale(die.appearance):
        return None
    if not (stored := store.load_set(set_name)).examples:
        return None
    return _teach(stored.name, "correction", [(die, colour)], {}, (), lesson_id).lessons[-1].id


def correct_face(set_name: str, face: TaughtFace, lesson_id: str | None = None) -> str:
    """Keep the face of a die whose value was corrected, and return the id for `take_back`."""
    name = store.load_set(set_name).name
    return _teach(name, "correction", [], {}, [face], lesson_id).lessons[-1].id


def take_back(set_name: str, lesson_id: str | None = None, even_the_last: bool = False) -> Lesson:
    """Remove one lesson, by default the latest.

    If the set would be left empty, this raises `LastLessonError`; or, with `even_the_last`, the
    set is removed as `store.remove_set` does it.
    """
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
        if after.is_empty and not even_the_last:
            raise LastLessonError(
                f'That is all that "{before.name}" knows, so taking it back removes the set.'
            )
        store.save_set(after)
    return matching[-1]


def add(set_name: str, lesson_for: Callable[[DiceSet], Lesson]) -> DiceSet:
    """Store the lesson that is made for the set as it stands, while nothing else can change it."""
    with store.changing():
        before = store.load_or_start(set_name)
        after = replace(before, lessons=(*before.lessons, lesson_for(before)))
        store.save_set(after)
    return after


def begun(kind: LessonKind, lesson_id: str | None = None) -> Lesson:
    """An empty lesson, dated now."""
    time = datetime.now(UTC).isoformat(timespec="seconds")
    return Lesson(lesson_id or os.urandom(4).hex(), kind, time)


def colour_among(typed: str, colours: Sequence[str]) -> str:
    """The colour that was meant, in the set's own spelling."""
    if (name := find(typed, colours)) is None:
        raise DiceSetError(unknown("colour", typed, colours))
    return name


def _teach(
    set_name: str,
    kind: LessonKind,
    named: Sequence[tuple[Die, str]],
    bindings: Mapping[str, str | None],
    faces: Sequence[TaughtFace] = (),
    lesson_id: str | None = None,
) -> DiceSet:
    def lesson_for(before: DiceSet) -> Lesson:
        colours, examples = list(before.taught_colours), []
        for die, typed in named:
            if (name := find(typed, colours)) is None:
                colours.append(name := clean_name(typed))
            # Rounding keeps the file short when an appearance is the mean of several frames.
            examples.append(Example(name, tuple(round(float(c), 1) for c in die.appearance)))
        lesson = replace(begun(kind, lesson_id), examples=tuple(examples), faces=tuple(faces))
        known = replace(before, lessons=(*before.lessons, lesson)).colours
        bound = {
            colour_among(typed, known): None if to is None else clean_name(to, "element or pool")
            for typed, to in bindings.items()
        }
        return replace(lesson, bindings=tuple(bound.items()))

    return add(set_name, lesson_for)
