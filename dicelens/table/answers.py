"""What a player has said about one roll."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from dicelens.rules.core.dice import RolledDie, parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import split, whole

EVERYTHING = "all"
Faces: TypeAlias = str | int | Mapping[str, int | Iterable[int]] | Iterable[int]


@dataclass(frozen=True, slots=True)
class Rethrow:
    """A roll's dice as they `lay`, and the places among them of those that were thrown `again`.

    That was a push under the game's rules if `pushed`, and otherwise by house rule.
    """

    lay: tuple[RolledDie, ...]
    again: tuple[int, ...]
    pushed: bool


@dataclass(frozen=True, slots=True)
class Answers:
    """Corrections, typed dice, accepted doubts and choices. Each method returns a new value.

    Dice are numbered from 1, in the reading's order. After `rethrows`, all else is said of the
    latest throw alone. `pushes` are the typed dice of pushes that are yet to be made.
    """

    fixes: tuple[tuple[int, str], ...] = ()
    drops: tuple[int, ...] = ()
    typed: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    pushes: tuple[str, ...] = ()
    rethrows: tuple[Rethrow, ...] = ()

    @property
    def dice(self) -> tuple[RolledDie, ...]:
        """The typed dice."""
        return parse_dice(",".join(self.typed))

    def about_first(self, count: int) -> Self:
        """Without the choices, and without what is meant for a die beyond the first so many."""
        fixes = tuple(fix for fix in self.fixes if fix[0] <= count)
        drops = tuple(number for number in self.drops if number <= count)
        return replace(self, fixes=fixes, drops=drops, choices=())

    def fix(self, number: int, to: int | str) -> Self:
        """Say a die's value, colour or shape, or all as `"blue d8 5"`. That settles the doubt."""
        return replace(self, fixes=(*self.fixes, (number, str(to))))

    def drop(self, number: int) -> Self:
        """Leave a die out."""
        return replace(self, drops=(*self.drops, number))

    def add(self, dice: Faces) -> Self:
        """Add typed dice, such as `"6,3"`, `"red=4"`, `[6, 3]` or `{"red": 4}`."""
        return replace(self, typed=(*self.typed, _as_typed(dice)))

    def accept(self, question: str = EVERYTHING) -> Self:
        """Go on in spite of the question with this id, or of all but `repeat` and `typed` ones."""
        return replace(self, accepted=(*self.accepted, question))

    def choose(self, option: str) -> Self:
        """Take the option with this key. Where choices come in rounds, call it for each."""
        return replace(self, choices=(*self.choices, option))

    def push(self, dice: Faces) -> Self:
        """Push the roll. `dice` are those thrown again: one for each that is not kept."""
        return replace(self, pushes=(*self.pushes, _as_typed(dice)))

    def correct(self, fixes: Iterable[str] = (), drops: Iterable[str] = ()) -> Self:
        """Add fixes and drops as they are typed: `2=5`, `2=blue`, and `3`."""
        answers = self
        for entry in split(fixes, "a fix"):
            number, _, to = entry.partition("=")
            if not to.strip():
                raise RuleError(f'The fix "{entry}" is not understood. Write it as 2=5 or 2=blue.')
            answers = answers.fix(whole("a die's number", number), to.strip())
        for entry in split(drops, "a drop"):
            for number in entry.split():
                answers = answers.drop(whole("a die's number", number))
        return answers


def _as_typed(dice: Faces) -> str:
    if isinstance(dice, Mapping):
        return ",".join(f"{name}={face}" for name, each in dice.items() for face in _several(each))
    return ",".join(map(str, _several(dice)))


def _several(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
