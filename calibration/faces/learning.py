"""Decides what a die teaches when a player says what it shows, and when to ask them first."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from dicelens.calibration.faces.plain import is_blank, plain_values
from dicelens.calibration.faces.recognition import (
    QUERIED_BY_FACE,
    READ_BY_FACE,
    ink_in,
    is_sure,
    read_face,
)
from dicelens.calibration.sets.model import SHAPES, DiceSetError, TaughtFace, values_of
from dicelens.vision.types import Die, Marks

WHAT_IS_LEARNT = (
    "A set learns logos and symbols that can be made out, and past six sides only the lowest and"
    " the highest face. Plain pips and numerals need no teaching."
)


class ContradictionError(DiceSetError):
    """A value goes against what a die plainly shows, so the player is to be asked first."""


@dataclass(frozen=True, slots=True)
class Claim:
    """What a player says that a die shows. `sides` is None where they did not say its shape."""

    value: int
    sides: int | None = None


def faces_to_learn(
    dice: Sequence[Die],
    claims: Mapping[int, Claim],
    known: tuple[TaughtFace, ...],
    insists: Callable[[str], bool],
) -> list[TaughtFace]:
    """What claims about dice, numbered from 1, teach a set that has the `known` faces.

    A claim that looks like a slip counts only if the player, told why in a sentence, `insists`.
    One that no such die could bear out raises `DiceSetError`.
    """
    faces = []
    for number, claim in claims.items():
        die = dice[number - 1]
        if (face := _as_face(die, claim)) is None:
            sides = claim.sides or die.sides
            raise DiceSetError(
                f"Die {number} cannot show {claim.value}{f' as a d{sides}' if sides else ''}."
                " Check the order against `dicelens read`, or give its shape too, as in d20=20."
            )
        if why := _objection(read_face(die, known), face):
            if not insists(f"Die {number} {why}, not {claim.value}."):
                continue
            face = replace(face, confirmed=True)
        if _is_worth_learning(die, face):
            faces.append(face)
    return faces


def corrected_face(die: Die, value: int, sides: int) -> TaughtFace | None:
    """What a die teaches, if anything, when its value is corrected in a roll.

    Nobody is asked there, so a sure reading of the nets is never unlearnt. Where the die was
    doubted because of a taught face, that question was the asking.
    """
    face = _as_face(die, Claim(value, sides))
    if face is None or (is_sure(die) and READ_BY_FACE not in die.overruled_by):
        return None
    face = replace(face, confirmed=QUERIED_BY_FACE in die.overruled_by)
    return face if _is_worth_learning(die, face) else None


def _as_face(die: Die, claim: Claim) -> TaughtFace | None:
    """A die of unknown shape is taken for the smallest, from a d6 up, that has the value."""
    fitting = (sides for sides in SHAPES if sides >= 6 and claim.value in values_of(sides))
    sides = claim.sides or die.sides or next(fitting, 6)
    if sides not in SHAPES or claim.value not in values_of(sides):
        return None
    if die.marks is Marks.PIPS and sides != 6:
        return None
    marks = Marks.NUMERALS if sides != 6 else die.marks or Marks.PIPS
    return TaughtFace(claim.value, sides, marks, die.crop, die.value)


def _objection(die: Die, face: TaughtFace) -> str | None:
    if is_sure(die):
        shape = "" if die.sides == face.sides else f" on a {die.shape}"
        return None if _shows(die, face) else f"is read beyond doubt as {die.face}{shape}"
    plain = _plain_values(face)
    return f"looks like a plain {max(plain)}" if plain and face.value not in plain else None


def _is_worth_learning(die: Die, face: TaughtFace) -> bool:
    """Past six sides logos go on the end faces, and the rest are too alike, as 6 and 9 are."""
    values = values_of(face.sides)
    if face.sides != 6 and face.value not in (values[0], values[-1]):
        return False
    if is_sure(die) and _shows(die, face):
        return False
    if not die.crop or is_blank(ink_in(die.crop, face.sides), face.sides):
        return False
    # A round logo for the 1 looks like one large pip, and has to be learnt all the same.
    allowed = {1} if (face.marks, face.value) == (Marks.PIPS, 1) else set()
    return face.confirmed or _plain_values(face) <= allowed


def _shows(die: Die, face: TaughtFace) -> bool:
    return (die.sides, die.value) == (face.sides, face.value)


def _plain_values(face: TaughtFace) -> set[int]:
    if not face.crop:
        return set()
    return plain_values(ink_in(face.crop, face.sides), face.sides, face.marks)
