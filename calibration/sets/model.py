"""A taught dice set: its examples and faces, lesson by lesson. Plain values, cheap to import."""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import Literal

from dicelens.errors import DicelensError
from dicelens.names import fold
from dicelens.vision.types import Marks

DEFAULT_COLOURS = (
    "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "black", "grey", "white",
)  # fmt: skip
LONGEST_NAME = 60
SHAPES = (4, 6, 8, 10, 12, 20, 100)

LessonKind = Literal["teaching", "correction", "renaming", "merging", "move", "removal"]


class DiceSetError(DicelensError):
    """A dice set cannot be found, read, taught or saved."""


@dataclass(frozen=True, slots=True)
class Example:
    """One die as it was seen, and the name that the player gave it."""

    name: str
    appearance: tuple[float, ...] = field(repr=False)


@dataclass(frozen=True, slots=True)
class TaughtFace:
    """One die's `crop`, and what the player said that it shows.

    `read_as` is the value that the nets gave it. `confirmed` says that the player held to their
    own against a sure reading, and only such a face may overrule one.
    """

    value: int
    sides: int
    marks: Marks
    crop: bytes = field(repr=False)
    read_as: int | None = None
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """An earlier example, by its id, goes from one colour to another, or with None is removed."""

    example: str
    old: str
    new: str | None

    def to_json(self) -> dict[str, str | None]:
        """The move as the set's file has it."""
        return {"example": self.example, "from": self.old, "to": self.new}


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one change did to a set, and so what taking it back removes.

    `bindings` pairs a colour's name with its element or pool, or with None to unbind it.
    """

    id: str
    kind: LessonKind
    time: str
    examples: tuple[Example, ...] = ()
    bindings: tuple[tuple[str, str | None], ...] = ()
    faces: tuple[TaughtFace, ...] = ()
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class DiceSet:
    """A player's dice, known by the names and the faces that they were taught."""

    name: str
    lessons: tuple[Lesson, ...] = field(default=(), repr=False)

    @property
    def examples_by_id(self) -> dict[str, Example]:
        """Every example under its present name, oldest first. An id is `LESSON.NUMBER`."""
        found: dict[str, Example] = {}
        for lesson in self.lessons:
            found |= {f"{lesson.id}.{n}": each for n, each in enumerate(lesson.examples, start=1)}
            for move in lesson.moves:
                if move.new is None:
                    found.pop(move.example, None)
                elif move.example in found:
                    found[move.example] = replace(found[move.example], name=move.new)
        return found

    @property
    def examples(self) -> tuple[Example, ...]:
        """Every example, oldest first."""
        return tuple(self.examples_by_id.values())

    @property
    def faces(self) -> tuple[TaughtFace, ...]:
        """Every taught face, oldest first."""
        return tuple(face for lesson in self.lessons for face in lesson.faces)

    @property
    def is_empty(self) -> bool:
        """Whether it knows neither a colour nor a face. Such a set is not stored."""
        return not (self.examples or self.faces)

    @property
    def taught_colours(self) -> tuple[str, ...]:
        """The names that have examples, in the order in which they were first taught."""
        return tuple(dict.fromkeys(example.name for example in self.examples))

    @property
    def colours(self) -> tuple[str, ...]:
        """The names that it gives dice: its own, or the default ones if it knows only faces."""
        return self.taught_colours or (DEFAULT_COLOURS if self.faces else ())

    @property
    def bindings(self) -> dict[str, str]:
        """The element or pool of each colour that has one."""
        latest = dict(pair for lesson in self.lessons for pair in lesson.bindings)
        return {name: target for name in self.colours if (target := latest.get(name))}


def values_of(sides: int) -> range:
    """What a die can show, lowest first."""
    return range(0, 100, 10) if sides == 100 else range(1, sides + 1)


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
