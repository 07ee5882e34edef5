"""Guides the teaching of a set, throw by throw. The command line and the page both drive it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dicelens.calibration import grouping
from dicelens.calibration.colour.features import features_of
from dicelens.calibration.colour.space import to_hex
from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSet, DiceSetError, Lesson, clean_name
from dicelens.names import find, unknown
from dicelens.vision.types import DieDoubt, Reading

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
    """A throw's names and bindings at one moment, to go back to."""

    names: Mapping[int, str | None]
    bindings: Mapping[str, str | None]


class Teaching:
    """`show` a throw, mend the proposed groups, and `accept` it; only accepting stores anything.

    A mistake raises `DiceSetError` and changes nothing.
    """

    _names: dict[int, str | None]
    _bindings: dict[str, str | None]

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
        """The numbers of the dice that will not be taught."""
        return self._numbers(None)

    @property
    def reading(self) -> Reading:
        """The throw with each die under its present name, for drawing."""
        dice = tuple(
            replace(die, colour=name or SKIPPED, doubts=())
            for die, name in zip(self._reading.dice, self._names.values(), strict=True)
        )
        return replace(self._reading, dice=dice)

    @property
    def draft(self) -> Draft:
        """The throw as it stands, for `go_back`."""
        return Draft(dict(self._names), dict(self._bindings))

    def go_back(self, draft: Draft) -> None:
        """Forget the changes made to this throw since `draft` was taken."""
        self._names, self._bindings = dict(draft.names), dict(draft.bindings)

    def show(self, reading: Reading) -> None:
        """Take a throw in place of any that was not accepted; group its dice and propose names."""
        lessons.check_teachable(reading.dice)
        dice_set = store.load_or_start(self.dice_set.name)
        dice = dict(enumerate(reading.dice, start=1))
        real = [n for n, die in dice.items() if DieDoubt.MAYBE_NOT_A_DIE not in die.doubts]
        proposed = grouping.propose([dice[n].appearance for n in real], dice_set)
        self.dice_set, self._reading, self._bindings = dice_set, reading, {}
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
        self._names[self._die(number)] = self._spelling(name)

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
        taken = [*self.dice_set.colours, *self._group_names()]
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
        names = list(self._names.values())
        self.dice_set = lessons.teach(self.dice_set.name, self._reading.dice, names, bindings)
        self._clear()
        return self.dice_set

    def undo(self) -> Lesson:
        """Take back the set's last lesson, and return it."""
        if not store.load_or_start(self.dice_set.name).lessons:
            raise DiceSetError("Nothing has been taught yet, so there is nothing to take back.")
        lesson = lessons.take_back(self.dice_set.name)
        self.dice_set = store.load_or_start(self.dice_set.name)
        return lesson

    def to_json(self) -> dict[str, Any]:
        """The throw as it stands."""
        groups = [group.to_json() for group in self.groups]
        return {"set": self.dice_set.name, "groups": groups, "skipped": list(self.skipped)}

    def _clear(self) -> None:
        self._reading = Reading(0, 0)
        self._names, self._bindings = {}, {}

    def _group_names(self) -> list[str]:
        return [name for name in dict.fromkeys(self._names.values()) if name is not None]

    def _numbers(self, name: str | None) -> tuple[int, ...]:
        return tuple(number for number, given in self._names.items() if given == name)

    def _appearances(self, numbers: Sequence[int]) -> list[tuple[float, ...]]:
        return [self._reading.dice[number - 1].appearance for number in numbers]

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
        return find(typed, [*self.dice_set.colours, *others]) or clean_name(typed)
