"""Guides the teaching of a set, throw by throw. The command line and the page both drive it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dicelens.calibration import grouping
from dicelens.calibration.colour.features import features_of
from dicelens.calibration.colour.space import to_hex
from dicelens.calibration.faces.learning import (
    WHAT_IS_LEARNT,
    Claim,
    ContradictionError,
    faces_to_learn,
)
from dicelens.calibration.faces.recognition import read_faces
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSet, DiceSetError, Lesson, TaughtFace, clean_name
from dicelens.names import find, unknown
from dicelens.vision.types import Die, DieDoubt, Reading

SKIPPED = "-"


@dataclass(frozen=True, slots=True)
class Group:
    """The dice of a throw that share a name. They are numbered from 1, as drawings number them."""

    name: str
    numbers: tuple[int, ...]
    swatch: str
    bound_to: str | None

    def to_json(self) -> dict[str, Any]:
        """The group, with its swatch as `#rrggbb`."""
        numbers = list(self.numbers)
        return {
            "name": self.name,
            "numbers": numbers,
            "swatch": self.swatch,
            "bound_to": self.bound_to,
        }


@dataclass(frozen=True, slots=True)
class Draft:
    """A throw's names, bindings and faces at one moment, to go back to."""

    names: Mapping[int, str | None]
    bindings: Mapping[str, str | None]
    faces: Mapping[int, TaughtFace]


