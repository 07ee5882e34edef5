"""Comparing a reading with its labels, and the figures that add up over many photos."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from dicelens.vision.types import Die, DieDoubt, PictureDoubt, Reading, Spot
from training.labels import TrueDie, Truth

_COVER_THE_PHOTO = {PictureDoubt.TOO_DARK, PictureDoubt.BLURRED}


@dataclass(frozen=True, slots=True)
class Verdict:
    """One reading beside its truth, both in the same pixels."""

    truth: Truth
    reading: Reading
    pairs: tuple[tuple[Die, TrueDie], ...]
    ghosts: tuple[Die, ...]
    missed: tuple[TrueDie, ...]

    @property
    def misread(self) -> list[tuple[Die, TrueDie]]:
        """Dice found, but with the wrong value."""
        return [(die, true) for die, true in self.pairs if true.value and not _shows(die, true)]

    @property
    def miscoloured(self) -> list[tuple[Die, TrueDie]]:
        """Dice found, but with the wrong colour."""
        return [(die, true) for die, true in self.pairs if true.colour not in (None, die.colour)]

    @property
    def exact(self) -> bool:
        """Every die is right and there is no ghost, doubted or not."""
        return not (self.misread or self.ghosts or self.missed)

    @property
    def asked(self) -> bool:
        """There is a doubt other than `colour` or `no-dice`, or an unread die where none lies."""
        doubts = set(self.reading.doubts) - {PictureDoubt.NO_DICE}
        claims = (*self.ghosts, *(die for die, _ in self.pairs))
        unread = (die for die in self.reading.others if die.value is None)
        true = (*self.truth.dice, *self.truth.others)
        strays = [die for die in unread if not _lies_on(die, true)]
        return bool(doubts or strays) or any(map(_questioned, claims))

    @property
    def silent(self) -> bool:
        """There is a fault that a player would believe."""
        if _COVER_THE_PHOTO & set(self.reading.doubts):
            return False
        faulty = [*self.ghosts, *(die for die, _ in self.misread)]
        vanished = [true for true in self.missed if not self.among_others(true.spot)]
        return not all(map(_questioned, faulty)) or (bool(vanished) and not self.reading.doubts)

    def among_others(self, spot: Spot) -> bool:
        """Whether the reading has an unread die within one edge of the spot."""
        return any(_gap(other, spot) <= spot.size for other in self.reading.others)


def judge(truth: Truth, reading: Reading) -> Verdict:
    """Pair read dice with true ones, nearest first and within one true edge.

    A numeral that is read where no die without pips lies is judged as a pip die would be.
    """
    truth = truth.as_seen(reading.width, reading.height)
    numbered = (die for die in reading.others if die.value is not None)
    claims = [*reading.dice, *(die for die in numbered if not _lies_on(die, truth.others))]
    candidates = sorted(
        (gap, seen, labelled)
        for seen, die in enumerate(claims)
        for labelled, true in enumerate(truth.dice)
        if (gap := _gap(die, true.spot)) <= true.spot.size
    )
    partner: dict[int, int] = {}
    for _, seen, labelled in candidates:
        if seen not in partner and labelled not in partner.values():
            partner[seen] = labelled
    unpaired = (true for i, true in enumerate(truth.dice) if i not in partner.values())
    return Verdict(
        truth,
        reading,
        pairs=tuple((claims[i], truth.dice[j]) for i, j in partner.items()),
        ghosts=tuple(die for i, die in enumerate(claims) if i not in partner),
        missed=tuple(true for true in unpaired if true.value is not None),
    )


def figures(verdicts: Sequence[Verdict]) -> dict[str, str]:
    """The figures of a group of photos, by name and ready to print."""
    dice = sum(true.value is not None for v in verdicts for true in v.truth.dice)
    faults = sum(len(v.misread) + len(v.missed) for v in verdicts)
    return {
        "photos": str(len(verdicts)),
        "dice": str(dice),
        "right": _percent(dice - faults, dice),
        "ghosts": str(sum(len(v.ghosts) for v in verdicts)),
        "exact": _share(v.exact for v in verdicts),
        "asked": _share(v.asked for v in verdicts),
        "silent": str(sum(v.silent for v in verdicts)),
        "others": _share(v.among_others(one.spot) for v in verdicts for one in v.truth.others),
    }


def numeral_pairs(verdict: Verdict) -> list[tuple[Die | None, TrueDie]]:
    """Each numeral die whose value is known, after the nearest die that was read there, if any."""
    pairs = []
    for true in (one for one in verdict.truth.others if one.sides and one.value is not None):
        near = (die for die in verdict.reading.others if _gap(die, true.spot) < true.spot.size / 2)
        pairs.append((min(near, key=partial(_gap, other=true.spot), default=None), true))
    return pairs


def numeral_figures(pairs: Sequence[tuple[Die | None, TrueDie]]) -> dict[str, str]:
    """Right is in shape and value. A die that was not found counts as silent."""
    right = [bool(die and (die.sides, die.value) == (t.sides, t.value)) for die, t in pairs]
    asked = [bool(die and (die.value is None or _questioned(die))) for die, _ in pairs]
    return {
        "dice": str(len(pairs)),
        "right": _share(right),
        "asked": _share(asked),
        "silent": str(sum(not any(either) for either in zip(right, asked, strict=True))),
    }


def colour_figures(pairs: Sequence[tuple[Die, TrueDie]]) -> dict[str, str]:
    """The figures of found dice whose true colour is known."""
    wrong = [die for die, true in pairs if die.colour != true.colour]
    return {
        "dice": str(len(pairs)),
        "right": _percent(len(pairs) - len(wrong), len(pairs)),
        "doubted": _share(DieDoubt.COLOUR in die.doubts for die, _ in pairs),
        "silent": str(sum(DieDoubt.COLOUR not in die.doubts for die in wrong)),
    }


def _shows(die: Die, true: TrueDie) -> bool:
    return (die.sides, die.value) == (6, true.value)


def _lies_on(die: Die, dice: Iterable[TrueDie]) -> bool:
    return any(_gap(die, true.spot) <= true.spot.size for true in dice)


def _questioned(die: Die) -> bool:
    return any(doubt is not DieDoubt.COLOUR for doubt in die.doubts)


def _gap(one: Die | Spot, other: Spot) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def _share(outcomes: Iterable[bool]) -> str:
    listed = list(outcomes)
    return _percent(sum(listed), len(listed))


def _percent(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"
