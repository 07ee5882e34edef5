"""A die as a game takes it, whether it was seen or typed."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.words import new_name

MOST_DICE = 1000

_VALUE = r"(?P<value>[+-]?[0-9]{1,9})(?: (?![=:])|$)"
_FORMS = (
    re.compile(rf"(?P<name>){_VALUE}"),  # 4
    re.compile(rf"(?P<name>[^\W\d][^\d=:]*) {_VALUE}"),  # dark red 4
    re.compile(rf"(?P<name>[^=:]*[^\s\d=:+-][^=:]*)[=:] ?{_VALUE}"),  # red=4, red 2 = 4
)
_LONGEST_TYPED = 30 * MOST_DICE


@dataclass(frozen=True, slots=True)
class RolledDie:
    """One face, before any modifier or penalty.

    `role` is what the colour is bound to: an element's colour, a pool or a character.
    `number` is the die's number in the picture, and None for a typed die. `read_as` keeps the
    reader's own guess, such as `red 4`, where the player corrected it.
    """

    value: int
    colour: str | None = None
    role: str | None = None
    sides: int = 6
    number: int | None = None
    read_as: str | None = None
    doubted: bool = False

    def __str__(self) -> str:
        return f"{self.colour} {self.value}" if self.colour else str(self.value)

    def to_json(self) -> dict[str, Any]:
        """The die as results and the log hold it."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return cls(**data)


def parse_dice(typed: str) -> tuple[RolledDie, ...]:
    """`6,3,2`, `6 3 2`, `red=4, white=2` or `red 4 white 2`. Faces are not yet checked."""
    if len(typed) > _LONGEST_TYPED:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice. Type fewer.")
    dice: list[RolledDie] = []
    for piece in re.split("[,;]", unicodedata.normalize("NFKC", typed)):
        rest = " ".join(piece.split())
        while rest:
            found = next(filter(None, (form.match(rest[:200]) for form in _FORMS)), None)
            if found is None:
                raise RuleError(
                    f'The dice "{rest[:40]}" are not understood. '
                    "Type faces as 6,3,2, or with colours as red=4,white=2."
                )
            name = new_name("colour", found["name"]) if found["name"] else None
            dice.append(RolledDie(int(found["value"]), name))
            rest = rest[found.end() :]
    if len(dice) > MOST_DICE:
        raise RuleError(f"A roll holds at most {MOST_DICE} dice, not {len(dice)}. Type fewer.")
    return tuple(dice)


def check_face(value: int, sides: int = 6) -> int:
    """The value, if a die of so many sides has that face."""
    if not 1 <= value <= sides:
        raise RuleError(f"A d{sides} has no face {value}. Give 1 to {sides}.")
    return value


def faces(dice: Iterable[RolledDie]) -> str:
    """`6, 3, 2`, with each die's owner where its colour is bound: `6 (Ada), 3 (Bo)`."""
    return ", ".join(f"{die.value} ({die.role})" if die.role else str(die.value) for die in dice)