class Teaching:
    """`show` a throw, mend the proposed groups, and `accept` it; only accepting stores anything.

    A mistake raises `DiceSetError` and changes nothing.
    """

    _dice: tuple[Die, ...]
    _names: dict[int, str | None]
    _bindings: dict[str, str | None]
    _faces: dict[int, TaughtFace]

    def __init__(self, set_name: str) -> None:
        self.dice_set = store.load_or_start(set_name)
        self._clear()

    @property
    def groups(self) -> tuple[Group, ...]:
        """The throw's groups, in the order of their first dice."""
        bindings = self.dice_set.bindings | self._bindings
        groups = []
        for name in self._group_names():
            numbers = self._numbers(name)
            body, _ = features_of(self._appearances(numbers)).body_and_pips()
            groups.append(Group(name, numbers, to_hex(body), bindings.get(name)))
        return tuple(groups)

    @property
    def skipped(self) -> tuple[int, ...]:
        """The numbers of the dice whose colour will not be taught."""
        return self._numbers(None)

    @property
    def reading(self) -> Reading:
        """The throw with each die under its present name and value, for drawing.

        The one doubt that is left is `value`, on a die whose face may be worth teaching.
        """
        dice = [self._as_taught(n, die) for n, die in enumerate(self._as_read.all_dice, start=1)]
        count = len(self._as_read.dice)
        return replace(self._as_read, dice=tuple(dice[:count]), others=tuple(dice[count:]))

    @property
    def draft(self) -> Draft:
        """The throw as it stands, for `go_back`."""
        return Draft(dict(self._names), dict(self._bindings), dict(self._faces))

    def go_back(self, draft: Draft) -> None:
        """Forget the changes made to this throw since `draft` was taken."""
        self._names, self._bindings = dict(draft.names), dict(draft.bindings)
        self._faces = dict(draft.faces)

    def show(self, reading: Reading) -> None:
        """Take a throw in place of any that was not accepted; group its dice and propose names."""
        lessons.check_any(reading.all_dice)
        dice_set = store.load_or_start(self.dice_set.name)
        as_read = read_faces(reading, dice_set.faces)
        dice = dict(enumerate(as_read.all_dice, start=1))
        real = {n: die for n, die in dice.items() if _is_safe_to_name(die)}
        for number, die in real.items():
            lessons.check_colour(die, number)
        proposed = grouping.propose(list(real.values()), dice_set)
        self._clear()
        self.dice_set, self._dice, self._as_read = dice_set, reading.all_dice, as_read
        self._names = dict.fromkeys(dice) | dict(zip(real, proposed, strict=True))

    def rename(self, name: str, new: str) -> None:
        """Rename a group. Giving it another group's name merges the two."""
        old = self._group(name)
        spelt = self._spelling(new, leaving=old)
        self._names |= dict.fromkeys(self._numbers(old), spelt)
        if old in self._bindings:
            self._bindings.setdefault(spelt, self._bindings.pop(old))

    def rename_die(self, number: int, name: str) -> None:
        """Move one die to the group of that name, which may be new."""
        lessons.check_colour(self._dice[self._die(number) - 1], number)
        self._names[number] = self._spelling(name)

    def teach_face(self, number: int, claim: Claim | None, *, insist: bool = False) -> None:
        """Say what a die with a logo shows, or with None take that back.

        A claim that looks like a slip raises `ContradictionError`, unless you `insist`.
        """

        def insists(objection: str) -> bool:
            if not insist:
                raise ContradictionError(objection)
            return True

        self._die(number)
        if claim is None:
            self._faces.pop(number, None)
        elif faces := faces_to_learn(self._dice, {number: claim}, self.dice_set.faces, insists):
            self._faces[number] = faces[0]
        else:
            raise DiceSetError(f"Die {number} has no face to learn. {WHAT_IS_LEARNT}")

    def split(self, name: str, numbers: Sequence[int] = ()) -> None:
        """Move some of a group's dice to a new group: those given, or else the least alike."""
        members = self._numbers(self._group(name))
        if strays := [number for number in numbers if number not in members]:
            raise DiceSetError(
                f'Die {strays[0]} is not in "{name}". Choose among that group\'s dice.'
            )
        if len(members) <= max(1, len(set(numbers))):
            raise DiceSetError(f'That would leave "{name}" with no dice. Rename the group instead.')
        if not numbers:
            parts = grouping.cluster(self._appearances(members), groups=2)
            numbers = [members[index] for index in min(reversed(parts), key=len)]
        taken = [*self.dice_set.taught_colours, *self._group_names()]
        self._names |= dict.fromkeys(
            numbers, grouping.fresh_name(self._appearances(numbers), taken)
        )

    def merge(self, name: str, into: str) -> None:
        """Move all of one group's dice into another."""
        self.rename(name, self._group(into))

    def skip(self, number: int) -> None:
        """Leave a die out. Naming it brings it back."""
        self._names[self._die(number)] = None

    def bind(self, name: str, target: str | None) -> None:
        """Bind a group to an element or a pool, or with None unbind it."""
        group = self._group(name)
        self._bindings[group] = None if target is None else clean_name(target, "element or pool")

    def accept(self) -> DiceSet:
        """Store the throw as one lesson, and wait for the next."""
        if not self._names:
            raise DiceSetError("There is no throw to accept. Throw the dice or send a photo first.")
        bindings = {name: to for name, to in self._bindings.items() if name in self._names.values()}
        names, faces = list(self._names.values()), list(self._faces.values())
        self.dice_set = lessons.teach(self.dice_set.name, self._dice, names, bindings, faces)
        self._clear()
        return self.dice_set

    def undo(self, even_the_last: bool = False) -> Lesson:
        """Take back the set's latest lesson as `lessons.take_back` does, and return it."""
        if not store.load_or_start(self.dice_set.name).lessons:
            raise DiceSetError("Nothing has been taught yet, so there is nothing to take back.")
        lesson = lessons.take_back(self.dice_set.name, even_the_last=even_the_last)
        self.dice_set = store.load_or_start(self.dice_set.name)
        return lesson

    def to_json(self) -> dict[str, Any]:
        """The throw as it stands."""
        groups = [group.to_json() for group in self.groups]
        faces = [
            {"number": n, "value": face.value, "sides": face.sides, "confirmed": face.confirmed}
            for n, face in self._faces.items()
        ]
        skipped = list(self.skipped)
        return {"set": self.dice_set.name, "groups": groups, "skipped": skipped, "faces": faces}

    def _clear(self) -> None:
        self._dice = ()
        self._as_read = Reading(0, 0)
        self._names, self._bindings, self._faces = {}, {}, {}

    def _as_taught(self, number: int, die: Die) -> Die:
        doubts = (DieDoubt.VALUE,) if DieDoubt.VALUE in die.doubts else ()
        die = replace(die, colour=self._names[number] or SKIPPED, doubts=doubts)
        if face := self._faces.get(number):
            return replace(die, value=face.value, sides=face.sides, marks=face.marks, doubts=())
        return die

    def _group_names(self) -> list[str]:
        return [name for name in dict.fromkeys(self._names.values()) if name is not None]

    def _numbers(self, name: str | None) -> tuple[int, ...]:
        return tuple(number for number, given in self._names.items() if given == name)

    def _appearances(self, numbers: Sequence[int]) -> list[tuple[float, ...]]:
        return [self._dice[number - 1].appearance for number in numbers]

    def _group(self, typed: str) -> str:
        if (name := find(typed, self._group_names())) is None:
            raise DiceSetError(unknown("group", typed, self._group_names()))
        return name

    def _die(self, number: int) -> int:
        if number not in self._names:
            raise DiceSetError(f"There is no die {number}: the throw has {len(self._names)}.")
        return number

    def _spelling(self, typed: str, leaving: str | None = None) -> str:
        others = [name for name in self._group_names() if name != leaving]
        return find(typed, [*self.dice_set.taught_colours, *others]) or clean_name(typed)


def _is_safe_to_name(die: Die) -> bool:
    """A thing with no value, or that may be no die, is left out until the player names it."""
    sure = die.value is not None and DieDoubt.MAYBE_NOT_A_DIE not in die.doubts
    return sure and bool(die.appearance)
