"""A taught dice set: its examples, lesson by lesson. Plain values, cheap to import."""

import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from dicelens.errors import DicelensError
from dicelens.names import find, fold

DEFAULT_COLOURS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey", "white",
)  # fmt: skip
LONGEST_NAME = 60


class DiceSetError(DicelensError):
    """A dice set cannot be found, read, taught or saved."""


@dataclass(frozen=True, slots=True)
class Example:
    """One die as it was seen, and the name that the player gave it."""

    name: str
    appearance: tuple[float, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one teaching or one correction added, and so what taking it back removes.

    `bindings` pairs a colour's name with its element or pool, or with None to unbind it.
    """

    id: str
    kind: Literal["teaching", "correction"]
    time: str
    examples: tuple[Example, ...] = ()
    bindings: tuple[tuple[str, str | None], ...] = ()


@dataclass(frozen=True, slots=True)
class DiceSet:
    """A player's dice, known by the names that they were taught under."""

    name: str
    lessons: tuple[Lesson, ...] = field(default=(), repr=False)

    @property
    def examples(self) -> tuple[Example, ...]:
        """Every example, oldest first."""
        return tuple(example for lesson in self.lessons for example in lesson.examples)

    @property
    def colours(self) -> tuple[str, ...]:
        """The names, in the order in which they were first taught."""
        return tuple(dict.fromkeys(example.name for example in self.examples))

    @property
    def bindings(self) -> dict[str, str]:
        """The element or pool of each colour that has one."""
        latest = dict(pair for lesson in self.lessons for pair in lesson.bindings)
        return {name: target for name in self.colours if (target := latest.get(name))}

    def spelling(self, name: str) -> str | None:
        """The set's own spelling of a colour's name, or None if it has no such colour."""
        return find(name, self.colours)


def clean_name(name: str, of: str = "colour") -> str:
    """Free text made fit to be a name: trimmed, composed, and refused if it could not be shown."""
    cleaned = " ".join(unicodedata.normalize("NFC", name).split())
    if not fold(cleaned):
        raise DiceSetError(f"The {of} has no name. Give it one with a letter or a digit in it.")
    if len(cleaned) > LONGEST_NAME:
        raise DiceSetError(
            f"The {of} name {cleaned[:20]!r}... is too long. Use {LONGEST_NAME} characters at most."
        )
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in cleaned):
        raise DiceSetError(f"The {of} name {cleaned!r} holds a control character. Leave that out.")
    return cleaned
