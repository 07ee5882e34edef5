"""What a player can do about a doubt."""

from collections.abc import Sequence

from dicelens.vision.types import Die, DieDoubt, Marks, PictureDoubt

_SMALL_PX = {Marks.PIPS: 32, Marks.NUMERALS: 64}
_REMEDIES: dict[PictureDoubt | DieDoubt, str] = {
    PictureDoubt.TOO_DARK: "Add more light.",
    PictureDoubt.LOW_CAMERA: "Raise the camera, so that it looks down on the dice.",
    PictureDoubt.BLURRED: "Hold the camera still, and let it focus on the dice.",
    PictureDoubt.MAYBE_MISSED: "Spread the dice out, and clear other things away from them.",
    DieDoubt.MAYBE_NOT_A_DIE: "Spread the dice out, and clear other things away from them.",
    DieDoubt.CUT_OFF: "Get every die wholly into the picture.",
    DieDoubt.COCKED: "Throw a leaning die again.",
}


def advice(picture_doubts: Sequence[PictureDoubt], dice: Sequence[Die]) -> tuple[str, ...]:
    """What would help, as whole sentences; none when nothing is in doubt."""
    doubts = {*picture_doubts, *(doubt for die in dice for doubt in die.doubts)}
    remedies = [text for doubt, text in _REMEDIES.items() if doubt in doubts]
    unclear = [die for die in dice if {DieDoubt.VALUE, DieDoubt.SIDES} & set(die.doubts)]
    if any(die.size < _SMALL_PX[die.marks or Marks.PIPS] for die in unclear):
        remedies.append("Move the camera closer.")
    elif unclear and not remedies:
        remedies.append("Look from more nearly overhead, with no lamp mirrored in the dice.")
    if PictureDoubt.NO_DICE in doubts and not remedies:
        remedies.append("Show the dice from above: 20 pixels wide or more, and 40 for numerals.")
    return tuple(dict.fromkeys(remedies))
