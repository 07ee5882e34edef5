"""What a player has said about one roll."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from dicelens.rules.core.dice import RolledDie, parse_dice
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.terms import split, whole

EVERYTHING = "all"


@dataclass(frozen=True, slots=True)
class Answers:
    """Corrections, typed dice, accepted doubts and choices. Each method returns a new value.

    Dice are numbered from 1, in the reading's order.
    """

    fixes: tuple[tuple[int, str], ...] = ()
    drops: tuple[int, ...] = ()
    typed: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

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
        """Say a die's value, its colour, or both as `"blue 5"`. That also settles its doubt."""
        return replace(self, fixes=(*self.fixes, (number, str(to))))

    def drop(self, number: int) -> Self:
        """Leave a die out."""
        return replace(self, drops=(*self.drops, number))

    def add(self, dice: str) -> Self:
        """Add typed dice, such as `"6,3"` or `"red=4"`."""
        return replace(self, typed=(*self.typed, dice))

    def accept(self, question: str = EVERYTHING) -> Self:
        """Go on in spite of the question with this id. With none: of all but `"repeat"`."""
        return replace(self, accepted=(*self.accepted, question))

    def choose(self, option: str) -> Self:
        """Take the option with this key. Where choices come in rounds, call it for each."""
        return replace(self, choices=(*self.choices, option))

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

    def to_json(self) -> dict[str, Any]:
        """The answers as plain lists."""
        return {
            "fixes": [list(fix) for fix in self.fixes],
            "drops": list(self.drops),
            "typed": list(self.typed),
            "accepted": list(self.accepted),
            "choices": list(self.choices),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. Any key may be left out."""
        try:
            return cls(
                tuple((int(number), str(to)) for number, to in data.get("fixes", ())),
                tuple(map(int, data.get("drops", ()))),
                *(tuple(map(str, data.get(key, ()))) for key in ("typed", "accepted", "choices")),
            )
        except (TypeError, ValueError) as error:
            raise RuleError(f"The answers are not in the form of `to_json`: {error}") from error
