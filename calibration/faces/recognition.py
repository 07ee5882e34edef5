"""Reads the dice that show a face which their set was taught."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from dicelens.calibration.faces.likeness import Ink, ink_of, likeness
from dicelens.calibration.faces.plain import plain_values
from dicelens.calibration.sets.model import TaughtFace, values_of
from dicelens.vision.detect.close_up import crop_rgb, is_of_pip_die, size_in
from dicelens.vision.types import Die, DieDoubt, Marks, Reading

# What a die's `overruled_by` says when a taught face gave its value, or put its value in doubt.
READ_BY_FACE, QUERIED_BY_FACE = "taught-face", "taught-face-disagrees"

# The likeness from which a mark is a taught one. The smaller faces of other shapes show less.
SAME_ON_A_D6, SAME_ON_OTHERS = 0.82, 0.85
# Of two faces that are both alike enough, the liker is believed if it leads by this much.
CLEAR_LEAD = 0.06
_LATEST_KEPT = 12  # Of each face's examples, so that years of corrections do not slow reading.
# The radius of the top face's inner circle, in units of a die's `size`.
_PIP_FACE = 0.47
_FACE_BY_SIDES = {4: 0.22, 6: 0.31, 8: 0.22, 10: 0.18, 12: 0.21, 20: 0.135, 100: 0.18}
_SETTLED = {DieDoubt.VALUE, DieDoubt.MAYBE_NOT_A_DIE}


@dataclass(frozen=True, slots=True)
class _Known:
    """Examples that say the same: the latest of them, its place among all, and all their marks."""

    face: TaughtFace
    place: int
    inks: tuple[Ink, ...]


def read_faces(reading: Reading, faces: tuple[TaughtFace, ...]) -> Reading:
    """The reading with each taught face read. No die's number changes.

    So a pip die that the nets left in `others` joins `dice` only if none is left before it.
    """
    dice = [read_face(die, faces) for die in reading.all_dice]
    count = len(reading.dice)
    while count < len(dice) and dice[count].marks is Marks.PIPS:
        count += 1
    return replace(reading, dice=tuple(dice[:count]), others=tuple(dice[count:]))


def read_face(die: Die, faces: tuple[TaughtFace, ...]) -> Die:
    """The die as these faces have it. Where they and the nets are at odds, it is doubted."""
    if not (die.crop and (found := _shown(die, _known(faces)))):
        return die
    matches = [face for face, _ in found]
    face, alike = found[0]
    agreeing = [(match.sides, match.value) == (die.sides, die.value) for match in matches]
    if is_sure(die) and any(agreeing):
        return die
    at_odds = len({(match.sides, match.value) for match in matches}) > 1
    if at_odds or (is_sure(die) and not any(match.confirmed for match in matches)):
        doubts = tuple(dict.fromkeys((DieDoubt.VALUE, *die.doubts)))
        overruled_by = (*die.overruled_by, QUERIED_BY_FACE)
        # With no chances, every value is offered, and not only those that the nets favour.
        return replace(die, doubts=doubts, chances=(), overruled_by=overruled_by)
    # A set's d12 and its d20 often bear the same logo, which then cannot tell one from the other.
    same_shape = die.sides in (None, face.sides)
    settled = _SETTLED | {DieDoubt.SIDES} if same_shape else _SETTLED
    return replace(
        die,
        value=face.value,
        sides=face.sides,
        marks=Marks.PIPS if die.marks is Marks.PIPS else face.marks,
        confidence=alike,
        doubts=tuple(doubt for doubt in die.doubts if doubt not in settled),
        chances=tuple(float(value == face.value) for value in values_of(face.sides)),
        other_shapes=() if same_shape else (replace(die, other_shapes=()),),
        overruled_by=(*die.overruled_by, READ_BY_FACE),
    )


def is_sure(die: Die) -> bool:
    """Whether its value was read beyond doubt, which it cannot be while its shape is not."""
    return die.value is not None and {*_SETTLED, DieDoubt.SIDES}.isdisjoint(die.doubts)


@lru_cache(maxsize=64)
def ink_in(crop: bytes, sides: int) -> Ink:
    """The mark in a die's crop, taking it for a die of so many sides."""
    share = _PIP_FACE if is_of_pip_die(crop) else _FACE_BY_SIDES[sides]
    return ink_of(crop_rgb(crop), share * size_in(crop))


def _shown(die: Die, known: Sequence[_Known]) -> list[tuple[TaughtFace, float]]:
    """The faces that a die may be showing, each with its likeness, the likest first."""
    # A pip die's crop is framed for a cube's face.
    rivals = () if die.marks is Marks.PIPS else die.other_shapes
    shapes = {die.sides, *(shape.sides for shape in rivals)}
    found = []
    for each in known:
        face = each.face
        if die.sides is None or face.sides in shapes:
            alike = likeness(ink_in(die.crop, face.sides), each.inks, hurried=is_sure(die))
            same = alike >= (SAME_ON_A_D6 if face.sides == 6 else SAME_ON_OTHERS)
            if same and not _could_be_plain(die, face):
                found.append((alike, each))
    found.sort(key=lambda pair: -pair[0])
    close = [(alike, each) for alike, each in found if alike > found[0][0] - CLEAR_LEAD]
    # What a player has confirmed supersedes all that was taught before it.
    newest = max((each.place for _, each in close if each.face.confirmed), default=0)
    return [(each.face, alike) for alike, each in close if each.place >= newest]


def _could_be_plain(die: Die, face: TaughtFace) -> bool:
    """Whether the die may just show another value, which the player did not mean to overrule."""
    if face.confirmed and face.read_as == die.value:
        return False
    plain = plain_values(ink_in(die.crop, face.sides), face.sides, die.marks or face.marks)
    return bool(plain - {face.value})


@lru_cache(maxsize=8)
def _known(faces: tuple[TaughtFace, ...]) -> list[_Known]:
    places: dict[object, list[int]] = {}
    for place, face in enumerate(faces):
        says = face.sides, face.value, face.confirmed, face.confirmed and face.read_as
        places.setdefault(says, []).append(place)
    return [
        _Known(
            faces[some[-1]],
            some[-1],
            tuple(ink_in(faces[n].crop, faces[n].sides) for n in some[-_LATEST_KEPT:]),
        )
        for some in places.values()
    ]
