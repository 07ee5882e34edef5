"""Teaching a dice set from a still picture, with names, values and bindings as people give them."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from dicelens.calibration.faces.learning import (
    WHAT_IS_LEARNT,
    Claim,
    ContradictionError,
    faces_to_learn,
)
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSet, DiceSetError, TaughtFace
from dicelens.calibration.teaching import SKIPPED
from dicelens.table.photos import Picture, look
from dicelens.table.set_bindings import check_bindings
from dicelens.vision.types import Reading

_Given = TypeVar("_Given")
_VALUE = re.compile(r"(?:d(?P<sides>[0-9]{1,3}|%)\s*[=:]\s*)?(?P<value>[0-9]{1,3})", re.IGNORECASE)


def teach(
    set_name: str,
    photo: Picture,
    names: str | Sequence[str | None] | None = None,
    *,
    bindings: Mapping[str, str | None] | None = None,
    values: int | str | Sequence[int | str | None] | None = None,
    insist: bool = False,
) -> DiceSet:
    """Teach a stored dice set the dice in a picture, creating the set if need be, and return it.

    `names` has one name for each die, in the order that `read` gives them, with None or "-" for a
    die to skip. It may stop after the pip dice, and a single name covers them all. `bindings` maps
    names to elements or pools. `values` is listed as `names` is, and teaches the faces that bear a
    logo: `6`, or with a shape `"d20=20"`. A value that goes against a sure reading raises
    `DicelensError` and teaches nothing, unless you `insist`.
    """

    def insists(objection: str) -> bool:
        if not insist:
            raise ContradictionError(f"{objection} Check the values, or pass insist=True.")
        return True

    if names is None and values is None:
        raise DiceSetError("There is nothing to teach. Give the dice's names, values or both.")
    check_bindings(bindings or {})
    known, reading = store.load_or_start(set_name).faces, look(photo).reading
    faces = faces_to_learn(reading.all_dice, claims_of(values, reading), known, insists)
    return teach_reading(set_name, reading, names, faces, bindings)


def teach_reading(
    set_name: str,
    reading: Reading,
    names: str | Sequence[str | None] | None,
    faces: Sequence[TaughtFace],
    bindings: Mapping[str, str | None] | None,
) -> DiceSet:
    """Store a picture's names and faces as one lesson."""
    if names is None and not faces:
        raise DiceSetError(f"None of those dice has a face to learn. {WHAT_IS_LEARNT}")
    listed = for_each_die(names, reading, "name")
    return lessons.teach(set_name, reading.all_dice, listed, bindings, faces)


def claims_of(
    values: int | str | Sequence[int | str | None] | None, reading: Reading
) -> dict[int, Claim]:
    """What is said of each die that is not skipped, by its number."""
    listed = for_each_die([values] if isinstance(values, int) else values, reading, "value")
    return {n: claim_of(str(each)) for n, each in enumerate(listed, start=1) if each is not None}


def claim_of(typed: str) -> Claim:
    """`6`, or with its shape `d20=20`."""
    if not (written := _VALUE.fullmatch(typed.strip())):
        raise DiceSetError(
            f"{typed.strip()[:20]!r} is no value. Write a number such as 6, a shape and a number"
            f" such as d20=20, or {SKIPPED} to skip a die."
        )
    sides = (written["sides"] or "").replace("%", "100")
    return Claim(int(written["value"]), int(sides) if sides else None)


def for_each_die(
    given: str | Sequence[_Given | None] | None, reading: Reading, what: str
) -> list[_Given | str | None]:
    """One entry for each of `reading.all_dice`, with None for a die that is skipped.

    A single entry covers the pip dice, or in a picture that has none, all the others.
    """
    lessons.check_any(reading.all_dice)
    pipped, count = len(reading.dice), len(reading.all_dice)
    listed: list[_Given | str | None] = []
    listed += [given] if given is None or isinstance(given, str) else given
    if len(listed) == 1:
        listed *= pipped or count
    if len(listed) not in (pipped or count, count):
        seen = f"{count}, of which {pipped} have pips" if 0 < pipped < count else count
        raise DiceSetError(
            f"The number of {what}s ({len(listed)}) is not the number of dice seen ({seen})."
            f" Give one {what} for each die, in the order that `dicelens read` numbers them,"
            f" with {SKIPPED} for a die to skip; or give one {what} for them all."
        )
    kept = [None if str(each).strip() == SKIPPED else each for each in listed]
    return kept + [None] * (count - len(kept))
